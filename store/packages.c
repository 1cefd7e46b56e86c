#include "store/packages.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "store/state.h"

#include <errno.h>
#include <string.h>

#define PACKAGES_FILE "packages.json"
enum { PACKAGES_VERSION = 1, PACKAGES_MAX_BYTES = 16 << 20 };

static const char *const approver_names[] = {[APPROVER_REVIEW] = "review", [APPROVER_USER] = "user"};

static cJSON *entries_of(const cJSON *loaded)
{
    return json_member(loaded, "packages");
}

cJSON *packages_load(struct arena *arena, const char *state, struct error *error)
{
    const char *path = path_join(arena, state, PACKAGES_FILE);
    struct text text = {.arena = arena};
    if (!file_read(path, PACKAGES_MAX_BYTES, &text, error) && errno != ENOENT)
        return NULL;
    cJSON *loaded;
    if (!state_parse(&text, path, PACKAGES_VERSION, &loaded, error))
        return NULL;
    if (cJSON_IsObject(entries_of(loaded)))
        return loaded;
    cJSON *empty = json_object(arena);
    json_add_count(empty, "version", PACKAGES_VERSION);
    cJSON_AddObjectToObject(empty, "packages");
    return empty;
}

enum approver packages_approver(const cJSON *loaded, const char *label)
{
    const char *by = json_string(json_member(entries_of(loaded), label), "by", "");
    for (enum approver approver = APPROVER_REVIEW; approver <= APPROVER_USER; approver++)
        if (equals(by, approver_names[approver]))
            return approver;
    return APPROVER_NONE;
}

bool packages_add(const char *state, const struct approved_package *package, const char *id,
                  struct error *error)
{
    ARENA_SCOPED(arena);
    FD_SCOPED lock = state_open_locked(path_join(&arena, state, "packages.lock"), 0, error);
    cJSON *loaded = lock < 0 ? NULL : packages_load(&arena, state, error);
    if (!loaded)
        return false;
    if (packages_approver(loaded, package->label) >= package->by)
        return true;
    while (json_member(entries_of(loaded), package->label))
        cJSON_DeleteItemFromObjectCaseSensitive(entries_of(loaded), package->label);
    cJSON *entry = cJSON_AddObjectToObject(entries_of(loaded), package->label);
    json_add_string(entry, "by", approver_names[package->by]);
    json_add_string(entry, "reviewed", package->version);
    json_add_string(entry, "id", id);
    json_add_string(entry, "time", clock_stamp(&arena, time(NULL)));
    const char *line = arena_printf(&arena, "%s\n", json_print(&arena, loaded));
    return file_replace(path_join(&arena, state, PACKAGES_FILE), line, strlen(line), error);
}
