#include "store/approvals.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "store/audit.h"
#include "store/state.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APPROVALS_FOLDER "approvals"
#define GRANTS_FOLDER "grants"
enum { APPROVALS_VERSION = 1, APPROVAL_MAX_BYTES = 64 << 20 };

static const char *const status_names[] = {
    [APPROVAL_NONE] = "none", [APPROVAL_PENDING] = "pending", [APPROVAL_REJECTED] = "rejected",
    [APPROVAL_ONCE] = "once", [APPROVAL_ALWAYS] = "always",
};

#define AT(member) offsetof(struct approval, member)
static const struct approval_field {
    const char *name;
    size_t offset;
} fields[] = {
    {"id", AT(id)},           {"time", AT(time)},       {"code", AT(code)},
    {"reason", AT(reason)},   {"program", AT(program)}, {"command", AT(command)},
    {"cwd", AT(cwd)},         {"stdin", AT(input)},     {"packages", AT(packages)},
    {"meaning", AT(meaning)}, {"grant", AT(grant)},     {"target", AT(target)},
    {"request", AT(request)}, {"scope", AT(scope)},
};

const char *approval_status_name(enum approval_status status)
{
    return status_names[status];
}

cJSON *approval_json(struct arena *arena, const struct approval *approval)
{
    cJSON *object = json_object(arena);
    json_add_count(object, "version", APPROVALS_VERSION);
    json_add_string(object, "standing", status_names[approval->status]);
    for (const struct approval_field *field = fields; field < fields + COUNT_OF(fields); field++)
        json_add_string(object, field->name, *(const char *const *)((const char *)approval + field->offset));
    return object;
}

/* False if a part is missing. */
static bool from_json(const cJSON *object, struct approval *approval)
{
    for (const struct approval_field *field = fields; field < fields + COUNT_OF(fields); field++)
        *(const char **)((char *)approval + field->offset) = json_string(object, field->name, NULL);
    for (enum approval_status status = APPROVAL_PENDING; status <= APPROVAL_ALWAYS; status++)
        if (equals(json_string(object, "standing", ""), status_names[status]))
            approval->status = status;
    return approval->status && approval->id && approval->time && approval->code && approval->reason &&
           (approval->command ? approval->cwd : approval->program) && !approval->grant == !approval->target;
}

/* No part holds a newline, so different subjects have different keys. */
static const char *key_of(struct arena *arena, const struct approval *approval)
{
    if (approval->grant)
        return arena_printf(arena, "%s\n%s", approval->grant, approval->target);
    if (!approval->command)
        return approval->program;
    const char *key = arena_printf(arena, "%s\n%s\n%s", approval->command, approval->cwd,
                                   approval->input ? approval->input : "");
    key = approval->packages ? arena_printf(arena, "%s\n%s", key, approval->packages) : key;
    return approval->meaning ? arena_printf(arena, "%s\n\n%s", key, approval->meaning) : key;
}

static const char *path_of(struct arena *arena, const char *state, const struct approval *approval)
{
    return arena_printf(arena, "%s/%s/%016" PRIx64 ".json", state,
                        approval->grant ? GRANTS_FOLDER : APPROVALS_FOLDER,
                        stable_hash(key_of(arena, approval)));
}

/* A missing or damaged file approves nothing: it gives APPROVAL_NONE, and asking again replaces it. */
static bool load(struct arena *arena, const char *path, struct approval *approval, struct error *error)
{
    *approval = (struct approval){0};
    struct text text = {.arena = arena};
    if (!file_read(path, APPROVAL_MAX_BYTES, &text, error))
        return errno == ENOENT;
    cJSON *object;
    if (!state_parse(&text, path, APPROVALS_VERSION, &object, error))
        return false;
    if (!from_json(object, approval))
        *approval = (struct approval){0};
    return true;
}

bool approvals_exist(const char *state)
{
    ARENA_SCOPED(arena);
    return access(path_join(&arena, state, APPROVALS_FOLDER), F_OK) == 0;
}

bool approvals_find(struct arena *arena, const char *state, const struct approval *subject,
                    struct approval *found, struct error *error)
{
    if (!load(arena, path_of(arena, state, subject), found, error))
        return false;
    /* The hash only finds the file: an answer counts for the very same text alone. */
    if (found->status && !equals(key_of(arena, found), key_of(arena, subject)))
        *found = (struct approval){0};
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(((const struct approval *)left)->id, ((const struct approval *)right)->id);
}

static bool load_folder(struct arena *arena, const char *path, struct approvals *all, struct error *error)
{
    struct strings names = {0};
    if (!folder_list(arena, path, &names))
        return errno == ENOENT || fail_errno(error, "cannot read %s", path);
    VEC_EACH (name, &names) {
        struct approval approval = {0};
        if (ends_with(*name, ".json") && !load(arena, path_join(arena, path, *name), &approval, error))
            return false;
        if (approval.status)
            VEC_PUSH(arena, all, approval);
    }
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, compare_ids);
    return true;
}

bool approvals_of_grants(struct arena *arena, const char *state, struct approvals *grants,
                         struct error *error)
{
    return load_folder(arena, path_join(arena, state, GRANTS_FOLDER), grants, error);
}

bool approvals_all(struct arena *arena, const char *state, struct approvals *all, struct error *error)
{
    return load_folder(arena, path_join(arena, state, APPROVALS_FOLDER), all, error) &&
           approvals_of_grants(arena, state, all, error);
}

bool approvals_pending(struct arena *arena, const char *state, struct approvals *pending, struct error *error)
{
    struct approvals all = {0};
    if (!approvals_all(arena, state, &all, error) ||
        !approvals_all(arena, path_parent(arena, state), &all, error))
        return false;
    struct strings approved = {0};
    VEC_EACH (entry, &all)
        if (!entry->command && entry->status == APPROVAL_ALWAYS && !(entry->scope && audit_is_id(entry->id)))
            strings_add(arena, &approved, entry->program);
    VEC_EACH (entry, &all)
        if (entry->status == APPROVAL_PENDING &&
            !(entry->program && strings_contain(&approved, entry->program)))
            VEC_PUSH(arena, pending, *entry);
    return true;
}

int approvals_lock(const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    return state_open_locked(path_join(&arena, state, APPROVALS_FOLDER "/lock"), 0, error);
}

bool approvals_save(const char *state, const struct approval *approval, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *line = arena_printf(&arena, "%s\n", json_print(&arena, approval_json(&arena, approval)));
    if (strlen(line) > APPROVAL_MAX_BYTES)
        return fail(error, "it is over the limit of %d MiB", APPROVAL_MAX_BYTES >> 20);
    const char *path = path_of(&arena, state, approval);
    return folder_make(path_parent(&arena, path), error) && file_replace(path, line, strlen(line), error);
}

bool approvals_remove(const char *state, const struct approval *approval, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = path_of(&arena, state, approval);
    return unlink(path) == 0 || errno == ENOENT || fail_errno(error, "cannot remove %s", path);
}
