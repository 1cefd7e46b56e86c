/* Finds the commits and stashes that a request left with no ref. */
#include "run/lost_search.h"

#include "base/path.h"
#include "base/quote.h"
#include "data/report.h"
#include "git/commits.h"
#include "git/refs.h"
#include "git/state.h"
#include "run/output/messages.h"

enum { SUBJECT_BYTES = 80, NAMED_STASHES = 3 };

bool lost_commits_is_tip(const struct ref_change *ref)
{
    return git_ref_is_direct(ref->before) &&
           (equals(ref->name, "HEAD") || starts_with(ref->name, GIT_BRANCHES) ||
            starts_with(ref->name, GIT_TAGS));
}

static const char *quoted(struct arena *arena, const char *subject)
{
    return arena_printf(arena, "\"%s\"", message_shorten(arena, subject, strlen(subject), SUBJECT_BYTES));
}

/* Amending and rebasing keep a commit's author and date. Each new commit stands for one old one. */
static bool take_rewrite(struct git_commits *new, const struct git_commit *old)
{
    VEC_EACH (commit, new) {
        if (equals(commit->author, old->author)) {
            commit->author = "";
            return true;
        }
    }
    return false;
}

static void check_tip(struct arena *arena, struct run *run, const struct ref_change *ref,
                      struct strings *parts)
{
    const struct view *view = &run->session->view;
    struct git_commits dropped = {0}, added = {0};
    const bool known = git_commits_list(arena, view, ref->git_dir, "--not --exclude=refs/stash --all",
                                        arena_printf(arena, "%s\n", ref->before), &dropped);
    if (dropped.count && ref->after)
        (void)!git_commits_list(
            arena, view, ref->git_dir, "",
            arena_printf(arena, "%s\n^%s\n",
                         git_ref_is_direct(ref->after) ? ref->after : ref->after + strlen(GIT_SYMBOLIC),
                         ref->before),
            &added);
    const struct git_commit *newest = NULL;
    size_t count = 0;
    VEC_EACH (commit, &dropped)
        if (!strings_contain(&run->lost.commits, commit->id) && !take_rewrite(&added, commit) && !count++)
            newest = commit;
    if (known && !newest)
        return;
    const char *name = equals(ref->name, "HEAD")
                           ? "a detached HEAD"
                           : quote_word(arena, strchr(ref->name + strlen("refs/"), '/') + 1);
    strings_add(arena, &run->lost.commits, newest ? newest->id : ref->before);
    strings_add(arena, parts,
                newest ? arena_printf(arena, "dropped %zu commit%s of %s that no ref reaches: %s%s", count,
                                      count == 1 ? "" : "s", name, quoted(arena, newest->subject),
                                      count > 1 ? ", ..." : "")
                       : arena_printf(arena, "may have dropped commits of %s", name));
}

static void check_stashes(struct arena *arena, struct run *run, const struct ref_change *ref,
                          struct strings *parts)
{
    const struct strings stashes = strings_split(arena, ref->before ? ref->before : "", "\n");
    VEC_EACH (stash, &stashes) {
        const char *id = arena_copy(arena, *stash, strcspn(*stash, " ")), *message = *stash + strlen(id);
        if (ref->after && strstr(ref->after, id))
            continue;
        strings_add(arena, &run->lost.commits, id);
        if (run->lost.commits.count <= NAMED_STASHES)
            strings_add(
                arena, parts,
                arena_printf(arena, "dropped the stash %s", quoted(arena, message + (*message == ' '))));
    }
}

/* The program, its subcommands as they were typed, and its operands. A rule's title would not do: it gives
 * one name to all the subcommands that the rule treats alike. */
static struct strings words_of(struct arena *arena, const struct judged *command)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    const struct args *args = command->match.parsed.args;
    struct strings words = {0};
    strings_add(arena, &words, invocation->program);
    for (size_t i = 1; i < args->count && words.count <= invocation->subcommands.count; i++) {
        bool is_argument = *args->items[i].text == '-';
        VEC_EACH (argument, &invocation->arguments)
            is_argument |= argument->arg == &args->items[i];
        if (!is_argument)
            strings_add(arena, &words, args->items[i].text);
    }
    const struct strings operands = invocation_operands(arena, invocation);
    strings_extend(arena, &words, &operands);
    return words;
}

static bool is_command(struct arena *arena, const struct judged *command, const struct strings *words,
                       const char *name)
{
    const struct strings wanted = strings_split(arena, name, " ");
    for (size_t i = 0; i < wanted.count; i++)
        if (*wanted.items[i] == '-' ? !invocation_option(&command->match.parsed.invocation, wanted.items[i])
                                    : i >= words->count || !equals(words->items[i], wanted.items[i]))
            return false;
    return true;
}

bool lost_ran(const struct run *run, const char *const *names, size_t count)
{
    ARENA_SCOPED(arena);
    VEC_EACH (command, &run->verdict.commands) {
        if (!command->match.parsed.invocation.program)
            continue;
        const struct strings words = words_of(&arena, command);
        for (size_t i = 0; i < count; i++)
            if (starts_with(names[i], words.items[0]) && is_command(&arena, command, &words, names[i]))
                return true;
    }
    return false;
}

void lost_commits_find(struct arena *arena, struct run *run, struct strings *parts)
{
    static const char *const keeping[] = DATA_KEEPING_COMMITS, *const applying[] = DATA_APPLYING_STASH;
    if (!run->refs.count || lost_ran(run, keeping, COUNT_OF(keeping)))
        return;
    VEC_EACH (ref, &run->refs)
        if (lost_commits_is_tip(ref))
            check_tip(arena, run, ref, parts);
        else if (equals(ref->name, GIT_STASH) && !lost_ran(run, applying, COUNT_OF(applying)))
            check_stashes(arena, run, ref, parts);
}
