#include "secrets/secrets.h"

#include "base/ascii.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "data/secrets.h"
#include "git/query.h"
#include "secrets/file.h"
#include "secrets/search.h"
#include "secrets/settings.h"
#include "secrets/values.h"
#include "view/resolve.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#define URL_CHARACTERS NAME_CHARACTERS "-.~"

/* Refreshing takes at most this share of a talkative command's time. */
enum { REFRESH_SHARE = 20 };

struct secrets {
    struct arena arena; /* Its own, since output is masked on another thread. */
    const struct config *config;
    const struct view *view;
    struct masker *masker; /* NULL until the values are needed. */
    struct strings files;
    struct table versions; /* The ctime at which each of `files` was read. */
    uint64_t next_refresh;
};

static void release(void *context)
{
    struct secrets *secrets = context;
    table_release(&secrets->versions);
    arena_release(&secrets->arena);
}

struct secrets *secrets_open(struct arena *arena, const struct config *config, const struct view *view)
{
    struct secrets *secrets = ARENA_NEW(arena, struct secrets);
    *secrets = (struct secrets){.config = config, .view = view};
    arena_defer(arena, release, secrets);
    return secrets;
}

/* `value` with `prefix` before each of the characters in `special`. */
static const char *escaped(struct arena *arena, const char *value, const char *special, const char *prefix)
{
    struct text text = {.arena = arena};
    for (const char *at = value; *at; at++)
        text_printf(&text, "%s%c", is_one_of(*at, special) ? prefix : "", *at);
    return text_string(&text);
}

static const char *percent_encoded(struct arena *arena, const char *value)
{
    struct text text = {.arena = arena};
    for (const char *at = value; *at; at++)
        text_printf(&text, is_one_of(*at, URL_CHARACTERS) ? "%c" : "%%%02X", (unsigned char)*at);
    return text_string(&text);
}

/* Also as it is spelled in JSON, in the strings of most languages, in a shell's trace and in a URL. */
static void add_value(struct secrets *secrets, const char *value)
{
    masker_add(secrets->masker, value);
    if (has_only(value, URL_CHARACTERS))
        return;
    ARENA_SCOPED(arena);
    masker_add(secrets->masker, percent_encoded(&arena, value));
    if (!strpbrk(value, "\\\"'"))
        return;
    masker_add(secrets->masker, escaped(&arena, value, "\\\"", "\\"));
    masker_add(secrets->masker, escaped(&arena, value, "\\'", "\\"));
    masker_add(secrets->masker, escaped(&arena, value, "'", "'\\'"));
}

static void add_all(struct secrets *secrets, const struct strings *values)
{
    VEC_EACH (value, values)
        add_value(secrets, *value);
}

/* The committed text, since a command may have copied secrets into the file. git is asked once for each
 * ctime. */
static const char *committed_text(struct arena *arena, const struct view *view, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return "";
    const char *folder = path_join(arena, view->state, "templates");
    const char *cache = arena_printf(arena, "%s/%" PRIx64, folder, stable_hash(path));
    const char *stamp = arena_printf(arena, "%" PRIx64 "\n", clock_ns_of(status.st_ctim));
    struct text text = {.arena = arena};
    struct error ignored;
    if (file_read(cache, SECRET_FILE_MAX_BYTES, &text, &ignored) && starts_with(text_string(&text), stamp))
        return text_string(&text) + strlen(stamp);
    struct strings query = strings_split(arena, "cat-file blob", " ");
    strings_add(arena, &query, arena_printf(arena, "HEAD:./%s", path_name(path)));
    text.length = 0;
    text_add(&text, stamp);
    if (!git_query(view, path_parent(arena, path), &query, &text))
        text.length = strlen(stamp);
    if (!folder_make(folder, &ignored) || !file_replace(cache, text.bytes, text.length, &ignored))
        return "";
    return arena_copy(arena, text.bytes + strlen(stamp), text.length - strlen(stamp));
}

/* .env.example is the template of .env.local too. */
static struct strings public_values(struct arena *arena, const struct view *view, const char *path)
{
    static const char *const endings[] = DATA_TEMPLATE_ENDINGS;
    const char *dotenv = path_join(arena, path_parent(arena, path), ".env");
    struct strings values = {0};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *text = committed_text(arena, view, arena_printf(arena, "%s%s", path, endings[i]));
        if (!*text && !equals(path, dotenv))
            text = committed_text(arena, view, arena_printf(arena, "%s%s", dotenv, endings[i]));
        const struct secret_file template = secret_file_of_text(arena, path, text);
        strings_extend(arena, &values, &template.values);
    }
    return values;
}

static void add_file_values(struct secrets *secrets, const char *path, const struct strings *values)
{
    ARENA_SCOPED(arena);
    const struct strings public =
        values->count ? public_values(&arena, secrets->view, path) : (struct strings){0};
    VEC_EACH (value, values)
        if (!strings_contain(&public, *value))
            add_value(secrets, *value);
}

static void add_file(struct secrets *secrets, const char *path)
{
    ARENA_SCOPED(arena);
    struct stat status;
    const struct key key = key_of_string(path);
    const uint64_t known = table_get(&secrets->versions, key);
    if (stat(path, &status) != 0 || known == clock_ns_of(status.st_ctim))
        return;
    if (!known)
        strings_add(&secrets->arena, &secrets->files, arena_string(&secrets->arena, path));
    table_put(&secrets->versions, key, clock_is_recent(status.st_ctim) ? 1 : clock_ns_of(status.st_ctim));
    struct resolved at;
    if (resolve_path(&arena, secrets->view, "/", path, LAST_LINK_FOLLOW, &at) != RESOLVE_OK || !at.mode)
        return;
    const struct secret_file file = secret_file_read(&arena, path, at.host);
    add_file_values(secrets, path, &file.values);
}

static void add_variables(struct secrets *secrets)
{
    ARENA_SCOPED(arena);
    struct strings values = {0};
    VEC_EACH (name, &secrets->config->env_pass) {
        const char *value = getenv(*name);
        if (value)
            values_of_pair(&arena, *name, value, &values);
    }
    add_all(secrets, &values);
}

static void add_git_logins(struct secrets *secrets)
{
    ARENA_SCOPED(arena);
    const char *folder = secrets->view->git_common_dir;
    const char *path = folder ? path_join(&arena, folder, "config") : NULL;
    struct text text = {.arena = &arena};
    struct error ignored;
    struct strings values = {0};
    if (path && file_read(path, SECRET_FILE_MAX_BYTES, &text, &ignored))
        settings_scan(&arena, text_string(&text), SETTINGS_LOGINS, &values);
    add_all(secrets, &values);
}

static void add_found(struct secrets *secrets,
                      struct strings (*search)(struct arena *, const struct config *, const struct view *))
{
    ARENA_SCOPED(arena);
    const struct strings files = search(&arena, secrets->config, secrets->view);
    VEC_EACH (file, &files)
        add_file(secrets, *file);
}

/* Learns the values at the first call. False if masking is off. */
static bool load(struct secrets *secrets)
{
    const bool on = secrets->config->secrets.mask, loaded = secrets->masker != NULL;
    if (!loaded)
        secrets->masker = masker_open(&secrets->arena);
    if (on && !loaded) {
        add_variables(secrets);
        add_git_logins(secrets);
        add_found(secrets, search_last_found);
    }
    return on;
}

void secrets_refresh(struct secrets *secrets)
{
    if (!load(secrets) || clock_monotonic_ns() < secrets->next_refresh)
        return;
    const uint64_t start = clock_monotonic_ns();
    add_found(secrets, search_again);
    const uint64_t took = clock_monotonic_ns() - start;
    secrets->next_refresh = start + REFRESH_SHARE * took;
}

struct strings secrets_files(struct secrets *secrets)
{
    load(secrets);
    return secrets->files;
}

void secrets_add_value(struct secrets *secrets, const char *value)
{
    if (load(secrets) && strlen(value) >= VALUE_MIN_BYTES)
        add_value(secrets, value);
}

void secrets_add_text(struct secrets *secrets, const char *path, const char *text)
{
    ARENA_SCOPED(arena);
    const struct secret_file file = secret_file_of_text(&arena, path, text);
    if (load(secrets))
        add_file_values(secrets, path, &file.values);
}

const struct masker *secrets_masker(struct secrets *secrets)
{
    load(secrets);
    return secrets->masker;
}

const char *secrets_mask(struct secrets *secrets, struct arena *arena, const char *string)
{
    if (!string || masker_passes(secrets_masker(secrets), string, strlen(string)))
        return string;
    struct text masked = {.arena = arena};
    masker_apply(secrets_masker(secrets), string, strlen(string), true, &masked);
    return text_string(&masked);
}

/* A mask that the text had already gets a second colon, so that unsealing does not turn it into a value. */
const char *secrets_seal(struct secrets *secrets, struct arena *arena, const char *string)
{
    if (!string)
        return NULL;
    struct text text = {.arena = arena};
    for (const char *at; (at = strstr(string, MASK_PREFIX)); string = at + strlen(MASK_PREFIX))
        text_printf(&text, "%.*s" MASK_PREFIX ":", (int)(at - string), string);
    text_add(&text, string);
    return secrets_mask(secrets, arena, text_string(&text));
}

const char *secrets_unseal(struct secrets *secrets, struct arena *arena, const char *sealed)
{
    struct text text = {.arena = arena};
    for (const char *at; (at = strstr(sealed, MASK_PREFIX));) {
        const bool is_mask = mask_find(at) == at;
        const char *value = is_mask ? masker_value(secrets_masker(secrets), at) : MASK_PREFIX;
        if (!value)
            return NULL;
        text_printf(&text, "%.*s%s", (int)(at - sealed), sealed, value);
        sealed = at + (is_mask ? MASK_BYTES : strlen(MASK_PREFIX) + (at[strlen(MASK_PREFIX)] == ':'));
    }
    text_add(&text, sealed);
    return text_string(&text);
}
