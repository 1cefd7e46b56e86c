#include "undo/journal/journal.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "store/audit.h"
#include "undo/journal/format.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct journal journal_of(struct arena *arena, const struct config *config, const struct view *view)
{
    return (struct journal){config, view, path_join(arena, view->state, "journal")};
}

const char *journal_root_of(const struct journal *journal, const char *path)
{
    if (path_within(path, journal->view->workspace))
        return journal->view->workspace;
    VEC_EACH (region, &journal->view->regions) {
        const bool covered = region->place == PLACE_WRITE_GRANT || region->place == PLACE_GIT;
        if (covered && !region->link && path_within(path, region->host))
            return region->host;
    }
    return NULL;
}

/* The state folder never moves, and its name ends in a hash of that place. */
const char *journal_old_workspace(struct arena *arena, const struct journal *journal, const char *path)
{
    ARENA_SCOPED(scratch);
    for (; !equals(path, "/"); path = path_parent(&scratch, path))
        if (ends_with(journal->view->state, arena_printf(&scratch, "-%016" PRIx64, stable_hash(path))))
            return arena_string(arena, path);
    return NULL;
}

bool journal_is_in_git(const struct journal *journal, const char *path)
{
    const struct view *view = journal->view;
    return (view->git_dir && path_within(path, view->git_dir)) ||
           (view->git_common_dir && path_within(path, view->git_common_dir));
}

const char *journal_entry_folder(struct arena *arena, const struct journal *journal, const char *id)
{
    return path_join(arena, journal->folder, id);
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

bool journal_ids(struct arena *arena, const struct journal *journal, struct strings *ids, struct error *error)
{
    *ids = (struct strings){0};
    struct strings names = {0};
    if (!folder_list(arena, journal->folder, &names))
        return errno == ENOENT || fail_errno(error, "cannot read %s", journal->folder);
    VEC_EACH (name, &names)
        if (audit_is_id(*name))
            strings_add(arena, ids, *name);
    if (ids->count)
        qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    return true;
}

bool journal_ids_since(struct arena *arena, const struct journal *journal, uint64_t time_ns,
                       struct strings *ids, struct error *error)
{
    if (!journal_ids(arena, journal, ids, error))
        return false;
    /* A summary is written after its request ends, but file times can lag by up to two seconds. */
    const time_t earliest = (time_t)(time_ns / NS_PER_SECOND) - 3;
    struct strings recent = {0};
    VEC_EACH (id, ids) {
        ARENA_SCOPED(scratch);
        struct stat summary;
        if (stat(path_join(&scratch, journal_entry_folder(&scratch, journal, *id), FORMAT_SUMMARY),
                 &summary) != 0 ||
            summary.st_mtime >= earliest)
            strings_add(arena, &recent, *id);
    }
    *ids = recent;
    return true;
}
