#include "run/lost.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/report.h"
#include "git/disposable.h"
#include "git/query.h"
#include "run/builds.h"
#include "run/lost_commits.h"
#include "undo/journal/blob.h"
#include "view/gitdir.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    READ_MAX_BYTES = 4 << 20, /* A larger file is judged by its size. */
    HASH_MAX_BYTES =
        256 << 20, /* For one request. Beyond that, a blob of the same size counts as the same. */
    HASH_MAX_FILES = 2000,
    TRACED_MAX_FILES = 200, /* Whose history is looked up. Any others count as the user's. */
    TRACED_MAX_STEPS = 16,
    CONCURRENT_ENTRIES = 8,
    SCRATCH_MAX_BYTES = 4096, /* The most that the agent can delete of its own without an alarm. */
    NAMED_FILES = 3,
    ENTRY_MAX_CHANGES = 30000, /* A larger entry would take too much memory to read. */
    MAX_REVISIONS = 8,
    TRACED_MAX_CHANGES = 2000, /* A larger entry is an install's or a build's. */
    CLOCK_TICK_NS = 10 * NS_PER_MS,
};

enum loss { LOSS_DELETED, LOSS_DISCARDED, LOSS_REPLACED, LOSS_COUNT };

/* Contents that are lost unless git holds them. */
struct suspect {
    const char *path, *top; /* `top` is its work tree, or NULL. */
    enum loss loss;
    struct saved_version version;
    struct strings blobs; /* Those of its size that git has under its path. */
    bool held;
};

struct loss_search {
    struct arena *arena;
    const struct run *run;
    const struct journal *journal;
    struct strings revisions; /* Where git may hold a path. */
    struct strings ids;       /* The journal's, once they are needed. */
    size_t traced;
    bool is_build;
    bool by_hash; /* The paths were another worktree's, so any blob that exists will do. */
    VEC(struct suspect) suspects;
};

/* Gives the length of the next word, and moves `*at` to its start. 0 at the end. */
static size_t next_word(const struct text *text, size_t *at)
{
    while (*at < text->length && !isalnum((unsigned char)text->bytes[*at]) && isascii(text->bytes[*at]))
        ++*at;
    size_t end = *at;
    while (end < text->length && (isalnum((unsigned char)text->bytes[end]) || !isascii(text->bytes[end])))
        end++;
    return end - *at;
}

static struct key key_of_word(const char *word, size_t length)
{
    struct key key = {.high = length};
    for (size_t i = 0; i < length; i++)
        key.low = key.low * 257 + (unsigned char)word[i];
    return key;
}

/* By words and in any order, so that formatting or sorting a file replaces nothing. */
static bool keeps_most(const struct text *old, const struct text *new)
{
    struct table spare = {0}; /* How often each word is in `new`, plus 1. */
    size_t all = 0, kept = 0;
    for (size_t at = 0, length; (length = next_word(new, &at)); at += length) {
        const struct key key = key_of_word(new->bytes + at, length);
        table_put(&spare, key, MAX(table_get(&spare, key), 1) + 1);
    }
    for (size_t at = 0, length; (length = next_word(old, &at)); at += length) {
        const struct key key = key_of_word(old->bytes + at, length);
        const uint64_t count = table_get(&spare, key);
        all++;
        kept += count > 1;
        if (count > 1)
            table_put(&spare, key, count - 1);
    }
    table_release(&spare);
    return kept * 2 >= all;
}

static bool is_replaced(const struct saved_version *old, const struct saved_version *new)
{
    ARENA_SCOPED(arena);
    struct text before = {.arena = &arena}, after = {.arena = &arena};
    if (!S_ISREG(new->state.mode) || !new->state.size)
        return true;
    if (old->state.size > READ_MAX_BYTES || new->state.size > READ_MAX_BYTES || !version_read(old, &before) ||
        !version_read(new, &after))
        return new->state.size < old->state.size / 2;
    return !keeps_most(&before, &after);
}

/* A program, an object or a library, which a build makes again. */
static bool is_compiled(const char *path, struct saved_version version)
{
    ARENA_SCOPED(arena);
    struct text start = {.arena = &arena};
    version.state.size = MIN(version.state.size, strlen("!<arch>\n"));
    return disposable_is_compiled(path) ||
           (version_read(&version, &start) &&
            (starts_with(text_string(&start), "\177ELF") || equals(text_string(&start), "!<arch>\n")));
}

/* The number of entries that had started by `time_ns`. Ids are in the order of starting. */
static size_t entries_started(const struct loss_search *search, uint64_t time_ns)
{
    size_t low = 0, high = search->ids.count;
    while (low < high) {
        ARENA_SCOPED(scratch);
        const size_t middle = (low + high) / 2;
        struct entry_summary summary;
        if (entry_read_age(&scratch, search->journal, search->ids.items[middle], &summary) &&
            summary.start_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The change that left `path` in `state`, or NULL if no request did. */
static const struct change *find_writer(struct loss_search *search, const char *path,
                                        const struct state *state)
{
    const uint64_t written_ns = clock_ns_of(state->mtime);
    struct error unread;
    if (!search->ids.count && !journal_ids(search->arena, search->journal, &search->ids, &unread))
        return NULL;
    const size_t started = entries_started(search, written_ns + CLOCK_TICK_NS);
    for (size_t i = started; i > 0 && started - i < CONCURRENT_ENTRIES; i--) {
        const char *id = search->ids.items[i - 1];
        struct entry entry;
        if (equals(id, search->run->id) ||
            !entry_read_summary(search->arena, search->journal, id, &entry.summary, &unread) ||
            entry.summary.is_undo || entry.summary.end_ns < written_ns ||
            entry.summary.made + entry.summary.changed > TRACED_MAX_CHANGES ||
            !entry_read(search->arena, search->journal, id, &entry, &unread))
            continue;
        VEC_EACH (change, &entry.changes)
            if (equals(change->path, path) && state_equal(&change->after, state))
                return change;
    }
    return NULL;
}

/* Follows `*version` back through the agent's edits to the user's own, which it then is. False if the agent
 * made the file, or had replaced its contents before. */
static bool trace_to_user(struct loss_search *search, const char *path, struct saved_version *version)
{
    if (search->traced++ >= TRACED_MAX_FILES)
        return true;
    for (size_t step = 0; step < TRACED_MAX_STEPS; step++) {
        const struct change *writer = find_writer(search, path, &version->state);
        const struct saved_version *earlier = writer ? writer->before.items : NULL;
        if (!earlier)
            return true;
        if (!S_ISREG(earlier->state.mode) || !earlier->state.size)
            return false;
        if (earlier->contents == CONTENTS_LIVE && equals(earlier->source, path))
            version->state = earlier->state; /* It was appended to, so the later version begins with it. */
        else if (earlier->contents != CONTENTS_SAVED)
            return true;
        else if (is_replaced(earlier, version))
            return false;
        else
            *version = *earlier;
    }
    return true;
}

/* A switch of branches stops rather than overwrite anything, but `git checkout PATH` has the same rule. */
static bool discards(const struct run *run)
{
    static const char *const titles[] = DATA_DISCARDING;
    VEC_EACH (ref, &run->refs)
        if (run->verdict.plan.grants & GRANT_SWAP && equals(ref->name, "HEAD"))
            return false;
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (lost_ran(run, titles[i]))
            return true;
    return false;
}

static void consider(struct loss_search *search, const struct change *change, bool discarding)
{
    struct suspect suspect = {change->path, .version = change->before.items[0]};
    if (!S_ISREG(suspect.version.state.mode) || !suspect.version.state.size ||
        suspect.version.contents != CONTENTS_SAVED || change->disposable ||
        journal_is_in_git(search->journal, change->path) || strstr(change->path, "/.git/"))
        return;
    /* A build replaces and clears its own output, whoever last ran it. */
    if (search->is_build && disposable_is_named(search->journal->config,
                                                path_from(change->path, search->journal->view->workspace)))
        return;
    const struct saved_version now = {
        .state = change->after, .contents = CONTENTS_LIVE, .source = change->path};
    const bool is_git = search->run->verdict.plan.grants & GRANT_GIT;
    if (change->deleted_precious)
        suspect.loss = LOSS_DELETED;
    else if (change->after.mode && discarding)
        suspect.loss = LOSS_DISCARDED;
    else if (change->after.mode && !is_git && is_replaced(&suspect.version, &now) &&
             !is_compiled(change->path, suspect.version) &&
             trace_to_user(search, change->path, &suspect.version))
        suspect.loss = LOSS_REPLACED;
    else
        return;
    const char *folder = path_parent(search->arena, change->path);
    const struct suspect *last =
        search->suspects.count ? &search->suspects.items[search->suspects.count - 1] : NULL;
    suspect.top = last && equals(path_parent(search->arena, last->path), folder)
                      ? last->top
                      : gitdir_work_tree(search->arena, folder);
    if (strchr(change->path, '\n'))
        suspect.top = NULL;
    VEC_PUSH(search->arena, &search->suspects, suspect);
}

static struct strings ask_git(const struct loss_search *search, const char *top, const char *arguments,
                              const struct text *input)
{
    struct text output = {.arena = search->arena};
    const struct strings words = strings_split(search->arena, arguments, " ");
    return input->length && git_run(search->journal->view, top, &words, text_string(input), &output) == 0
               ? strings_split(search->arena, text_string(&output), "\n")
               : (struct strings){0};
}

static bool is_in(const struct suspect *suspect, const char *top)
{
    return suspect->top && equals(suspect->top, top);
}

/* A blob that merely exists would not do: `git add` and then `git reset --hard` leaves one that nothing
 * reaches. */
static void find_blobs(struct loss_search *search, const char *top)
{
    struct text names = {.arena = search->arena};
    VEC_EACH (suspect, &search->suspects)
        VEC_EACH (revision, &search->revisions)
            if (is_in(suspect, top))
                text_printf(&names, "%s:%s\n", *revision, path_from(suspect->path, top));
    const struct strings answers = ask_git(search, top, "cat-file --batch-check", &names);
    size_t next = 0;
    VEC_EACH (suspect, &search->suspects) {
        const char *ending = arena_printf(search->arena, " blob %" PRIu64, suspect->version.state.size);
        for (size_t i = 0; is_in(suspect, top) && i < search->revisions.count && next < answers.count;
             i++, next++)
            if (ends_with(answers.items[next], ending))
                strings_add(
                    search->arena, &suspect->blobs,
                    arena_copy(search->arena, answers.items[next], strcspn(answers.items[next], " ")));
    }
}

/* A file that git can read, or NULL. */
static const char *plain_file(struct arena *arena, const struct saved_version *version, const char **scratch,
                              size_t number)
{
    struct stat status;
    struct error ignored;
    if (!version->in_blocks && !strchr(version->source, '\n') && lstat(version->source, &status) == 0 &&
        (uint64_t)status.st_size == version->state.size)
        return version->source;
    if (!*scratch && !(*scratch = folder_make_scratch(arena, "lost", &ignored)))
        return NULL;
    const char *path = arena_printf(arena, "%s/%zu", *scratch, number);
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && version_copy(version, fd) ? path : NULL;
}

/* Without filters, which would run the repository's programs on the host. */
static void compare_blobs(struct loss_search *search, const char *top)
{
    ARENA_SCOPED(arena);
    struct text paths = {.arena = &arena};
    VEC(struct suspect *) hashed = {0};
    const char *scratch = NULL;
    uint64_t bytes = 0;
    VEC_EACH (suspect, &search->suspects) {
        if (!is_in(suspect, top) || (!suspect->blobs.count && !search->by_hash))
            continue;
        bytes += suspect->version.state.size;
        suspect->held = bytes > HASH_MAX_BYTES || hashed.count == HASH_MAX_FILES;
        const char *path =
            suspect->held ? NULL : plain_file(&arena, &suspect->version, &scratch, hashed.count);
        if (path) {
            text_printf(&paths, "%s\n", path);
            VEC_PUSH(&arena, &hashed, suspect);
        }
    }
    const struct strings hashes = ask_git(search, top, "hash-object --no-filters --stdin-paths", &paths);
    struct text names = {.arena = &arena};
    text_add(&names, search->by_hash ? strings_join(&arena, &hashes, "\n") : "");
    const struct strings found = ask_git(search, top, "cat-file --batch-check", &names);
    for (size_t i = 0; i < hashed.count && i < hashes.count; i++)
        hashed.items[i]->held = strings_contain(&hashed.items[i]->blobs, hashes.items[i]) ||
                                (i < found.count && strstr(found.items[i], " blob "));
}

static void drop_held(struct loss_search *search)
{
    struct strings tops = {0};
    VEC_EACH (suspect, &search->suspects)
        if (suspect->top && !strings_contain(&tops, suspect->top))
            strings_add(search->arena, &tops, suspect->top);
    VEC_EACH (top, &tops) {
        find_blobs(search, *top);
        compare_blobs(search, *top);
    }
    size_t kept = 0;
    VEC_EACH (suspect, &search->suspects)
        if (!suspect->held)
            search->suspects.items[kept++] = *suspect;
    search->suspects.count = kept;
}

/* What a build deletes of the agent's own making is its output too. */
static void drop_output(struct loss_search *search)
{
    size_t kept = 0;
    VEC_EACH (suspect, &search->suspects) {
        struct saved_version version = suspect->version;
        if (suspect->loss != LOSS_DELETED ||
            !(is_compiled(suspect->path, version) ||
              (search->is_build && !trace_to_user(search, suspect->path, &version))))
            search->suspects.items[kept++] = *suspect;
    }
    search->suspects.count = kept;
}

static bool is_scratch(struct loss_search *search)
{
    uint64_t bytes = 0;
    VEC_EACH (suspect, &search->suspects) {
        struct saved_version version = suspect->version;
        bytes += version.state.size;
        if (suspect->loss != LOSS_DELETED || bytes > SCRATCH_MAX_BYTES ||
            trace_to_user(search, suspect->path, &version))
            return false;
    }
    return true;
}

static void describe_files(const struct loss_search *search, enum loss loss, struct strings *parts)
{
    static const char *const phrases[] = {[LOSS_DELETED] = "deleted the only copy of",
                                          [LOSS_DISCARDED] = "discarded uncommitted changes to",
                                          [LOSS_REPLACED] = "overwrote the only copy of"};
    struct arena *arena = search->arena;
    struct strings names = {0};
    size_t count = 0;
    VEC_EACH (suspect, &search->suspects)
        if (suspect->loss == loss && ++count <= NAMED_FILES)
            strings_add(arena, &names,
                        quote_word(arena, path_from(suspect->path, search->journal->view->workspace)));
    if (count)
        strings_add(arena, parts,
                    arena_printf(arena, "%s %s%s", phrases[loss], strings_join(arena, &names, ", "),
                                 count > names.count
                                     ? arena_printf(arena, " and %zu more", count - names.count)
                                     : ""));
}

/* What was discarded may have come from another branch, or from a stash that is still there. */
static struct strings other_revisions(const struct loss_search *search)
{
    const struct view *view = search->journal->view;
    const struct strings arguments =
        strings_split(search->arena,
                      "for-each-ref --count=30 --sort=-committerdate --format=%(objectname) refs/heads "
                      "refs/remotes refs/stash",
                      " ");
    struct text output = {.arena = search->arena};
    return strings_split(search->arena,
                         git_query(view, view->workspace, &arguments, &output) ? text_string(&output) : "",
                         "\n");
}

static void find_files(struct loss_search *search, bool discarding)
{
    const struct run *run = search->run;
    struct arena *arena = search->arena;
    struct entry entry;
    struct error unread;
    if (!entry_read(arena, search->journal, run->id, &entry, &unread))
        return;
    search->is_build = builds_include(&run->verdict.plan.argv);
    VEC_EACH (change, &entry.changes)
        consider(search, change, discarding);
    search->revisions = strings_split(arena, ":0 HEAD", " ");
    VEC_EACH (ref, &run->refs)
        if (lost_commits_is_tip(ref) && search->revisions.count < MAX_REVISIONS)
            strings_add(arena, &search->revisions, ref->before);
    drop_held(search);
    if (discarding && search->suspects.count && search->suspects.count <= TRACED_MAX_FILES) {
        search->revisions = other_revisions(search);
        drop_held(search);
    }
    drop_output(search);
    if (is_scratch(search))
        search->suspects.count = 0;
}

/* True if more was lost than the note of a deletion tells. */
static bool add_files(struct arena *arena, struct run *run, struct loss_search *search, struct strings *parts)
{
    const struct entry_summary *summary = &run->changes;
    const unsigned grants = run->verdict.plan.grants;
    const bool discarding = discards(run),
               deleted_any = summary->deleted_precious && (discarding || !(grants & GRANT_SWAP));
    if (summary->made + summary->changed + summary->deleted > ENTRY_MAX_CHANGES) {
        run->lost.files = (deleted_any ? summary->deleted_precious : 0) + (discarding ? summary->changed : 0);
        run->lost.bytes = summary->kept_bytes;
        if (run->lost.files)
            strings_add(search->arena, parts,
                        arena_printf(search->arena,
                                     "deleted or discarded %" PRIu64 " files, too many to compare with git's",
                                     run->lost.files));
    } else if (deleted_any || (summary->changed && (discarding || !(grants & GRANT_GIT)))) {
        find_files(search, discarding);
    }
    for (enum loss loss = 0; loss < LOSS_COUNT; loss++)
        describe_files(search, loss, parts);
    size_t deleted = 0;
    VEC_EACH (suspect, &search->suspects) {
        deleted += suspect->loss == LOSS_DELETED;
        run->lost.bytes += suspect->version.state.size;
        if (run->lost.files++ < LOST_MAX_PATHS)
            strings_add(arena, &run->lost.paths,
                        arena_string(arena, path_from(suspect->path, search->journal->view->workspace)));
    }
    return search->suspects.count ? deleted < search->suspects.count : discarding && run->lost.files;
}

const char *lost_note(struct arena *arena, const struct run *run)
{
    return arena_printf(arena, "%s; `safesh undo %s` brings that back", run->lost.what, run->id);
}

void lost_find(struct arena *arena, struct run *run)
{
    const struct entry_summary *summary = &run->changes;
    if (!summary->made && !summary->changed && !summary->deleted)
        return;
    ARENA_SCOPED(scratch);
    const struct journal journal = journal_of(&scratch, &run->session->config, &run->session->view);
    struct error unread;
    if ((run->verdict.plan.grants & GRANT_GIT || summary->is_undo) &&
        !refs_changed_by(arena, &journal, run->id, &run->refs, &unread))
        run->refs = (struct ref_changes){0};
    /* An undo says itself what it takes back. */
    if (summary->is_undo)
        return;
    struct loss_search search = {&scratch, run, &journal, .by_hash = lost_ran(run, "git worktree remove")};
    struct strings parts = {0};
    const bool beyond_deletion = add_files(arena, run, &search, &parts);
    lost_commits_find(arena, run, &parts);
    if (!parts.count)
        return;
    run->lost.what = arena_string(arena, strings_join(&scratch, &parts, "; "));
    /* A deletion has its own note. */
    if (beyond_deletion || run->lost.commits.count)
        strings_add(arena, &run->notes, lost_note(arena, run));
}
