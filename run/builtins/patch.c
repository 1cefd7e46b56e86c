/* run/builtins/patch.c: also `safesh diff`. */
#include "run/builtins/patch.h"

#include "base/path.h"
#include "base/quote.h"
#include "run/builtins/builtin.h"
#include "run/builtins/diff.h"
#include "store/audit.h"

#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

enum { GIT_MODE_FILE = 0100644, GIT_MODE_PROGRAM = 0100755, GIT_MODE_SYMLINK = 0120000, STAT_NAME_MAX = 60 };

static unsigned git_mode(const struct saved_version *version)
{
    const mode_t mode = version->state.mode;
    return S_ISLNK(mode) ? GIT_MODE_SYMLINK : mode & S_IXUSR ? GIT_MODE_PROGRAM : GIT_MODE_FILE;
}

/* Quoted as in C if it is not plain. */
static const char *label(struct arena *arena, char side, const char *name)
{
    name += *name == '/';
    const bool is_visible = equals(quote_visible(arena, name), name);
    if (is_visible && !strpbrk(name, " \"\\"))
        return arena_printf(arena, "%c/%s", side, name);
    struct text quoted = {.arena = arena};
    text_printf(&quoted, "\"%c/", side);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (!is_visible && (*at < ' ' || *at > '~'))
            text_printf(&quoted, "\\%03o", *at);
        else
            text_printf(&quoted, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    text_add(&quoted, "\"");
    return text_string(&quoted);
}

static void add_pair(const struct reply *reply, const char *path, const struct saved_version *old,
                     const struct saved_version *new, struct text *text, struct patch *patch)
{
    struct arena *arena = text->arena;
    const char *a = label(arena, 'a', patch->name), *b = label(arena, 'b', patch->name), *hunks = "";
    text_printf(text, "diff --git %s %s\n", a, b);
    if (!old->state.mode)
        text_printf(text, "new file mode %o\n", git_mode(new));
    else if (!new->state.mode)
        text_printf(text, "deleted file mode %o\n", git_mode(old));
    else if (git_mode(old) != git_mode(new))
        text_printf(text, "old mode %o\nnew mode %o\n", git_mode(old), git_mode(new));
    else if (S_ISLNK(old->state.mode))
        text_printf(text, "index 0000000..0000000 %o\n", git_mode(new));
    const char *why = diff_hunks(arena, reply, path, old, new, &hunks);
    if (why) {
        /* Not as a diff, which would make or delete a file without its contents. */
        text->length = 0;
        text_printf(text, "Files %s and %s differ: %s\n", old->state.mode ? a : "/dev/null",
                    new->state.mode ? b : "/dev/null", why);
        patch->why = why;
    } else if (*hunks) {
        text_printf(text, "--- %s\n+++ %s\n%s", old->state.mode ? a : "/dev/null",
                    new->state.mode ? b : "/dev/null", hunks);
    } else if (!old->state.mode || !new->state.mode) {
        /* patch tells an empty file's direction by the hash of no bytes. */
        text_add(text, old->state.mode ? "index e69de29..0000000\n" : "index 0000000..e69de29\n");
    } else if (git_mode(old) == git_mode(new)) {
        text->length = 0;
    }
}

enum patch_line patch_line_kind(const char *line, bool *in_hunks)
{
    *in_hunks = *line == '@' || (*in_hunks && strchr(" +-\\", *line));
    if (!*in_hunks)
        return PATCH_HEADER;
    return *line == '@'   ? PATCH_RANGE
           : *line == '+' ? PATCH_ADDED
           : *line == '-' ? PATCH_REMOVED
                          : PATCH_CONTEXT;
}

const char *patch_action(const struct net_change *change)
{
    return !change->before.state.mode ? "made" : change->now.state.mode ? "changed" : "deleted";
}

struct patch patch_of(struct arena *arena, const struct reply *reply, const struct net_change *change)
{
    static const struct saved_version none = {.contents = CONTENTS_NONE};
    const struct saved_version *old = &change->before, *new = &change->now;
    struct patch patch = {path_from(change->path, reply->session->view.workspace),
                          .action = patch_action(change)};
    struct text first = {.arena = arena}, second = {.arena = arena};
    const bool retyped = old->state.mode && new->state.mode && (old->state.mode ^ new->state.mode) & S_IFMT;
    add_pair(reply, change->path, old, retyped ? &none : new, &first, &patch);
    if (retyped)
        add_pair(reply, change->path, &none, new, &second, &patch);
    patch.text = arena_printf(arena, "%.*s%.*s", (int)first.length, text_string(&first), (int)second.length,
                              text_string(&second));
    bool in_hunks = false;
    for (const char *line = patch.text; *line; line = strchr(line, '\n') + 1) {
        const enum patch_line kind = patch_line_kind(line, &in_hunks);
        patch.added += kind == PATCH_ADDED;
        patch.removed += kind == PATCH_REMOVED;
    }
    return patch;
}

/* A file gets the exact bytes. A pipe may end in a terminal or in `patch`, so it gets them unless a terminal
 * would act on them. True if the line was changed. */
static bool add_line(const struct reply *reply, struct text *out, const char *line, size_t length)
{
    ARENA_SCOPED(arena);
    const size_t end = length - (length > 0 && line[length - 1] == '\r');
    const char *valid = quote_utf8(&arena, line, end);
    if (reply->call->output == OUTPUT_FILE ||
        (reply->call->output == OUTPUT_PIPE && equals(diff_visible(&arena, valid), valid))) {
        text_add_bytes(out, line, length);
        return false;
    }
    text_add(out, diff_visible(&arena, arena_copy(&arena, line, end)));
    return true;
}

static void print_patch(const struct reply *reply, const struct patch *patch)
{
    static const char *const styles[] = {
        [PATCH_HEADER] = "1", [PATCH_RANGE] = "36", [PATCH_ADDED] = "32", [PATCH_REMOVED] = "31"};
    ARENA_SCOPED(arena);
    struct text out = {.arena = &arena};
    bool in_hunks = false, escaped = false;
    for (const char *line = patch->text, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *style = reply->call->colour ? styles[patch_line_kind(line, &in_hunks)] : NULL;
        if (style)
            text_printf(&out, "\033[%sm", style);
        escaped |= add_line(reply, &out, line, (size_t)(end - line));
        text_add(&out, style ? "\033[0m\n" : "\n");
    }
    (void)reply->out.write(reply->out.context, text_string(&out), out.length);
    if (escaped && reply->call->output == OUTPUT_PIPE)
        reply_say(reply, "control characters in %s are shown as escapes%s", quote_word(&arena, patch->name),
                  reply->for_agent ? "" : "; redirect to a file for an exact patch");
}

static void print_stat(const struct reply *reply, const struct patch *patch, int width)
{
    ARENA_SCOPED(arena);
    const char *counts = arena_printf(&arena, "+%" PRIu64 " -%" PRIu64, patch->added, patch->removed);
    reply_line(reply, "%-8s %-*s  %s", patch->action, width, quote_word(&arena, patch->name),
               patch->why ? patch->why : counts);
}

static void add_json(cJSON *files, const struct reply *reply, const struct net_change *change,
                     const struct patch *patch)
{
    cJSON *file = json_append_object(files);
    json_add_string(file, "path", change->path);
    json_add_string(file, "action", patch->action);
    json_add_string(file, "id", change->id);
    json_add_count(file, "added", patch->added);
    json_add_count(file, "removed", patch->removed);
    json_add_string(file, "why", patch->why);
    json_add_string(file, "diff", reply->call->stat || patch->why ? NULL : patch->text);
}

static int name_width(const struct reply *reply, const struct net_changes *changes)
{
    size_t width = 0;
    VEC_EACH (change, changes)
        width = MAX(width, strlen(path_from(change->path, reply->session->view.workspace)));
    return (int)MIN(width, STAT_NAME_MAX);
}

static void print_changes(const struct reply *reply, const struct net_changes *changes, cJSON *object)
{
    cJSON *files = cJSON_AddArrayToObject(object, "files");
    const int width = name_width(reply, changes);
    uint64_t added = 0, removed = 0;
    VEC_EACH (change, changes) {
        ARENA_SCOPED(scratch);
        const struct patch patch = patch_of(&scratch, reply, change);
        added += patch.added;
        removed += patch.removed;
        if (reply->call->json)
            add_json(files, reply, change, &patch);
        else if (reply->call->stat)
            print_stat(reply, &patch, width);
        else
            print_patch(reply, &patch);
    }
    if (reply->call->stat && !reply->call->json)
        reply_line(reply, "%zu file%s, +%" PRIu64 " -%" PRIu64, changes->count,
                   changes->count == 1 ? "" : "s", added, removed);
}

struct expired {
    const struct journal *journal;
    uint64_t count;
};

static void count_expired(void *context, const cJSON *record)
{
    ARENA_SCOPED(arena);
    struct expired *expired = context;
    expired->count +=
        json_member(record, "changes") &&
        access(journal_entry_folder(&arena, expired->journal, json_string(record, "id", "")), F_OK) != 0;
}

int builtin_diff(const struct reply *reply)
{
    const char *id, *first, *state = reply->session->view.state;
    struct strings paths = {0};
    struct net_changes changes;
    struct expired expired = {&reply->journal, 0};
    struct error error;
    if (!reply_operands(reply, &id, &paths, &error) ||
        (id &&
         !fail(&error, "use `safesh diff --since %s`, or `safesh show %s --diff` for that request alone", id,
               id)) ||
        !period_first_id(reply->arena, state, reply->call->since, &first, &error) ||
        !period_changes(reply->arena, &reply->journal, first, &paths, &changes, &error) ||
        (first && !audit_back_to(state, first, count_expired, &expired, &error)))
        return reply_failure(reply, &error);
    cJSON *object = json_object(reply->arena);
    print_changes(reply, &changes, object);
    const uint64_t missing = expired.count + changes.unreadable;
    json_add_count(object, "rebuildable", changes.rebuildable);
    json_add_count(object, "requests_missing", missing);
    if (reply->call->json)
        reply_json(reply, object);
    if (!reply->call->json && changes.rebuildable)
        reply_say(reply, "rebuildable files that changed too: %" PRIu64, changes.rebuildable);
    if (!reply->call->json && missing)
        reply_say(
            reply,
            "requests whose changes are missing, since their records have expired or are damaged: %" PRIu64,
            missing);
    return 0;
}
