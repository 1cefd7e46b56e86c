#include "git/refs.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/path.h"
#include "git/reftable.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_MAX_BYTES = 1 << 30 };

/* Copies of what a remote has, which a fetch in the background moves. */
static const char *const FETCHED[] = {"refs/remotes", "refs/prefetch"};

struct ref {
    const char *name, *value; /* No value: deleted. */
    size_t rank;              /* Of those with one name, the first read counts. */
};

struct refs {
    struct arena *arena;
    VEC(struct ref) list;
};

static bool is_fetched(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FETCHED); i++)
        if (path_within(name, FETCHED[i]))
            return true;
    return false;
}

/* A reftable also holds ORIG_HEAD and its like, which are only notes. */
static void add(void *context, const char *name, const char *value)
{
    struct refs *refs = context;
    if (!is_fetched(name) && !ends_with(name, "_HEAD"))
        VEC_PUSH(refs->arena, &refs->list, (struct ref){name, value, refs->list.count});
}

/* Empty if it is missing. That a file cannot be read becomes part of the fingerprint. */
static struct text read_file(struct refs *refs, const char *folder, const char *name)
{
    struct text contents = {.arena = refs->arena};
    const char *path = path_join(refs->arena, folder, name);
    FD_SCOPED fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 ? errno != ENOENT && errno != ENOTDIR : !fd_read_all(fd, FILE_MAX_BYTES, &contents)) {
        memory_check_errno();
        add(refs, path, "unreadable");
    }
    return contents;
}

static struct strings read_lines(struct refs *refs, const char *folder, const char *name)
{
    const struct text contents = read_file(refs, folder, name);
    return strings_split(refs->arena, text_string(&contents), "\r\n");
}

static void add_loose(struct refs *refs, const char *folder, const char *name)
{
    const struct strings lines = read_lines(refs, folder, name);
    if (lines.count)
        add(refs, name, lines.items[0]);
}

static void add_loose_below(struct refs *refs, const char *folder, const char *name)
{
    const int fd =
        open(path_join(refs->arena, folder, name), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct strings children = {0};
    if (!folder_list_fd(refs->arena, fd, &children)) {
        memory_check_errno();
        add_loose(refs, folder, name);
        return;
    }
    VEC_EACH (each, &children) {
        const char *child = path_join(refs->arena, name, *each);
        if (**each != '.' && !ends_with(child, ".lock") && !is_fetched(child))
            add_loose_below(refs, folder, child);
    }
}

static void add_packed(struct refs *refs, const char *folder)
{
    const struct strings lines = read_lines(refs, folder, "packed-refs");
    VEC_EACH (line, &lines) {
        const char *gap = strchr(*line, ' ');
        if (gap && **line != '#')
            add(refs, gap + 1, arena_copy(refs->arena, *line, (size_t)(gap - *line)));
    }
}

/* Stashes below the newest exist only in this log, as the second word of each line. */
static void add_stashes(struct refs *refs, const char *folder)
{
    const struct strings lines = read_lines(refs, folder, "logs/refs/stash");
    VEC_EACH (line, &lines) {
        const struct strings words = strings_split(refs->arena, *line, " ");
        if (words.count > 1)
            add(refs, arena_printf(refs->arena, "stash %td", line - lines.items), words.items[1]);
    }
}

/* False if the repository keeps its refs in files. */
static bool add_tables(struct refs *refs, const char *git_dir)
{
    const char *folder = path_join(refs->arena, git_dir, "reftable");
    const struct strings oldest_first = read_lines(refs, folder, "tables.list");
    for (size_t i = oldest_first.count; i-- > 0;) {
        const struct text table = read_file(refs, folder, oldest_first.items[i]);
        if (!reftable_read(refs->arena, &table, add, refs))
            add(refs, oldest_first.items[i], "unreadable");
    }
    return oldest_first.count > 0;
}

/* Loose before packed, the order in which git's packing cannot hide a ref. */
static void add_folder(struct refs *refs, const char *git_dir)
{
    if (add_tables(refs, git_dir))
        return;
    add_loose(refs, git_dir, "HEAD");
    add_loose_below(refs, git_dir, "refs");
    add_packed(refs, git_dir);
    add_stashes(refs, git_dir);
}

/* NULL if its HEAD is detached, or lies in a reftable. */
static const char *branch_of(struct refs *refs, const char *git_dir)
{
    const struct strings lines = read_lines(refs, git_dir, "HEAD");
    return lines.count && starts_with(lines.items[0], "ref: ") ? lines.items[0] + strlen("ref: ") : NULL;
}

/* An agent in another worktree moves its own branch all night. Noted first and as deleted, that is left out.
 */
static void hide_others_branches(struct refs *refs, const struct view *view)
{
    const char *own = branch_of(refs, view->git_dir);
    struct strings folders = folder_matches(refs->arena, view->git_common_dir, "worktrees/*");
    strings_add(refs->arena, &folders, view->git_common_dir);
    VEC_EACH (folder, &folders) {
        const char *branch = branch_of(refs, *folder);
        if (branch && !(own && equals(branch, own)))
            add(refs, branch, NULL);
    }
}

static int by_name_and_rank(const void *left, const void *right)
{
    const struct ref *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

const char *git_refs_fingerprint(struct arena *arena, const struct view *view)
{
    ARENA_SCOPED(scratch);
    struct refs refs = {.arena = &scratch};
    if (view->git_dir)
        hide_others_branches(&refs, view);
    /* The request may have made the repository since the view was built. */
    add_folder(&refs, view->git_dir ? view->git_dir : path_join(&scratch, view->workspace, ".git"));
    if (view->git_dir && !equals(view->git_dir, view->git_common_dir))
        add_folder(&refs, view->git_common_dir);
    if (refs.list.items)
        qsort(refs.list.items, refs.list.count, sizeof *refs.list.items, by_name_and_rank);
    struct text all = {.arena = &scratch};
    VEC_EACH (ref, &refs.list)
        if (ref->value && (ref == refs.list.items || !equals(ref[-1].name, ref->name)))
            text_printf(&all, "%s %s\n", ref->name, ref->value);
    return arena_printf(arena, "%016" PRIx64, stable_hash(text_string(&all)));
}
