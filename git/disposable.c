#include "git/disposable.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "data/disposable.h"
#include "git/query.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* What is known of a folder. A folder inherits the marks of its parent. */
enum {
    SEEN = 1,
    NAMED = 2,   /* It has a disposable name. */
    CACHE = 4,   /* With NAMED. */
    IGNORED = 8, /* git ignores all of it, and tracks nothing in it. */
    NESTED = 16, /* It is a repository of its own. */
    MOUNTED = 32,
    IN_GIT = 64,
};

/* After this many questions about single folders, one listing answers for all the others. */
enum { MAX_QUESTIONS = 3 };
/* A file's ctime can lag behind the clock by a tick. */
enum { TICK_NS = 10 * NS_PER_MS };

void disposable_release(void *object)
{
    struct disposable *disposable = object;
    table_release(&disposable->folders);
    table_release(&disposable->unignored);
    *disposable = (struct disposable){.config = disposable->config, .view = disposable->view};
}

bool disposable_is_named(const struct config *config, const char *path)
{
    for (const char *name = path; *name; name += strspn(name, "/")) {
        const size_t length = strcspn(name, "/");
        VEC_EACH (known, &config->paths.disposable)
            if (**known == *name && strncmp(*known, name, length) == 0 && !(*known)[length])
                return true;
        name += length;
    }
    return false;
}

bool disposable_is_cache_name(const char *name)
{
    return is_among(name, DATA_CACHES);
}

static bool holds(struct arena *arena, const char *folder, const char *name)
{
    return faccessat(AT_FDCWD, path_join(arena, folder, name), F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool has_repository(const struct view *view)
{
    return view->git_dir || view->repository_above;
}

/* The nearest repository answers. It says no if it tracks anything in the folder. */
static bool git_ignores_whole(struct disposable *disposable, struct arena *arena, const char *folder)
{
    struct strings arguments = strings_split(arena, "check-ignore -q --", " ");
    strings_add(arena, &arguments, arena_printf(arena, "./%s", path_name(folder)));
    disposable->questions++;
    return git_query(disposable->view, path_parent(arena, folder), &arguments,
                     &(struct text){.arena = arena});
}

static uint64_t marks_by_name(struct disposable *disposable, struct arena *arena, const char *folder,
                              uint64_t marks)
{
    if (!strings_contain(&disposable->config->paths.disposable, path_name(folder)))
        return marks;
    marks |= NAMED;
    if (disposable_is_cache_name(path_name(folder)) || holds(arena, folder, "CACHEDIR.TAG"))
        marks |= CACHE;
    const bool may_ask =
        (marks & NESTED) || (has_repository(disposable->view) && disposable->questions < MAX_QUESTIONS);
    return (marks & IGNORED) || (may_ask && git_ignores_whole(disposable, arena, folder)) ? marks | IGNORED
                                                                                          : marks;
}

static uint64_t marks_of(struct disposable *disposable, const char *folder)
{
    if (equals(folder, disposable->view->workspace))
        return SEEN;
    uint64_t marks = table_get(&disposable->folders, key_of_string(folder));
    if (marks)
        return marks;
    ARENA_SCOPED(arena);
    marks = marks_of(disposable, path_parent(&arena, folder));
    /* A repository starts afresh: that the one around it ignores it says nothing of its files. */
    if ((marks & IN_GIT) || equals(path_name(folder), ".git"))
        marks = SEEN | IN_GIT;
    else if (holds(&arena, folder, ".git"))
        marks = SEEN | NESTED;
    else
        marks = marks_by_name(disposable, &arena, folder, marks);
    if (folder_is_mount(AT_FDCWD, folder))
        marks |= MOUNTED;
    table_put(&disposable->folders, key_of_string(folder), marks);
    return marks;
}

static void note_unignored(struct disposable *disposable, char *path)
{
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        table_put(&disposable->unignored, key_of_string(path), SEEN);
    }
}

static void list_unignored(struct disposable *disposable)
{
    ARENA_SCOPED(arena);
    struct strings arguments =
        strings_split(&arena, "ls-files -z --cached --others --exclude-standard --", " ");
    VEC_EACH (name, &disposable->config->paths.disposable)
        strings_add(&arena, &arguments, arena_printf(&arena, ":(glob)**/%s/**", *name));
    struct text output = {.arena = &arena};
    disposable->listed_ns = clock_epoch_ns();
    disposable->listing_failed =
        !git_query(disposable->view, disposable->view->workspace, &arguments, &output);
    for (size_t at = 0, length; at < output.length; at += length + 1) {
        length = strlen(output.bytes + at);
        note_unignored(disposable, output.bytes + at);
    }
}

/* For a folder that is ignored in part, by a pattern such as `*.pyc` or by a .gitignore of its own. A listing
 * answers only for what was there when it was made. */
static bool is_ignored_singly(struct disposable *disposable, const char *below, struct timespec ctime)
{
    const uint64_t changed_ns = clock_ns_of(ctime);
    if (disposable->listing_failed || changed_ns > clock_epoch_ns())
        return false;
    if (changed_ns + TICK_NS > disposable->listed_ns)
        list_unignored(disposable);
    return !disposable->listing_failed && !table_get(&disposable->unignored, key_of_string(below));
}

enum disposable_kind disposable_test(struct disposable *disposable, const char *path, mode_t mode,
                                     struct timespec ctime)
{
    const char *below = path_below(path, disposable->view->workspace);
    if (!below || !disposable_is_named(disposable->config, below))
        return DISPOSABLE_NO;
    ARENA_SCOPED(arena);
    const uint64_t marks = marks_of(disposable, S_ISDIR(mode) ? path : path_parent(&arena, path));
    if (!(marks & NAMED))
        return DISPOSABLE_NO;
    if (marks & NESTED)
        return marks & IGNORED ? DISPOSABLE_FOREIGN : DISPOSABLE_NO;
    const bool has_git = has_repository(disposable->view);
    if (has_git && !(marks & IGNORED) && !(mode && is_ignored_singly(disposable, below, ctime)))
        return DISPOSABLE_NO;
    if (marks & MOUNTED)
        return DISPOSABLE_FOREIGN;
    return marks & CACHE ? DISPOSABLE_CACHE : has_git ? DISPOSABLE_OUTPUT : DISPOSABLE_FOREIGN;
}

bool disposable_is_compiled(const char *path)
{
    const struct {
        const char *output, *const *sources;
    } kinds[] = DATA_COMPILED;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!ends_with(path, kinds[i].output))
            continue;
        ARENA_SCOPED(arena);
        const int stem = (int)(strlen(path) - strlen(kinds[i].output));
        for (const char *const *ending = kinds[i].sources; *ending; ending++)
            if (access(arena_printf(&arena, "%.*s%s", stem, path, *ending), F_OK) == 0)
                return true;
    }
    return false;
}
