#include "tests/undo/snapshot.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_REPORT_BYTES = 1500, MAX_SHOWN_BYTES = 30 };

/* Criterion reports even a passed assertion to its runner, which is too slow for each file. */
static void require(bool done, const char *path)
{
    if (!done)
        cr_assert_fail("snapshot of %s: %s", path, strerror(errno));
}

static bool is_git_object(const char *path)
{
    return strstr(path, "/.git/objects/") || ends_with(path, "/.git/objects");
}

/* git is asked for the refs, since it may store the same ones in other ways. */
static bool stores_refs(const char *path)
{
    return matches_extended("*/.git/?(*/)@(HEAD|refs|logs|packed-refs|reftable)", path, 0);
}

static struct snapshot_item read_item(struct arena *arena, const char *path, const struct stat *status)
{
    const bool is_git_folder = S_ISDIR(status->st_mode) && matches_extended("*/.git?(/*)", path, 0);
    struct snapshot_item item = {path, status->st_mode, .contents = {.arena = arena}};
    if (!is_git_folder && !is_git_object(path))
        item.mtime = status->st_mtim;
    if (is_git_folder && access(path_join(arena, path, "HEAD"), F_OK) == 0)
        text_add(&item.contents, HOST("sh", "-c",
                                      "export GIT_DIR=$0; git for-each-ref; git symbolic-ref -q HEAD || git "
                                      "rev-parse HEAD; git log -g --format='%H %gs' refs/stash",
                                      path)
                                     .out);
    if (S_ISREG(status->st_mode)) {
        struct error error;
        require(file_read(path, SIZE_MAX, &item.contents, &error), path);
    } else if (S_ISLNK(status->st_mode)) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target);
        require(length > 0, path);
        text_add_bytes(&item.contents, target, (size_t)length);
    }
    return item;
}

static void add_tree(struct arena *arena, const char *path, struct snapshot *snapshot);

static void add_children(struct arena *arena, const char *path, struct snapshot *snapshot)
{
    struct dirent **names = NULL;
    const int count = scandir(path, &names, NULL, NULL);
    require(count >= 0, path);
    for (int i = 0; i < count; i++) {
        if (!equals(names[i]->d_name, ".") && !equals(names[i]->d_name, ".."))
            add_tree(arena, path_join(arena, path, names[i]->d_name), snapshot);
        free(names[i]);
    }
    free(names);
}

/* What its owner may not read is opened up for the moment. */
static void add_tree(struct arena *arena, const char *path, struct snapshot *snapshot)
{
    struct stat status;
    if (stores_refs(path))
        return;
    require(lstat(path, &status) == 0, path);
    const mode_t mode = status.st_mode & ALLPERMS;
    const mode_t open_mode = mode | S_IRUSR | (S_ISDIR(status.st_mode) ? S_IXUSR : 0);
    require(mode == open_mode || chmod(path, open_mode) == 0, path);
    VEC_PUSH(arena, &snapshot->items, read_item(arena, path, &status));
    if (S_ISDIR(status.st_mode))
        add_children(arena, path, snapshot);
    require(mode == open_mode || chmod(path, mode) == 0, path);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const struct snapshot_item *)left)->path, ((const struct snapshot_item *)right)->path);
}

struct snapshot snapshot_take(struct arena *arena, const char *root)
{
    struct snapshot snapshot = {.root = root};
    clock_gettime(CLOCK_REALTIME, &snapshot.taken);
    add_tree(arena, root, &snapshot);
    qsort(snapshot.items.items, snapshot.items.count, sizeof *snapshot.items.items, by_path);
    return snapshot;
}

static const struct snapshot_item *find(const struct snapshot *snapshot, const struct snapshot_item *item)
{
    return bsearch(item, snapshot->items.items, snapshot->items.count, sizeof *item, by_path);
}

static bool same(const struct snapshot_item *was, const struct snapshot_item *is, uint64_t new_from_ns)
{
    return is && was->mode == is->mode &&
           (clock_ns_of(was->mtime) == clock_ns_of(is->mtime) ||
            (S_ISREG(is->mode) && clock_ns_of(is->mtime) >= new_from_ns)) &&
           was->contents.length == is->contents.length &&
           memcmp(text_string(&was->contents), text_string(&is->contents), is->contents.length) == 0;
}

static const char *describe(struct arena *arena, const struct snapshot_item *item)
{
    if (!item)
        return "absent";
    const char *start = arena_printf(arena, "%.*s", MAX_SHOWN_BYTES, text_string(&item->contents));
    return arena_printf(arena, "mode %o, mtime %ld.%09ld, %zu bytes %s", item->mode, item->mtime.tv_sec,
                        item->mtime.tv_nsec, item->contents.length, quote_word(arena, start));
}

static void report(struct text *lines, const char *path, const struct snapshot_item *was,
                   const struct snapshot_item *is)
{
    struct arena *arena = lines->arena;
    if (lines->length < MAX_REPORT_BYTES)
        text_printf(lines, "%s\n  was %s\n  is  %s\n", quote_word(arena, path), describe(arena, was),
                    describe(arena, is));
}

static const char *compare(struct arena *arena, const struct snapshot *snapshot, uint64_t new_from_ns)
{
    const struct snapshot now = snapshot_take(arena, snapshot->root);
    struct text lines = {.arena = arena};
    VEC_EACH (was, &snapshot->items)
        if (!same(was, find(&now, was), new_from_ns))
            report(&lines, was->path, was, find(&now, was));
    VEC_EACH (is, &now.items)
        if (!find(snapshot, is) && !is_git_object(is->path))
            report(&lines, is->path, NULL, is);
    return text_string(&lines);
}

const char *snapshot_difference(struct arena *arena, const struct snapshot *snapshot)
{
    return compare(arena, snapshot, UINT64_MAX);
}

const char *snapshot_difference_after_undo(struct arena *arena, const struct snapshot *snapshot)
{
    return compare(arena, snapshot, clock_ns_of(snapshot->taken));
}
