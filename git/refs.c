#include "git/refs.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "git/layout.h"
#include "git/query.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOSE_MAX_BYTES = 4096, SHA1_DIGITS = 40 };

/* With --git-dir, git cannot mistake a repository further up for a damaged one. */
static bool run_into(const struct git_ref_reader *reader, const char *const *words, const char *input,
                     struct text *output)
{
    struct strings arguments = {0};
    strings_add(reader->arena, &arguments, arena_printf(reader->arena, "--git-dir=%s", reader->git_dir));
    while (*words)
        strings_add(reader->arena, &arguments, *words++);
    return git_run(reader->view, "/", &arguments, input, output) == 0;
}

/* git's stdout less the last newline, or NULL. */
static char *run(const struct git_ref_reader *reader, const char *const *words, const char *input)
{
    struct text output = {.arena = reader->arena};
    if (!run_into(reader, words, input, &output))
        return NULL;
    return arena_copy(reader->arena, text_string(&output), output.length ? output.length - 1 : 0);
}

static const char *symbolic(struct arena *arena, const char *target)
{
    return arena_printf(arena, GIT_SYMBOLIC "%s", target);
}

/* For a HEAD that is detached, or names a branch with no commit yet. */
static const char *ask_head(const struct git_ref_reader *reader)
{
    const char *branch = run(reader, WORDS("symbolic-ref", "-q", "HEAD"), NULL);
    return branch ? symbolic(reader->arena, branch)
                  : run(reader, WORDS("rev-parse", "-q", "--verify", "HEAD"), NULL);
}

static bool ask_all(const struct git_ref_reader *reader, struct git_refs *refs)
{
    struct arena *arena = reader->arena;
    char *rest =
        run(reader,
            WORDS("for-each-ref", "--format=%(HEAD)%(refname)%09%(objectname)%09%(symref)%09%(worktreepath)"),
            NULL);
    if (!rest)
        return false;
    VEC_PUSH(arena, refs, (struct git_ref){.name = "HEAD"});
    for (char *line; (line = strsep(&rest, "\n"));) {
        const bool is_head = *line == '*';
        const char *name = strsep(&line, "\t"), *id = strsep(&line, "\t"), *target = strsep(&line, "\t");
        if (!line || !*name++) /* A worktree's path may hold a newline. */
            continue;
        const char *value = *target ? symbolic(arena, target) : id;
        if (equals(name, GIT_STASH))
            value =
                run(reader, WORDS("log", "-g", "--no-show-signature", "--format=%H %gs", name, "--"), NULL);
        if (!value)
            return false;
        if (is_head)
            refs->items[0].value = symbolic(arena, name);
        VEC_PUSH(arena, refs, (struct git_ref){name, *value ? value : id, *line && !is_head ? line : NULL});
    }
    if (!refs->items[0].value)
        refs->items[0].value = ask_head(reader);
    return refs->items[0].value != NULL;
}

struct git_ref_reader git_ref_reader_of(struct arena *arena, const struct view *view, const char *git_dir)
{
    return (struct git_ref_reader){arena, view, .git_dir = git_dir};
}

void git_ref_reader_load(struct git_ref_reader *reader)
{
    if (reader->loaded)
        return;
    reader->loaded = true;
    reader->failed = access(path_join(reader->arena, reader->git_dir, "HEAD"), F_OK) != 0 ||
                     !ask_all(reader, &reader->refs);
}

/* NULL if only git can tell. Beside a reftable, HEAD is a stub that names `.invalid`. */
static const char *read_loose(const struct git_ref_reader *reader, const char *name)
{
    struct text text = {.arena = reader->arena};
    struct error ignored;
    if (equals(name, GIT_STASH) ||
        !file_read(git_file_path(reader->arena, reader->view, reader->git_dir, name), LOOSE_MAX_BYTES, &text,
                   &ignored) ||
        text.length == 0 || strcspn(text.bytes, "\t\n") != text.length - 1)
        return NULL;
    text.bytes[--text.length] = '\0';
    if (starts_with(text.bytes, GIT_SYMBOLIC "refs/"))
        return strstr(text.bytes, "/.") ? NULL : text.bytes;
    return text.length >= SHA1_DIGITS && has_only(text.bytes, DIGITS "abcdef") ? text.bytes : NULL;
}

static const char *loaded_value(const struct git_ref_reader *reader, const char *name)
{
    const struct git_ref *ref = git_refs_find(&reader->refs, name);
    return ref ? ref->value : NULL;
}

const char *git_ref_value(struct git_ref_reader *reader, const char *name)
{
    const char *loose = read_loose(reader, name);
    if (loose)
        return loose;
    git_ref_reader_load(reader);
    return loaded_value(reader, name);
}

const char *git_head_position(struct git_ref_reader *reader)
{
    const char *head = git_ref_value(reader, "HEAD"), *branch = git_ref_target(head);
    const char *commit = branch ? git_ref_value(reader, branch) : NULL;
    return arena_printf(reader->arena, "%s %s", head ? head : "", commit ? commit : "");
}

static int compare_name(const void *name, const void *ref)
{
    return strcmp(name, ((const struct git_ref *)ref)->name);
}

const struct git_ref *git_refs_find(const struct git_refs *refs, const char *name)
{
    return refs->items ? bsearch(name, refs->items, refs->count, sizeof *refs->items, compare_name) : NULL;
}

bool git_ref_values_equal(const char *left, const char *right)
{
    return left && right ? equals(left, right) : left == right;
}

const char *git_ref_target(const char *value)
{
    return value && starts_with(value, GIT_SYMBOLIC) ? value + strlen(GIT_SYMBOLIC) : NULL;
}

bool git_ref_is_direct(const char *value)
{
    return value && !git_ref_target(value);
}

bool git_ref_is_fetched(const char *name)
{
    return path_within(name, "refs/remotes") || path_within(name, "refs/prefetch");
}

/* One object id a line. */
static struct text ids_of(struct arena *arena, const struct git_refs *refs)
{
    struct text ids = {.arena = arena};
    VEC_EACH (ref, refs) {
        if (!git_ref_is_direct(ref->value))
            continue;
        const struct strings lines = strings_split(arena, ref->value, "\n");
        VEC_EACH (line, &lines)
            text_printf(&ids, "%.*s\n", (int)strcspn(*line, " "), *line);
    }
    return ids;
}

bool git_refs_are_complete(const struct git_ref_reader *reader, const struct git_refs *refs)
{
    const struct text ids = ids_of(reader->arena, refs);
    /* A commit-graph may still list commits that were pruned. */
    return ids.length == 0 ||
           run(reader,
               WORDS("-c", "core.commitGraph=false", "rev-list", "--quiet", "--stdin", "--not", "--all"),
               ids.bytes);
}

bool git_refs_pack_orphans(struct git_ref_reader *reader, const struct git_refs *gone, uint64_t max_bytes,
                           struct text *pack)
{
    struct text ids = ids_of(reader->arena, gone);
    const char *size =
        ids.length ? run(reader, WORDS("rev-list", "--objects", "--disk-usage", "--stdin", "--not", "--all"),
                         ids.bytes)
                   : NULL;
    const uint64_t bytes = size ? strtoull(size, NULL, 10) : 0;
    if (bytes == 0 || bytes > max_bytes)
        return false;
    git_ref_reader_load(reader);
    const struct text kept = ids_of(reader->arena, &reader->refs);
    text_printf(&ids, "--not\n%s", text_string(&kept));
    return run_into(reader, WORDS("pack-objects", "--quiet", "--revs", "--stdout"), ids.bytes, pack);
}

bool git_refs_add_pack(const struct git_ref_reader *reader, const struct text *pack)
{
    /* A pack ends with its checksum, which git names it by. */
    struct text path = {.arena = reader->arena};
    text_printf(&path, "%s/objects/pack/pack-", git_common_dir_of(reader->view, reader->git_dir));
    for (size_t left = SHA1_DIGITS / 2; left > 0 && left <= pack->length; left--)
        text_printf(&path, "%02x", (unsigned char)pack->bytes[pack->length - left]);
    text_add(&path, ".pack");
    struct error ignored;
    return file_replace(path.bytes, pack->bytes, pack->length, &ignored) && chmod(path.bytes, 0444) == 0 &&
           run(reader, WORDS("index-pack", path.bytes), NULL);
}

/* The stashes are the reflog of one ref. The oldest that are right already stay, with their dates. */
static bool write_stashes(const struct git_ref_reader *reader, const char *present, const char *desired)
{
    struct strings old = strings_split(reader->arena, present ? present : "", "\n");
    struct strings new = strings_split(reader->arena, desired ? desired : "", "\n");
    const size_t old_count = old.count;
    while (old.count && new.count && equals(old.items[old.count - 1], new.items[new.count - 1]))
        old.count--, new.count--;
    bool written = true;
    if (old.count && old.count == old_count)
        written = run(reader, WORDS("update-ref", "-d", GIT_STASH), NULL);
    for (; written && old.count && old.count < old_count; old.count--)
        written = run(reader, WORDS("reflog", "delete", "--updateref", "--rewrite", "refs/stash@{0}"), NULL);
    while (written && new.count) {
        char *message = arena_string(reader->arena, new.items[--new.count]);
        const char *id = strsep(&message, " ");
        written = run(reader,
                      WORDS("update-ref", "--create-reflog", "-m", message && *message ? message : "stash",
                            GIT_STASH, id),
                      NULL);
    }
    return written;
}

/* Deletions have a transaction of their own, which comes first: `a` may be in the way of `a/b`. */
static bool write_direct(const struct git_ref_reader *reader, const struct git_refs *refs, bool deleting,
                         const char *reason)
{
    struct text script = {.arena = reader->arena};
    VEC_EACH (ref, refs) {
        const char *present = loaded_value(reader, ref->name);
        if (equals(ref->name, GIT_STASH) || git_ref_target(ref->value) || deleting != !ref->value)
            continue;
        text_printf(&script, "%s %s", deleting ? "delete" : present ? "update" : "create", ref->name);
        if (ref->value)
            text_printf(&script, " %s", ref->value);
        if (git_ref_is_direct(present))
            text_printf(&script, " %s", present);
        text_add_char(&script, '\n');
    }
    return script.length == 0 ||
           run(reader, WORDS("update-ref", "--no-deref", "-m", reason, "--stdin"), script.bytes);
}

bool git_refs_write(const struct git_ref_reader *reader, const struct git_refs *refs, const char *reason)
{
    bool written = write_direct(reader, refs, true, reason) && write_direct(reader, refs, false, reason);
    VEC_EACH (ref, refs) {
        const char *target = git_ref_target(ref->value);
        if (written && target)
            written = run(reader, WORDS("symbolic-ref", "-m", reason, ref->name, target), NULL);
        else if (written && equals(ref->name, GIT_STASH))
            written = write_stashes(reader, loaded_value(reader, GIT_STASH), ref->value);
    }
    return written;
}
