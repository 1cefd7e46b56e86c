#include "run/lost.h"

#include "base/path.h"
#include "base/quote.h"
#include "data/report.h"
#include "git/disposable.h"
#include "run/builds.h"
#include "run/lost_search.h"
#include "undo/journal/blob.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    BATCH_FILES = 5000, /* So many are judged at a time, so that memory does not grow with the request. */
    SCRATCH_MAX_BYTES =
        4096, /* The largest file of its own that the agent can delete by name, with no alarm. */
    NAMED_FILES = 3,
};

/* The request's changes, on their way into `lost`. */
struct file_scan {
    struct loss_search search;
    struct arena batch_arena;
    struct suspects batch;
    struct arena *arena; /* For the result. */
    struct lost_work *lost;
    struct {
        uint64_t count;
        struct strings names;
    } losses[LOSS_COUNT];
};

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

/* Not if a pattern, a folder or a script took it along, since the agent may not have meant that. */
static bool was_deleted_by_name(const struct run *run, const char *path)
{
    if (!strstr(run->request->command, path_name(path)))
        return false;
    ARENA_SCOPED(arena);
    const struct plan *plan = &run->verdict.plan;
    VEC_EACH (word, &plan->argv)
        if (equals(path_tidy(&arena, path_join(&arena, plan->cwd, *word)), path))
            return true;
    return !plan->argv.count; /* A client's file tool. */
}

/* A delete of a build's output, or of a few lines that the agent wrote and is done with. Or git's output,
 * sent to a file of the agent's own. */
static bool is_routine(struct loss_search *search, const struct suspect *suspect)
{
    ARENA_SCOPED(arena);
    struct saved_version version = suspect->version;
    if (suspect->loss != LOSS_DELETED)
        return suspect->loss == LOSS_DISCARDED && !search->discards && !suspect->tracked;
    const bool excuses_own = search->is_build || (version.state.size <= SCRATCH_MAX_BYTES &&
                                                  was_deleted_by_name(search->run, suspect->path));
    return is_compiled(suspect->path, version) ||
           (excuses_own && !lost_trace_to_user(&arena, search, suspect->path, &version));
}

static void count_lost(struct file_scan *scan, const struct suspect *suspect)
{
    const char *name = path_from(suspect->path, scan->search.journal->view->workspace);
    if (scan->losses[suspect->loss].count++ < NAMED_FILES)
        strings_add(scan->arena, &scan->losses[suspect->loss].names,
                    quote_word(scan->arena, arena_string(scan->arena, name)));
    if (scan->lost->files++ < LOST_MAX_PATHS)
        strings_add(scan->arena, &scan->lost->paths, arena_string(scan->arena, name));
    scan->lost->bytes += suspect->version.state.size;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const struct suspect *)left)->path, ((const struct suspect *)right)->path);
}

static void judge_batch(struct file_scan *scan)
{
    if (scan->batch.count)
        qsort(scan->batch.items, scan->batch.count, sizeof *scan->batch.items, compare_paths);
    lost_find_held(&scan->search, &scan->batch);
    VEC_EACH (suspect, &scan->batch)
        if (!suspect->held && !is_routine(&scan->search, suspect))
            count_lost(scan, suspect);
    scan->batch = (struct suspects){0};
    arena_release(&scan->batch_arena);
}

static bool may_be_work(const struct loss_search *search, const char *path)
{
    const struct journal *journal = search->journal;
    /* A build replaces and clears its own output, whoever last ran it. */
    return !journal_is_in_git(journal, path) && !strstr(path, "/.git/") && !ends_with(path, "/.git") &&
           !(search->is_build &&
             disposable_is_named(journal->config, path_from(path, journal->view->workspace)));
}

static void consider(void *context, const struct change *change)
{
    struct file_scan *scan = context;
    struct loss_search *search = &scan->search;
    ARENA_SCOPED(arena);
    struct suspect suspect = {.version = change->before.items[0]};
    const struct saved_version now = {
        .state = change->after, .contents = CONTENTS_LIVE, .source = change->path};
    const bool is_git = search->run->verdict.plan.grants & GRANT_GIT;
    if (!may_be_work(search, change->path))
        return;
    if (change->deleted_precious)
        suspect.loss = LOSS_DELETED;
    else if (change->after.mode && !search->discards && !is_git && lost_is_replaced(&suspect.version, &now) &&
             !is_compiled(change->path, suspect.version) &&
             lost_trace_to_user(&arena, search, change->path, &suspect.version))
        suspect.loss = LOSS_REPLACED;
    else if (change->after.mode && (search->discards || search->discards_tracked))
        suspect.loss = LOSS_DISCARDED;
    else
        return;
    suspect.path = arena_string(&scan->batch_arena, change->path);
    suspect.version.source = arena_string(&scan->batch_arena, suspect.version.source);
    suspect.version.state = state_copy(&scan->batch_arena, &suspect.version.state);
    VEC_PUSH(&scan->batch_arena, &scan->batch, suspect);
    if (scan->batch.count == BATCH_FILES)
        judge_batch(scan);
}

/* A switch of branches stops rather than overwrite anything, but `git checkout PATH` has the same rule. */
static bool discards(const struct run *run)
{
    static const char *const names[] = DATA_DISCARDING;
    VEC_EACH (ref, &run->refs)
        if (run->verdict.plan.grants & GRANT_SWAP && equals(ref->name, "HEAD"))
            return false;
    return lost_ran(run, names, COUNT_OF(names));
}

static bool may_have_lost_files(const struct run *run, bool discarding)
{
    const unsigned grants = run->verdict.plan.grants;
    return (run->changes.deleted_precious && (discarding || !(grants & GRANT_SWAP))) ||
           (run->changes.changed && (discarding || !(grants & GRANT_GIT)));
}

static void release_scan(struct file_scan *scan)
{
    arena_release(&scan->batch_arena);
    for (size_t i = 0; i < COUNT_OF(scan->search.writers); i++)
        arena_release(&scan->search.writers[i].arena);
}

/* True if more was lost than the note of a deletion tells. */
static bool add_files(struct arena *arena, struct run *run, const struct journal *journal,
                      struct strings *parts)
{
    static const char *const phrases[] = {[LOSS_DELETED] = "deleted the only copy of",
                                          [LOSS_DISCARDED] = "discarded uncommitted changes to",
                                          [LOSS_REPLACED] = "overwrote the only copy of"};
    ARENA_SCOPED(scratch);
    __attribute__((cleanup(release_scan))) struct file_scan scan = {
        {&scratch, run, journal, .discards = discards(run)}, .arena = arena, .lost = &run->lost};
    if (!may_have_lost_files(run, scan.search.discards))
        return false;
    static const char *const printing[] = DATA_PRINTING_VERSIONS;
    struct error error;
    scan.search.discards_tracked = lost_ran(run, printing, COUNT_OF(printing));
    scan.search.is_build = builds_include(&run->verdict.plan.argv);
    scan.search.changes = change_reader_open(&scratch, journal, run->id, &error);
    if (!scan.search.changes || !change_reader_each_saved(scan.search.changes, consider, &scan, &error))
        strings_add(arena, &run->notes,
                    arena_printf(arena, "it is not known whether it lost work: %s", error.text));
    judge_batch(&scan);
    for (enum loss loss = 0; loss < LOSS_COUNT; loss++) {
        const struct strings *names = &scan.losses[loss].names;
        const uint64_t more = scan.losses[loss].count - names->count;
        if (names->count)
            strings_add(arena, parts,
                        arena_printf(arena, "%s %s%s", phrases[loss], strings_join(arena, names, ", "),
                                     more ? arena_printf(arena, " and %" PRIu64 " more", more) : ""));
    }
    return scan.losses[LOSS_DELETED].count < run->lost.files;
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
    struct strings parts = {0};
    const bool beyond_deletion = add_files(arena, run, &journal, &parts);
    lost_commits_find(arena, run, &parts);
    if (!parts.count)
        return;
    run->lost.what = strings_join(arena, &parts, "; ");
    /* A deletion has its own note, but for one by a command that mostly deletes only what git keeps. */
    if (beyond_deletion || run->lost.commits.count || (run->verdict.plan.grants & GRANT_SWAP))
        strings_add(arena, &run->notes, lost_note(arena, run));
}
