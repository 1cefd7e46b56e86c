#include "run/packages/baseline.h"

#include "base/file.h"
#include "exec/host/decode.h"
#include "store/checked.h"
#include "store/state.h"
#include "validators/packages/baseline.h"

#include <string.h>
#include <unistd.h>

/* Under a lock, or the slower of two first calls could record what the faster one's command has added. */
static bool take(struct arena *arena, const struct session *session, const char *path, struct error *error)
{
    FD_SCOPED lock = state_open_locked(arena_printf(arena, "%s.lock", path), 0, error);
    if (lock < 0)
        return false;
    if (access(path, F_OK) == 0)
        return true;
    struct strings digests;
    const char *baseline = manifests_baseline(&(struct check_context){.arena = arena,
                                                                      .config = &session->config,
                                                                      .view = &session->view,
                                                                      .facts = &session->gate.facts},
                                              &digests);
    return checked_add(session->view.state, &digests, 0, error) &&
           file_replace(path, baseline, strlen(baseline), error);
}

bool baseline_keep(const struct session *session, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = manifests_baseline_path(&arena, &session->view);
    struct error cause;
    if (access(path, F_OK) != 0 && !take(&arena, session, path, &cause))
        return fail(error, "nothing ran, since the project's packages could not be recorded: %s", cause.text);
    decode_save(session->view.state);
    return true;
}
