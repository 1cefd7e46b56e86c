/* Asks git whether it holds a file's old contents.
 *
 * It does if its index, HEAD or a commit that the request left has them at that path. A blob that merely
 * exists would not do: `git add` and then `git reset --hard` leaves one that nothing reaches. What a merge
 * wrote before it stopped counts as held, since the same merge writes it again.
 *
 * A blob need not have the file's bytes, because of LFS, a filter or line endings. Filters are the
 * repository's programs, and cannot run on the host. But the index, as it was before the request, tells which
 * blob git made of a file with this size and these times. Only if the file was touched since do the bytes
 * decide.
 *
 * So that index is asked first, and mostly settles it. Each later step is about the files that are left, and
 * takes one process however many they are. */
#include "run/lost_search.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/table.h"
#include "git/listing.h"
#include "git/query.h"
#include "undo/journal/blob.h"
#include "view/gitdir.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_REVISIONS = 7,
    MAX_WIDELY_SOUGHT = 2000,
    QUICK_HASH_BYTES = 1 << 20,  /* A smaller file is hashed sooner than git tells the size of its blobs. */
    HASH_CALL_BYTES = 256 << 20, /* What one git is given to hash, so that it ends in time. */
    MAX_PATHSPECS = 32,
    MAX_PATHSPEC_DEPTH = 6,
    MAX_TEXT_BYTES = 16 << 20,
    MAX_POINTER_BYTES = 1024, /* Of LFS. */
};

struct work_tree {
    const char *top;
    const char *git_dir; /* Its own, which the request may have removed with it. */
    bool is_gone;
};

struct held_blob {
    const char *id;
    uint64_t size; /* 0 unless git was asked. */
};

struct tracked {
    struct suspect *suspect;
    const char *name;      /* From the top. */
    const char *cached_id; /* The blob that git made of these very contents, or NULL. */
    VEC(struct held_blob) blobs;
    size_t compared; /* So many of them are known to differ. */
};

struct tracked_files {
    VEC_FIELDS(struct tracked);
};

/* About the suspects of one work tree. */
struct question {
    struct arena *arena;
    struct loss_search *search;
    struct work_tree tree;
    struct tracked_files files; /* Sorted, and not known to be held. */
};

/* Contents as files that git can read. They go with the arena. */
struct plain_files {
    struct arena *arena;
    const char *folder;
    size_t count;
};

static int create_plain(struct plain_files *files, const char **path)
{
    struct error ignored;
    if (!files->folder && !(files->folder = folder_make_scratch(files->arena, "lost", &ignored)))
        return -1;
    *path = arena_printf(files->arena, "%s/%zu", files->folder, files->count++);
    return open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

/* NULL on failure. */
static const char *plain_file(struct plain_files *files, const struct saved_version *version)
{
    struct stat status;
    const char *path = version->source;
    if (!version->in_blocks && !strchr(path, '\n') && lstat(path, &status) == 0 &&
        (uint64_t)status.st_size == version->state.size)
        return path;
    FD_SCOPED fd = create_plain(files, &path);
    return fd >= 0 && version_copy(version, fd) ? path : NULL;
}

/* A file with what `path` held before the request, or NULL. */
static const char *file_before(struct arena *arena, const struct loss_search *search, const char *path)
{
    struct change change;
    if (!change_reader_find(search->changes, arena, path, &change))
        return path;
    const struct saved_version *version = change.before.items;
    return version->contents == CONTENTS_SAVED ? plain_file(&(struct plain_files){.arena = arena}, version)
                                               : NULL;
}

/* A linked worktree or a submodule that the request removed still has its repository. `top` is NULL if there
 * is none. */
static struct work_tree work_tree_of(struct arena *arena, const struct loss_search *search,
                                     const char *folder)
{
    for (;; folder = path_parent(arena, folder)) {
        const char *dot_git = path_join(arena, folder, ".git");
        struct stat status;
        const bool is_there = lstat(dot_git, &status) == 0;
        const char *before = file_before(arena, search, dot_git);
        const char *pointer = before ? gitdir_read_pointer(arena, before) : NULL;
        if (pointer || is_there)
            return (struct work_tree){
                folder, pointer ? path_tidy(arena, path_join(arena, folder, pointer)) : dot_git, !is_there};
        if (equals(folder, "/"))
            return (struct work_tree){0};
    }
}

static const char *common_dir_of(const struct question *question)
{
    const char *git_dir = question->tree.git_dir, *above = path_parent(question->arena, git_dir);
    return ends_with(above, "/worktrees") ? path_parent(question->arena, above) : git_dir;
}

/* Empty if git fails. */
static struct text ask_git(const struct question *question, const char *words, const struct strings *more,
                           const char *input, const char *index)
{
    struct arena *arena = question->arena;
    const bool is_gone = question->tree.is_gone;
    struct strings arguments = strings_split(arena, is_gone ? "--git-dir=. --work-tree=." : "", " ");
    const struct strings own = strings_split(arena, words, " ");
    strings_extend(arena, &arguments, &own);
    strings_extend(arena, &arguments, more);
    struct text output = {.arena = arena};
    if (git_run_on_index(question->search->journal->view,
                         is_gone ? common_dir_of(question) : question->tree.top, &arguments, input, index,
                         &output) != 0)
        return (struct text){.arena = arena};
    return output;
}

/* For a command that answers each line with one. */
static struct strings ask_lines(const struct question *question, const char *words, const struct text *input)
{
    if (!input->length)
        return (struct strings){0};
    const struct text output = ask_git(question, words, &(struct strings){0}, text_string(input), NULL);
    return strings_split(question->arena, text_string(&output), "\n");
}

static struct git_listing listing_of(const struct text *output)
{
    return (struct git_listing){text_string(output), .end = text_string(output) + output->length};
}

static void drop_held(struct question *question)
{
    size_t kept = 0;
    VEC_EACH (file, &question->files)
        if (!file->suspect->held)
            question->files.items[kept++] = *file;
    question->files.count = kept;
}

static int compare_name(const void *name, const void *file)
{
    return strcmp(name, ((const struct tracked *)file)->name);
}

static struct tracked *file_named(const struct question *question, const char *name)
{
    return bsearch(name, question->files.items, question->files.count, sizeof(struct tracked), compare_name);
}

static void add_blob(const struct question *question, struct tracked *file, const char *id)
{
    file->suspect->tracked = true;
    file->suspect->held |= file->cached_id && equals(file->cached_id, id);
    VEC_EACH (blob, &file->blobs)
        if (equals(blob->id, id))
            return;
    VEC_PUSH(question->arena, &file->blobs, (struct held_blob){.id = arena_string(question->arena, id)});
}

/* git tries each pathspec on each of its files, so many names are cut to the deepest folders that are few
 * enough. With none, it lists all. */
static struct strings pathspecs_of(const struct question *question)
{
    for (size_t depth = question->files.count <= MAX_PATHSPECS ? SIZE_MAX : MAX_PATHSPEC_DEPTH; depth;
         depth--) {
        struct strings names = {0};
        for (size_t i = 0; i < question->files.count && names.count <= MAX_PATHSPECS; i++) {
            const char *name = question->files.items[i].name, *end = strchrnul(name, '/');
            if (names.count && path_within(name, names.items[names.count - 1]))
                continue;
            for (size_t parts = 1; *end && parts < depth; parts++)
                end = strchrnul(end + 1, '/');
            strings_add(question->arena, &names, arena_copy(question->arena, name, (size_t)(end - name)));
        }
        if (names.count <= MAX_PATHSPECS)
            return names;
    }
    return (struct strings){0};
}

/* `cached` is what `git ls-files --debug` prints of a file. In any other form it matches nothing. Times
 * without nanoseconds do not rule out a later change in the same second. */
static bool is_as_cached(const struct state *state, const char *cached)
{
    char times[96], size[32];
    snprintf(times, sizeof times, "  ctime: %" PRIu32 ":%ld\n  mtime: %" PRIu32 ":%ld\n",
             (uint32_t)state->ctime.tv_sec, state->ctime.tv_nsec, (uint32_t)state->mtime.tv_sec,
             state->mtime.tv_nsec);
    snprintf(size, sizeof size, "\n  size: %" PRIu32 "\t", (uint32_t)state->size);
    return state->ctime.tv_nsec && starts_with(cached, times) && strstr(cached, size) != NULL;
}

/* `index` is NULL for the present one. An earlier one holds nothing, but tells the ids. */
static void list_index(struct question *question, const char *index)
{
    if (!question->files.count)
        return;
    ARENA_SCOPED(arena);
    const struct question asking = {&arena, question->search, question->tree, question->files};
    const struct strings pathspecs = pathspecs_of(&asking);
    const struct text output =
        ask_git(&asking, "--literal-pathspecs ls-files -z --stage --debug --", &pathspecs, NULL, index);
    struct git_entry entry;
    for (struct git_listing listing = listing_of(&output); git_next_index_entry(&listing, &entry);) {
        struct tracked *file = entry.is_blob ? file_named(question, entry.name) : NULL;
        if (file && is_as_cached(&file->suspect->version.state, entry.cached))
            file->cached_id = arena_string(question->arena, entry.id);
        if (file && !index)
            add_blob(question, file, entry.id);
    }
    drop_held(question);
}

/* Each ends in a slash, but for the top, which is empty. */
static struct strings folders_of(const struct question *question)
{
    struct strings folders = {0};
    struct table seen = {0};
    VEC_EACH (file, &question->files) {
        const char *folder =
            arena_copy(question->arena, file->name, (size_t)(path_name(file->name) - file->name));
        if (!table_get(&seen, key_of_string(folder)))
            strings_add(question->arena, &folders, folder);
        table_put(&seen, key_of_string(folder), 1);
    }
    table_release(&seen);
    return folders;
}

/* For REVISION:PATH git would read the folder's tree again for each file, and ls-tree takes one revision. */
static void list_trees(struct question *question, const struct strings *revisions)
{
    if (!question->files.count || !revisions->count)
        return;
    ARENA_SCOPED(arena);
    const struct question asking = {&arena, question->search, question->tree, question->files};
    const struct strings folders = folders_of(&asking);
    struct text names = {.arena = &arena}, name = {.arena = &arena};
    VEC_EACH (folder, &folders)
        VEC_EACH (revision, revisions)
            text_printf(&names, "%s:%s\n", *revision, *folder);
    const struct text output =
        ask_git(&asking, "cat-file --batch", &(struct strings){0}, text_string(&names), NULL);
    struct git_listing listing = listing_of(&output), tree;
    for (size_t i = 0; i < folders.count * revisions->count && git_next_object(&listing, &tree); i++) {
        for (struct git_entry entry; git_next_tree_entry(&tree, &entry);) {
            name.length = 0;
            text_add(&name, folders.items[i / revisions->count]);
            text_add(&name, entry.name);
            struct tracked *file = entry.is_blob ? file_named(question, text_string(&name)) : NULL;
            if (file)
                add_blob(question, file, entry.id);
        }
    }
    drop_held(question);
}

static bool is_open(const struct tracked *file)
{
    return file->blobs.count > file->compared && !file->suspect->held;
}

static bool may_have_blob_of_size(const struct tracked *file, uint64_t size)
{
    VEC_EACH (blob, &file->blobs)
        if (!blob->size || blob->size == size)
            return true;
    return false;
}

/* Sizes spare the hashing of a large file, and tell which blobs may be LFS's pointers. */
static void find_sizes(struct question *question, bool of_all)
{
    struct text ids = {.arena = question->arena};
    VEC(struct held_blob *) asked = {0};
    VEC_EACH (file, &question->files) {
        if (!is_open(file) || (!of_all && file->suspect->version.state.size <= QUICK_HASH_BYTES))
            continue;
        VEC_EACH (blob, &file->blobs) {
            text_printf(&ids, "%s\n", blob->id);
            VEC_PUSH(question->arena, &asked, blob);
        }
    }
    const struct strings sizes = ask_lines(question, "cat-file --batch-check=%(objectsize)", &ids);
    for (size_t i = 0; i < asked.count && i < sizes.count; i++)
        asked.items[i]->size = strchr(sizes.items[i], ' ') ? 0 : strtoull(sizes.items[i], NULL, 10);
}

/* Gives a file with the contents in some form that git may have stored, or NULL. */
typedef const char *stored_form(struct plain_files *files, const struct tracked *file);

static const char *as_is(struct plain_files *files, const struct tracked *file)
{
    const struct saved_version *version = &file->suspect->version;
    return may_have_blob_of_size(file, version->state.size) ? plain_file(files, version) : NULL;
}

static const char *with_unix_line_endings(struct plain_files *files, const struct tracked *file)
{
    ARENA_SCOPED(arena);
    const struct saved_version *version = &file->suspect->version;
    struct text text = {.arena = &arena};
    if (version->state.size > MAX_TEXT_BYTES || !version_read(version, &text))
        return NULL;
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] != '\r' || i + 1 == text.length || text.bytes[i + 1] != '\n')
            text.bytes[length++] = text.bytes[i];
    const char *path = NULL;
    FD_SCOPED fd =
        length < text.length && may_have_blob_of_size(file, length) ? create_plain(files, &path) : -1;
    return fd >= 0 && fd_write_all(fd, text.bytes, length) ? path : NULL;
}

static void compare_hashes(struct question *question, stored_form *form)
{
    for (size_t next = 0; next < question->files.count;) {
        ARENA_SCOPED(arena);
        struct plain_files files = {.arena = &arena};
        struct text paths = {.arena = &arena};
        VEC(struct tracked *) hashed = {0};
        for (uint64_t bytes = 0; next < question->files.count && bytes < HASH_CALL_BYTES; next++) {
            struct tracked *file = &question->files.items[next];
            const char *path = is_open(file) ? form(&files, file) : NULL;
            if (!path)
                continue;
            bytes += file->suspect->version.state.size;
            text_printf(&paths, "%s\n", path);
            VEC_PUSH(&arena, &hashed, file);
        }
        const struct strings ids = ask_lines(question, "hash-object --no-filters --stdin-paths", &paths);
        for (size_t i = 0; i < hashed.count && i < ids.count; i++)
            VEC_EACH (blob, &hashed.items[i]->blobs)
                hashed.items[i]->suspect->held |= equals(blob->id, ids.items[i]);
    }
}

static bool has_lfs_object(const char *store, const char *pointer, const struct saved_version *version)
{
    static const char label[] = "\noid sha256:";
    const char *id = strstr(pointer, label);
    if (!id)
        return false;
    id += strlen(label);
    ARENA_SCOPED(arena);
    const int length = (int)strspn(id, "0123456789abcdef");
    FD_SCOPED fd = length > 4 ? open(arena_printf(&arena, "%s/%.2s/%.2s/%.*s", store, id, id + 2, length, id),
                                     O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC)
                              : -1;
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && (uint64_t)status.st_size == version->state.size &&
           version_matches(version, fd);
}

/* LFS keeps the very bytes, under a name that the blob gives. */
static void compare_lfs_objects(struct question *question, const char *store)
{
    struct arena *arena = question->arena;
    struct text ids = {.arena = arena};
    VEC(struct suspect *) asked = {0};
    VEC_EACH (file, &question->files) {
        VEC_EACH (blob, &file->blobs) {
            if (!is_open(file) || !blob->size || blob->size >= MAX_POINTER_BYTES)
                continue;
            text_printf(&ids, "%s\n", blob->id);
            VEC_PUSH(arena, &asked, file->suspect);
        }
    }
    if (!asked.count)
        return;
    const struct text output =
        ask_git(question, "cat-file --batch", &(struct strings){0}, text_string(&ids), NULL);
    struct git_listing listing = listing_of(&output), pointer;
    for (size_t i = 0; i < asked.count && git_next_object(&listing, &pointer); i++)
        if (has_lfs_object(store, arena_copy(arena, pointer.at, (size_t)(pointer.end - pointer.at)),
                           &asked.items[i]->version))
            asked.items[i]->held = true;
}

/* With the blobs that were found since the last time. */
static void compare_contents(struct question *question)
{
    const char *store = path_join(question->arena, common_dir_of(question), "lfs/objects");
    const bool has_lfs = access(store, F_OK) == 0;
    find_sizes(question, has_lfs);
    compare_hashes(question, as_is);
    compare_hashes(question, with_unix_line_endings);
    if (has_lfs)
        compare_lfs_objects(question, store);
    VEC_EACH (file, &question->files)
        file->compared = file->blobs.count;
    drop_held(question);
}

static struct strings own_revisions(const struct question *question)
{
    struct arena *arena = question->arena;
    struct strings revisions = strings_split(arena, "HEAD", " ");
    struct text head = {.arena = arena};
    struct error unread;
    const char *file = question->tree.is_gone ? file_before(arena, question->search,
                                                            path_join(arena, question->tree.git_dir, "HEAD"))
                                              : NULL;
    if (file && file_read(file, PATH_MAX, &head, &unread)) {
        const struct strings words = strings_split(arena, text_string(&head), " \r\n");
        if (words.count)
            strings_add(arena, &revisions, words.items[words.count - 1]);
    }
    VEC_EACH (ref, &question->search->run->refs)
        if (lost_commits_is_tip(ref) && revisions.count < MAX_REVISIONS &&
            !strings_contain(&revisions, ref->before))
            strings_add(arena, &revisions, ref->before);
    return revisions;
}

static void seek_nearby(struct question *question)
{
    const char *index = path_join(question->arena, question->tree.git_dir, "index");
    const char *before = file_before(question->arena, question->search, index);
    const bool is_unchanged = before == index && !question->tree.is_gone;
    if (before)
        list_index(question, is_unchanged ? NULL : before);
    const struct strings revisions = own_revisions(question);
    list_trees(question, &revisions);
    if (!is_unchanged)
        list_index(question, NULL);
    compare_contents(question);
}

static void ask(struct question *question)
{
    struct loss_search *search = question->search;
    seek_nearby(question);
    /* What was discarded may have come from another branch, or from a stash that is still there. */
    if (!(search->discards || search->discards_tracked || question->tree.is_gone) || !question->files.count ||
        search->widely_sought + question->files.count > MAX_WIDELY_SOUGHT)
        return;
    search->widely_sought += question->files.count;
    const struct text tips = ask_git(question,
                                     "for-each-ref --count=30 --sort=-committerdate "
                                     "--format=%(if)%(HEAD)%(then)%(else)%(objectname)%(end) "
                                     "refs/heads refs/remotes refs/stash",
                                     &(struct strings){0}, NULL, NULL);
    const struct strings listed = strings_split(question->arena, text_string(&tips), "\n");
    struct strings revisions = {0};
    VEC_EACH (tip, &listed)
        if (!strings_contain(&revisions, *tip))
            strings_add(question->arena, &revisions, *tip);
    list_trees(question, &revisions);
    compare_contents(question);
}

void lost_find_held(struct loss_search *search, struct suspects *suspects)
{
    ARENA_SCOPED(arena);
    VEC(struct question) questions = {0};
    struct question *question = NULL;
    const char *last_folder = "";
    VEC_EACH (suspect, suspects) {
        const char *folder = path_parent(&arena, suspect->path);
        if (!equals(folder, last_folder)) {
            const struct work_tree tree = work_tree_of(&arena, search, last_folder = folder);
            question = NULL;
            VEC_EACH (known, &questions)
                question = tree.top && equals(known->tree.top, tree.top) ? known : question;
            if (tree.top && !question) {
                VEC_PUSH(&arena, &questions, (struct question){&arena, search, .tree = tree});
                question = &questions.items[questions.count - 1];
            }
        }
        suspect->held =
            question && search->discards &&
            lost_left_by_merge(search, question->tree.git_dir, suspect->path, &suspect->version.state);
        if (question && !suspect->held && !strchr(suspect->path, '\n'))
            VEC_PUSH(&arena, &question->files,
                     (struct tracked){suspect, .name = path_from(suspect->path, question->tree.top)});
    }
    VEC_EACH (each, &questions)
        ask(each);
}
