#include "run/builtins/diff.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/quote.h"
#include "base/subprocess.h"
#include "undo/journal/blob.h"
#include "view/patterns.h"
#include "view/programs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { DIFF_MAX_FILE_BYTES = 1 << 20, DIFF_MAX_LINES = 200, DIFF_MAX_LATER_REQUESTS = 200 };

/* The first `size` bytes of a file. A NULL path is a file that is not there. */
struct side {
    const char *path;
    uint64_t size;
    bool in_blocks;
};

static bool is_hidden(const struct reply *reply, const char *path)
{
    const struct config *config = &reply->session->config;
    return reply->for_agent &&
           (!journal_root_of(&reply->journal, path) ||
            (config->profile != PROFILE_CONTAINER && patterns_match(&config->paths.secret, path)));
}

/* Why the side cannot be compared, or NULL. */
static const char *load(struct side side, struct text *text)
{
    if (!side.size)
        return NULL;
    if (side.size > DIFF_MAX_FILE_BYTES)
        return "too large to compare";
    const struct saved_version version = {
        .state.size = side.size, .contents = CONTENTS_LIVE, .source = side.path, .in_blocks = side.in_blocks};
    if (!version_read(&version, text))
        return "its contents are no longer there to compare";
    return memchr(text->bytes, '\0', text->length) ? "binary" : NULL;
}

static bool run_diff(const struct view *view, const struct text texts[2], const char *const labels[2],
                     struct text *output)
{
    struct arena *arena = output->arena;
    FD_SCOPED old = memfile_open(text_string(&texts[0]), texts[0].length);
    FD_SCOPED new = memfile_open(text_string(&texts[1]), texts[1].length);
    const char *const argv[] = {"diff",
                                "-u",
                                "--label",
                                labels[0],
                                "--label",
                                labels[1],
                                arena_printf(arena, "/proc/%d/fd/%d", getpid(), old),
                                arena_printf(arena, "/proc/%d/fd/%d", getpid(), new),
                                NULL};
    const int status = subprocess_run(
        &(struct subprocess){.program = view_find_program(arena, view, "diff"), .argv = argv}, output);
    return status == 0 || status == 1;
}

/* Tabs and line ends stay, and whatever else a terminal would act on becomes an escape. */
static const char *make_visible(const struct reply *reply, const char *diff)
{
    ARENA_SCOPED(scratch);
    struct text shown = {.arena = reply->arena};
    const bool whole = listing_limit(reply) == SIZE_MAX;
    for (size_t lines = 0; *diff && (whole || lines < DIFF_MAX_LINES);) {
        const size_t length = strcspn(diff, "\t\n");
        text_add(&shown, quote_visible(&scratch, arena_copy(&scratch, diff, length)));
        diff += length;
        lines += *diff == '\n';
        if (*diff)
            text_add_char(&shown, *diff++);
    }
    if (*diff)
        text_add(&shown, "[the diff goes on; --all shows it]\n");
    return shown.length ? text_string(&shown) : NULL;
}

static const char *label(struct arena *arena, const char *prefix, const char *name, struct side side)
{
    return side.path ? quote_word(arena, arena_printf(arena, "%s/%s", prefix, name + (*name == '/')))
                     : "/dev/null";
}

/* Why there is no diff, or NULL. */
static const char *compare(const struct reply *reply, struct side old, struct side new, struct row *row)
{
    ARENA_SCOPED(arena);
    struct text texts[2] = {{.arena = &arena}, {.arena = &arena}}, output = {.arena = &arena};
    const char *obstacle = load(old, &texts[0]);
    obstacle = obstacle ? obstacle : load(new, &texts[1]);
    if (obstacle)
        return obstacle;
    const char *name = reply_path(reply, row->path);
    const char *const labels[] = {label(&arena, "a", name, old), label(&arena, "b", name, new)};
    if (!run_diff(&reply->session->view, texts, labels, &output))
        return "the system's diff is missing, or failed";
    if (patterns_match(&reply->session->config.paths.secret, row->path))
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            secrets_add_text(reply->secrets, row->path, text_string(&texts[i]));
    row->diff = make_visible(reply, secrets_mask(reply->secrets, &arena, text_string(&output)));
    return NULL;
}

/* A later request that changed the file again saved it first. */
static bool find_in_entry(const struct reply *reply, const char *id, const struct change *change,
                          struct side *side)
{
    ARENA_SCOPED(scratch);
    struct entry later;
    struct error unread;
    if (!entry_read(&scratch, &reply->journal, id, &later, &unread))
        return false;
    VEC_EACH (again, &later.changes) {
        const struct saved_version *version = again->before.items;
        if (!equals(again->path, change->path) || !state_equal(&version->state, &change->after))
            continue;
        if (version->contents == CONTENTS_LOST ||
            (version->contents == CONTENTS_LIVE && !equals(version->source, change->path)))
            return false;
        *side = (struct side){arena_string(reply->arena, version->source ? version->source : change->path),
                              version->state.size, version->in_blocks};
        return true;
    }
    return false;
}

static bool find_in_journal(const struct reply *reply, const char *id, const struct change *change,
                            struct side *side)
{
    ARENA_SCOPED(scratch);
    struct strings ids = {0};
    struct error unread;
    if (!journal_ids(&scratch, &reply->journal, &ids, &unread))
        return false;
    size_t tried = 0;
    bool is_later = false;
    VEC_EACH (other, &ids) {
        if (is_later && tried++ < DIFF_MAX_LATER_REQUESTS && find_in_entry(reply, *other, change, side))
            return true;
        is_later = is_later || equals(*other, id);
    }
    return false;
}

/* Whether the journal or the workspace still has the file as the request left it. If not, `side` is today's.
 */
static bool find_after(const struct reply *reply, const struct entry *entry, const struct change *change,
                       struct side *side)
{
    *side = (struct side){0};
    if (!entry->summary.running && !S_ISREG(change->after.mode))
        return true;
    struct state now;
    if (!state_read(reply->arena, AT_FDCWD, change->path, &now))
        now = (struct state){0};
    if (S_ISREG(now.mode))
        *side = (struct side){change->path, .size = now.size};
    return entry->summary.running || state_equal(&now, &change->after) ||
           find_in_journal(reply, entry->summary.id, change, side);
}

static const char *describe_metadata(struct arena *arena, const struct state *before,
                                     const struct state *after)
{
    if (after->target)
        return arena_printf(arena, "a symlink to %s", quote_word(arena, after->target));
    if (before->target)
        return arena_printf(arena, "was a symlink to %s", quote_word(arena, before->target));
    if (before->mode && after->mode && (before->mode & ALLPERMS) != (after->mode & ALLPERMS))
        return arena_printf(arena, "mode %o, was %o", after->mode & ALLPERMS, before->mode & ALLPERMS);
    return NULL;
}

void diff_describe(const struct reply *reply, const struct entry *entry, const struct change *change,
                   struct row *row)
{
    const struct saved_version *before = change->before.items;
    row->why = describe_metadata(reply->arena, &before->state, &change->after);
    if (!S_ISREG(before->state.mode) && !S_ISREG(change->after.mode))
        return;
    if (is_hidden(reply, change->path) ||
        (before->contents == CONTENTS_LIVE && is_hidden(reply, before->source))) {
        row->why = "it may hold secrets, so only the user sees its contents";
        return;
    }
    if (S_ISREG(before->state.mode) && before->contents == CONTENTS_LOST) {
        row->why = "its old contents were not kept";
        return;
    }
    struct side old = {0}, new;
    if (S_ISREG(before->state.mode))
        old = (struct side){before->source ? before->source : change->path, before->state.size,
                            before->in_blocks};
    if (!find_after(reply, entry, change, &new))
        row->why = "changed again since, so this compares with the present";
    const char *obstacle = compare(reply, old, new, row);
    row->why = obstacle ? obstacle : row->why;
}
