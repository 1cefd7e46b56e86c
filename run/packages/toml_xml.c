#include "run/packages/toml_xml.h"

#include "base/embed.h"
#include "base/file.h"
#include "base/path.h"
#include "exec/host/capture.h"

#include <inttypes.h>
#include <string.h>

EMBED(decode_script, "run/packages/decode.py");

/* A batch's answers must fit what a query may print. */
enum { BATCH_BYTES = 512 << 10, CACHED_MAX_BYTES = 8 << 20, UNSAVED_MAX = 8192 };

static const char NO_ANSWER[] =
    "{\"error\":\"reading it needs the system's python3, 3.11 or newer, which gave no answer\"}";

struct decoded {
    const char *document, *answer;
};

static struct unsaved {
    struct arena arena;
    VEC_FIELDS(struct decoded);
} unsaved;

static void forget(void)
{
    arena_release(&unsaved.arena);
    unsaved = (struct unsaved){0};
}

/* It holds the answer's line and then the document, so that equal hashes cannot mislead. */
static const char *cache_path(struct arena *arena, const char *state, const char *document)
{
    return arena_printf(arena, "%s/%s/%016" PRIx64, state, DECODE_FOLDER, stable_hash(document));
}

static const char *recall(struct arena *arena, const char *state, const char *document)
{
    VEC_EACH (known, &unsaved)
        if (equals(known->document, document))
            return arena_string(arena, known->answer);
    struct text cached = {.arena = arena};
    struct error error;
    if (!file_read(cache_path(arena, state, document), CACHED_MAX_BYTES, &cached, &error))
        return NULL;
    const char *start = text_string(&cached), *end = strchr(start, '\n');
    return end && equals(end + 1, document) ? arena_copy(arena, start, (size_t)(end - start)) : NULL;
}

/* Fills in one batch of the missing answers, from `first` on. */
static void ask_python(struct arena *arena, const struct strings *documents, struct strings *answers,
                       size_t first)
{
    struct text input = {.arena = arena}, output = {.arena = arena};
    size_t end = first;
    for (; end < documents->count && input.length < BATCH_BYTES; end++)
        if (!answers->items[end])
            text_printf(&input, "%zu\n%s", strlen(documents->items[end]), documents->items[end]);
    const char *const argv[] = {"python3", "-I", "-S", "-B", "-c", decode_script, NULL},
                      *const environment[] = {NULL};
    const bool worked = query_run(argv, environment, text_string(&input), &output) == 0;
    const struct strings lines = strings_split(arena, worked ? text_string(&output) : "", "\n");
    for (size_t i = first, next = 0; i < end; i++) {
        if (answers->items[i])
            continue;
        answers->items[i] = next < lines.count ? lines.items[next++] : NO_ANSWER;
        const struct decoded decoded = {arena_string(&unsaved.arena, documents->items[i]),
                                        arena_string(&unsaved.arena, answers->items[i])};
        if (worked)
            VEC_PUSH(&unsaved.arena, &unsaved, decoded);
    }
}

struct strings decode_documents(struct arena *arena, const char *state, const struct strings *documents)
{
    if (unsaved.count > UNSAVED_MAX)
        forget();
    struct strings answers = {0};
    VEC_EACH (document, documents)
        VEC_PUSH(arena, &answers, recall(arena, state, *document));
    for (size_t i = 0; i < answers.count; i++)
        if (!answers.items[i])
            ask_python(arena, documents, &answers, i);
    return answers;
}

void decode_save(const char *state)
{
    ARENA_SCOPED(arena);
    struct error error;
    bool working = unsaved.count && folder_make(path_join(&arena, state, DECODE_FOLDER), &error);
    VEC_EACH (known, &unsaved) {
        const char *contents = arena_printf(&arena, "%s\n%s", known->answer, known->document);
        working = working && file_replace(cache_path(&arena, state, known->document), contents,
                                          strlen(contents), &error);
    }
    forget();
}
