/* Both files are caches of NUL-terminated records, the first of which identifies what was searched for and
 * where. FOLDERS has the whole result: each file and .git as its path, and each folder, nearest first, as its
 * ctime in hex, a space and its path. FILES repeats the files alone, to be read quickly. */
#include "secrets/search.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/table.h"
#include "data/secrets.h"
#include "git/protection.h"
#include "view/patterns.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES "secret-files"
#define FOLDERS "secret-folders"

enum {
    NEAR_FOLDERS = 512,
    PAUSE_NS_PER_FOLDER = 100 * 1000,
    CACHE_MAX_BYTES = 1 << 28,
};

struct searched_folder {
    const char *path; /* NULL once it is gone. */
    uint64_t changed; /* 0 if it must be listed. */
};

struct search {
    struct arena *arena;
    const struct config *config;
    const struct view *view;
    struct strings roots, files, dot_gits;
    const char *identity;
    VEC(struct searched_folder) folders;
    struct table known; /* Of `folders`. Filled when the first is listed. */
    bool folders_changed, files_changed;
};

static struct search search_open(struct arena *arena, const struct config *config, const struct view *view)
{
    struct search search = {arena, config, view, .identity = NULL};
    VEC_EACH (region, &view->regions)
        if (!region->link && (region->place == PLACE_WORKSPACE || region->place == PLACE_WRITE_GRANT))
            strings_add(arena, &search.roots, region->path);
    search.identity =
        arena_printf(arena, "%" PRIx64 " %" PRIx64, stable_hash(strings_join(arena, &search.roots, "\n")),
                     stable_hash(strings_join(arena, &config->paths.secret, "\n")));
    return search;
}

/* False if the cache is missing, or is of another search. */
static bool load(const struct search *search, const char *name, struct strings *records)
{
    struct text stored = {.arena = search->arena};
    struct error missing;
    if (!file_read(path_join(search->arena, search->view->state, name), CACHE_MAX_BYTES, &stored, &missing) ||
        !equals(text_string(&stored), search->identity))
        return false;
    for (const char *at = stored.bytes; (at += strlen(at) + 1) < stored.bytes + stored.length;)
        strings_add(search->arena, records, at);
    return true;
}

static void save(const struct search *search, const char *name, const struct strings *records)
{
    struct text stored = {.arena = search->arena};
    text_add_bytes(&stored, search->identity, strlen(search->identity) + 1);
    VEC_EACH (record, records)
        text_add_bytes(&stored, *record, strlen(*record) + 1);
    struct error unsaved;
    const char *path = path_join(search->arena, search->view->state, name);
    if (!folder_make(search->view->state, &unsaved) ||
        !file_replace(path, stored.bytes, stored.length, &unsaved))
        unlink(path);
}

/* What cannot be saved is searched again. */
static void save_all(const struct search *search)
{
    if (search->files_changed)
        save(search, FILES, &search->files);
    if (search->files_changed && !git_protection_note_nested(search->view, &search->dot_gits))
        return;
    struct strings records = {0};
    strings_extend(search->arena, &records, &search->files);
    strings_extend(search->arena, &records, &search->dot_gits);
    VEC_EACH (folder, &search->folders)
        if (folder->path)
            strings_add(search->arena, &records,
                        arena_printf(search->arena, "%" PRIx64 " %s", folder->changed, folder->path));
    save(search, FOLDERS, &records);
}

static void add_folder(struct search *search, const char *path)
{
    for (size_t i = search->known.count ? search->folders.count : 0; i < search->folders.count; i++)
        if (search->folders.items[i].path)
            table_put(&search->known, key_of_string(search->folders.items[i].path), 1);
    if (table_get(&search->known, key_of_string(path)))
        return;
    table_put(&search->known, key_of_string(path), 1);
    VEC_PUSH(search->arena, &search->folders, (struct searched_folder){arena_string(search->arena, path), 0});
}

static void add_found(struct search *search, struct strings *found, const char *path)
{
    if (strings_contain(found, path))
        return;
    strings_add(search->arena, found, arena_string(search->arena, path));
    search->files_changed = true;
}

static void list_folder(struct search *search, const char *path)
{
    ARENA_SCOPED(arena);
    DIR *stream = folder_open(path);
    struct strings folders = {0};
    bool is_third_party = false;
    for (const struct dirent *entry; stream && (entry = readdir(stream));) {
        const char *name = entry->d_name, *below = path_join(&arena, path, name);
        is_third_party |= is_among(name, DATA_UNSEARCHED_MARKERS);
        if (equals(name, ".git") && search->view && !equals(path, search->view->workspace))
            add_found(search, &search->dot_gits, below);
        if (dirent_is_folder(stream, entry)) {
            if (!is_among(name, ". .. " DATA_UNSEARCHED_FOLDERS))
                strings_add(&arena, &folders, below);
        } else if (patterns_match(&search->config->paths.secret, below)) {
            add_found(search, &search->files, below);
        }
    }
    if (stream)
        closedir(stream);
    if (!is_third_party || strings_contain(&search->roots, path))
        VEC_EACH (folder, &folders)
            add_folder(search, *folder);
}

static void check_folder(struct search *search, size_t index)
{
    struct searched_folder *folder = &search->folders.items[index];
    struct stat status;
    if (lstat(folder->path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        folder->path = NULL;
        search->folders_changed = true;
        return;
    }
    const uint64_t changed = clock_ns_of(status.st_ctim);
    if (changed == folder->changed)
        return;
    const uint64_t settled = clock_is_recent(status.st_ctim) ? 0 : changed;
    search->folders_changed |= settled != folder->changed;
    folder->changed = settled;
    const size_t count = search->folders.count;
    list_folder(search, folder->path);
    search->folders_changed |= search->folders.count > count;
}

static void drop_missing(struct search *search, struct strings *found)
{
    const struct strings before = *found;
    *found = (struct strings){0};
    VEC_EACH (path, &before)
        if (lstat(*path, &(struct stat){0}) == 0)
            strings_add(search->arena, found, *path);
    search->files_changed |= found->count < before.count;
}

/* The mtime of FILES is when every folder was last checked. */
static bool claim_full_check(const struct search *search)
{
    const char *path = path_join(search->arena, search->view->state, FILES);
    struct stat status;
    if (search->folders.count <= NEAR_FOLDERS || stat(path, &status) != 0)
        return true;
    if (clock_epoch_ns() - clock_ns_of(status.st_mtim) < search->folders.count * PAUSE_NS_PER_FOLDER)
        return false;
    utimensat(AT_FDCWD, path, NULL, 0);
    return true;
}

struct strings search_again(struct arena *arena, const struct config *config, const struct view *view)
{
    struct search *search = ARENA_NEW(arena, struct search);
    *search = search_open(arena, config, view);
    arena_defer(arena, table_release, &search->known);
    struct strings records = {0};
    if (!load(search, FOLDERS, &records)) {
        search->files_changed = true;
        VEC_EACH (root, &search->roots)
            add_folder(search, *root);
    }
    VEC_EACH (record, &records) {
        char *end;
        const uint64_t changed = strtoull(*record, &end, 16);
        if (**record == '/')
            strings_add(arena, ends_with(*record, "/.git") ? &search->dot_gits : &search->files, *record);
        else if (*end)
            VEC_PUSH(arena, &search->folders, (struct searched_folder){end + 1, changed});
    }
    const bool full = claim_full_check(search);
    for (size_t i = 0; i < search->folders.count; i++)
        if (full || i < NEAR_FOLDERS || !search->folders.items[i].changed)
            check_folder(search, i);
    if (search->folders_changed || search->files_changed) {
        drop_missing(search, &search->files);
        drop_missing(search, &search->dot_gits);
        save_all(search);
    }
    return search->files;
}

struct strings search_last_found(struct arena *arena, const struct config *config, const struct view *view)
{
    const struct search search = search_open(arena, config, view);
    struct strings files = {0};
    if (load(&search, FILES, &files))
        return files;
    files = search_again(arena, config, view);
    save(&search, FILES, &files);
    return files;
}

struct strings search_below(struct arena *arena, const struct config *config, const char *folder)
{
    struct search *search = ARENA_NEW(arena, struct search);
    *search = (struct search){arena, config, .view = NULL};
    arena_defer(arena, table_release, &search->known);
    strings_add(arena, &search->roots, folder);
    add_folder(search, folder);
    for (size_t i = 0; i < search->folders.count; i++)
        list_folder(search, search->folders.items[i].path);
    return search->files;
}

void search_expire(const struct view *view)
{
    ARENA_SCOPED(arena);
    utimensat(AT_FDCWD, path_join(&arena, view->state, FILES), (const struct timespec[2]){{0}}, 0);
}
