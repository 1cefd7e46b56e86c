#include "store/steps.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "store/audit.h"
#include "store/state.h"

#include <string.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 1, RECORD_MAX_BYTES = 64 << 20 };

static const char *file_of(struct arena *arena, const char *state, const char *id)
{
    return arena_printf(arena, "%s/" STEPS_FOLDER "/%s.json", state, id);
}

bool steps_store(const char *state, const char *id, cJSON *record, struct error *error)
{
    ARENA_SCOPED(arena);
    json_add_count(record, "version", FORMAT_VERSION);
    const char *line = json_print(&arena, record);
    return folder_make(path_join(&arena, state, STEPS_FOLDER), error) &&
           file_replace(file_of(&arena, state, id), line, strlen(line), error);
}

/* Steps hold values that were read when they were made, such as a glob's matches, so they expire. */
static bool is_fresh(const char *path, const char *id, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "request %s of this workspace has no steps; send the command again", id);
    return !clock_has_passed(status.st_mtime, SECONDS_PER_DAY) ||
           fail(error, "the steps of request %s expired after a day; send the command again", id);
}

cJSON *steps_load(struct arena *arena, const char *state, const char *id, struct error *error)
{
    if (!audit_is_id(id)) {
        error_set(error, false, "`%.60s` is no id; use the one that the refusal gave", id);
        return NULL;
    }
    const char *path = file_of(arena, state, id);
    struct text stored = {.arena = arena};
    cJSON *record = NULL;
    if (is_fresh(path, id, error) && file_read(path, RECORD_MAX_BYTES, &stored, error) &&
        state_parse(&stored, path, FORMAT_VERSION, &record, error) && !record)
        error_set(error, false, "the steps of request %s are damaged; send the command again", id);
    return record;
}
