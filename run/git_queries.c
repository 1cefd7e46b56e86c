#include "run/git_queries.h"

#include "base/quote.h"
#include "exec/host/decode.h"
#include "git/query.h"
#include "undo/journal/space.h"

static bool can_keep(const struct config *config, const struct view *view, const struct strings *paths,
                     uint64_t bytes)
{
    ARENA_SCOPED(arena);
    const struct journal journal = journal_of(&arena, config, view);
    return space_can_keep(&journal, paths, bytes);
}

struct facts facts_of_host(void)
{
    return (struct facts){.git = git_query, .decode = decode_documents, .can_keep = can_keep};
}

struct remembered_query {
    const char *question;
    struct text output;
    bool worked;
};

static struct memory {
    struct arena arena;
    VEC(struct remembered_query) answers;
} memory;

static const struct remembered_query *recall(const struct view *view, const char *folder,
                                             const struct strings *arguments)
{
    ARENA_SCOPED(scratch);
    const char *question = arena_printf(&scratch, "%s\n%s", folder, quote_words(&scratch, arguments));
    VEC_EACH (known, &memory.answers)
        if (equals(known->question, question))
            return known;
    struct remembered_query answer = {.question = arena_string(&memory.arena, question),
                                      .output.arena = &memory.arena};
    answer.worked = git_query(view, folder, arguments, &answer.output);
    VEC_PUSH(&memory.arena, &memory.answers, answer);
    return &memory.answers.items[memory.answers.count - 1];
}

static bool ask_git_once(const struct view *view, const char *folder, const struct strings *arguments,
                         struct text *output)
{
    const struct remembered_query *answer = recall(view, folder, arguments);
    text_add_bytes(output, text_string(&answer->output), answer->output.length);
    return answer->worked;
}

struct facts facts_remembered(void)
{
    return (struct facts){.git = ask_git_once, .decode = decode_documents, .can_keep = can_keep};
}

void facts_forget(void)
{
    arena_release(&memory.arena);
    memory = (struct memory){0};
}
