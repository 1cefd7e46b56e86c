#include "git/refs.h"

#include "base/clock.h"
#include "base/path.h"
#include "git/query.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct repository {
    struct arena *arena;
    const struct view *view;
    const char *git_dir;
};

/* git's stdout, or NULL. `command` is split at spaces. With --git-dir, git cannot mistake a repository
 * further up for a damaged one. */
static char *ask(const struct repository *repository, const char *command)
{
    struct arena *arena = repository->arena;
    const struct strings words = strings_split(arena, command, " ");
    struct strings arguments = {0};
    strings_add(arena, &arguments, arena_printf(arena, "--git-dir=%s", repository->git_dir));
    strings_extend(arena, &arguments, &words);
    struct text output = {.arena = arena};
    if (!git_query(repository->view, "/", &arguments, &output))
        return NULL;
    return arena_copy(arena, text_string(&output), output.length ? output.length - 1 : 0);
}

/* For a HEAD that is detached, or names a branch with no commit yet. */
static const char *ask_head(const struct repository *repository)
{
    const char *branch = ask(repository, "symbolic-ref -q HEAD");
    return branch ? arena_printf(repository->arena, GIT_SYMBOLIC "%s", branch)
                  : ask(repository, "rev-parse -q --verify HEAD");
}

static bool is_fetched(const char *name)
{
    return path_within(name, "refs/remotes") || path_within(name, "refs/prefetch");
}

bool git_refs_read(struct arena *arena, const struct view *view, const char *git_dir, struct git_refs *refs)
{
    const struct repository repository = {arena, view, git_dir};
    char *rest = ask(&repository,
                     "for-each-ref --format=%(HEAD)%(refname)%09%(objectname)%09%(symref)%09%(worktreepath)");
    if (!rest)
        return false;
    *refs = (struct git_refs){0};
    VEC_PUSH(arena, refs, (struct git_ref){.name = "HEAD"});
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const bool is_head = *line++ == '*';
        const char *name = strsep(&line, "\t"), *id = strsep(&line, "\t"), *target = strsep(&line, "\t");
        if (!line || is_fetched(name)) /* A worktree's path may hold a newline. */
            continue;
        const char *value = *target ? arena_printf(arena, GIT_SYMBOLIC "%s", target) : id;
        if (equals(name, GIT_STASH))
            value = ask(&repository, "log -g --no-show-signature --format=%H%x20%gs " GIT_STASH " --");
        if (!value)
            return false;
        if (is_head)
            refs->items[0].value = arena_printf(arena, GIT_SYMBOLIC "%s", name);
        VEC_PUSH(arena, refs, (struct git_ref){name, value, *line && !is_head ? line : NULL});
    }
    if (!refs->items[0].value)
        refs->items[0].value = ask_head(&repository);
    return refs->items[0].value != NULL;
}

const char *git_refs_fingerprint(struct arena *arena, const struct view *view)
{
    ARENA_SCOPED(scratch);
    struct git_refs refs;
    /* The request may have made the repository since the view was built. */
    const char *git_dir = view->git_dir ? view->git_dir : path_join(&scratch, view->workspace, ".git");
    if (access(path_join(&scratch, git_dir, "HEAD"), F_OK) != 0 && errno == ENOENT)
        return "none";
    if (!git_refs_read(&scratch, view, git_dir, &refs))
        return arena_printf(arena, "?%" PRIx64, clock_epoch_ns());
    struct text all = {.arena = &scratch};
    VEC_EACH (ref, &refs)
        if (!ref->worktree)
            text_printf(&all, "%s %s\n", ref->name, ref->value);
    return arena_printf(arena, "%016" PRIx64, stable_hash(text_string(&all)));
}
