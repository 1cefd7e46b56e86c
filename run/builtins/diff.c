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

enum { DIFF_MAX_FILE_BYTES = 16 << 20, DIFF_MAX_LINES = 200, DIFF_MAX_LATER_REQUESTS = 200 };

static bool is_hidden(const struct reply *reply, const char *path)
{
    const struct config *config = &reply->session->config;
    return reply->for_agent &&
           (!journal_root_of(&reply->journal, path) ||
            (config->profile != PROFILE_CONTAINER && patterns_match(&config->paths.secret, path)));
}

/* Why the version cannot be compared, or NULL. */
static const char *load(const struct reply *reply, const char *path, const struct saved_version *version,
                        struct text *text)
{
    if (version->state.target)
        text_add(text, version->state.target);
    if (!S_ISREG(version->state.mode) || !version->state.size)
        return NULL;
    if (is_hidden(reply, path) || (version->contents == CONTENTS_LIVE && is_hidden(reply, version->source)))
        return "it may hold secrets, so only the user sees its contents";
    if (version->contents == CONTENTS_LOST)
        return "its old contents were not kept";
    if (version->state.size > DIFF_MAX_FILE_BYTES)
        return "too large to compare";
    if (!version_read(version, text))
        return "its contents are no longer there to compare";
    if (memchr(text->bytes, '\0', text->length))
        return "binary";
    if (patterns_match(&reply->session->config.paths.secret, path))
        secrets_add_text(reply->secrets, path, text_string(text));
    return NULL;
}

/* A file that was made or deleted needs no comparison, and so no process. */
static void add_whole(const struct text *text, char sign, struct text *hunks)
{
    const char *end = text->bytes + text->length;
    size_t lines = end[-1] != '\n';
    for (const char *at = text->bytes; at < end; at++)
        lines += *at == '\n';
    const char *range = lines == 1 ? "1" : arena_printf(hunks->arena, "1,%zu", lines);
    text_printf(hunks, "@@ -%s +%s @@\n", sign == '-' ? range : "0,0", sign == '+' ? range : "0,0");
    for (const char *line = text->bytes, *next; line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        text_add_char(hunks, sign);
        text_add_bytes(hunks, line, (size_t)(next - line));
    }
    if (end[-1] != '\n')
        text_add(hunks, "\n\\ No newline at end of file\n");
}

static bool run_diff(const struct view *view, const struct text *old, const struct text *new,
                     struct text *output)
{
    struct arena *arena = output->arena;
    FD_SCOPED old_fd = memfile_open(old->bytes, old->length);
    FD_SCOPED new_fd = memfile_open(new->bytes, new->length);
    const char *const argv[] = {"diff", "-ua", arena_printf(arena, "/proc/%d/fd/%d", getpid(), old_fd),
                                arena_printf(arena, "/proc/%d/fd/%d", getpid(), new_fd), NULL};
    const int status = subprocess_run(&(struct subprocess){.program = view_find_program(arena, view, "diff"),
                                                           .argv = argv,
                                                           .max_bytes = (size_t)4 * DIFF_MAX_FILE_BYTES},
                                      output);
    return status == 0 || status == 1;
}

const char *diff_hunks(struct arena *arena, const struct reply *reply, const char *path,
                       const struct saved_version *old, const struct saved_version *new, const char **hunks)
{
    struct text before = {.arena = arena}, after = {.arena = arena}, output = {.arena = arena};
    const char *why = load(reply, path, old, &before);
    why = why ? why : load(reply, path, new, &after);
    if (why)
        return why;
    if (before.length && after.length && !run_diff(&reply->session->view, &before, &after, &output))
        return "the system's diff is missing, or failed";
    if (!before.length != !after.length)
        add_whole(before.length ? &before : &after, before.length ? '-' : '+', &output);
    const char *first = strstr(text_string(&output), "@@ -");
    *hunks = first ? secrets_mask(reply->secrets, arena, first) : "";
    return NULL;
}

const char *diff_visible(struct arena *arena, const char *text)
{
    struct text shown = {.arena = arena};
    while (*text) {
        ARENA_SCOPED(scratch);
        const size_t length = strcspn(text, "\t\n");
        text_add(&shown, quote_visible(&scratch, arena_copy(&scratch, text, length)));
        text += length;
        if (*text)
            text_add_char(&shown, *text++);
    }
    return text_string(&shown);
}

static const char *label(struct arena *arena, const char *prefix, const char *name,
                         const struct saved_version *version)
{
    return version->state.mode
               ? quote_word(arena, arena_printf(arena, "%s/%s", prefix, name + (*name == '/')))
               : "/dev/null";
}

/* Why there is no diff, or NULL. */
static const char *compare(const struct reply *reply, const struct saved_version *old,
                           const struct saved_version *new, struct row *row)
{
    ARENA_SCOPED(arena);
    const char *hunks, *why = diff_hunks(&arena, reply, row->path, old, new, &hunks);
    if (why || !*hunks)
        return why;
    const char *name = reply_path(reply, row->path), *end = hunks;
    for (size_t lines = 0; *end && (listing_limit(reply) == SIZE_MAX || lines < DIFF_MAX_LINES); lines++)
        end = strchr(end, '\n') + 1;
    row->diff = arena_printf(reply->arena, "--- %s\n+++ %s\n%s%s", label(&arena, "a", name, old),
                             label(&arena, "b", name, new),
                             diff_visible(&arena, arena_copy(&arena, hunks, (size_t)(end - hunks))),
                             *end ? "[the diff goes on; --all shows it]\n" : "");
    return NULL;
}

/* A later request that changed the file again saved it first. */
static bool find_in_entry(const struct reply *reply, const char *id, const struct change *change,
                          struct saved_version *after)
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
        *after = *version;
        after->source = arena_string(reply->arena, version->source ? version->source : change->path);
        return true;
    }
    return false;
}

static bool find_in_journal(const struct reply *reply, const char *id, const struct change *change,
                            struct saved_version *after)
{
    ARENA_SCOPED(scratch);
    struct strings ids = {0};
    struct error unread;
    if (!journal_ids(&scratch, &reply->journal, &ids, &unread))
        return false;
    size_t tried = 0;
    bool is_later = false;
    VEC_EACH (other, &ids) {
        if (is_later && tried++ < DIFF_MAX_LATER_REQUESTS && find_in_entry(reply, *other, change, after))
            return true;
        is_later = is_later || equals(*other, id);
    }
    return false;
}

/* Whether the journal or the workspace still has the file as the request left it. If not, `after` is today's.
 */
static bool find_after(const struct reply *reply, const struct entry *entry, const struct change *change,
                       struct saved_version *after)
{
    *after = (struct saved_version){0};
    if (!entry->summary.running && !S_ISREG(change->after.mode))
        return true;
    struct state now;
    if (!state_read(reply->arena, AT_FDCWD, change->path, &now))
        now = (struct state){0};
    if (S_ISREG(now.mode))
        *after = (struct saved_version){.state = now, .contents = CONTENTS_LIVE, .source = change->path};
    return entry->summary.running || state_equal(&now, &change->after) ||
           find_in_journal(reply, entry->summary.id, change, after);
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
    struct saved_version new;
    if (!find_after(reply, entry, change, &new))
        row->why = "changed again since, so this compares with the present";
    const char *obstacle =
        compare(reply, S_ISREG(before->state.mode) ? before : &(struct saved_version){0}, &new, row);
    row->why = obstacle ? obstacle : row->why;
}
