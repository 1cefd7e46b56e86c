#include "run/packages/seed.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "validators/packages/locks.h"

#include <string.h>
#include <unistd.h>

static const char *manifests_digest(const struct check_context *context, const struct run *run)
{
    struct text all = {.arena = context->arena};
    VEC_EACH (path, &run->verdict.package_refs.install.manifests) {
        const char *text = locks_file_text(context, *path);
        text_add(&all, text ? text : "");
    }
    return locks_digest(context->arena, text_string(&all));
}

/* A NULL `text` removes the file. */
static bool replace(struct arena *arena, struct recorder *recorder, const char *host, const char *text,
                    struct error *error)
{
    if (!recorder_touch(recorder, host, text ? TOUCH_REWRITE : TOUCH_NAME, error))
        return false;
    FD_SCOPED fd = text ? direct_open_file(host, O_WRONLY | O_CREAT | O_TRUNC)
                        : direct_open(AT_FDCWD, path_parent(arena, host), O_PATH | O_DIRECTORY, 0);
    return (fd >= 0 &&
            (text ? fd_write_all(fd, text, strlen(text)) : unlinkat(fd, path_name(host), 0) == 0)) ||
           fail_errno(error, "cannot write %s", host);
}

void seed_add_variables(struct arena *arena, const struct run *run, struct plan *plan)
{
    plan->assignments.capacity = 0; /* The verdict's list stays as it is. */
    for (const char *const *variable = run->reviews.hold; variable && *variable; variable++)
        strings_add(arena, &plan->assignments, *variable);
}

bool seed_write(struct arena *arena, const struct run *run, struct recorder *recorder, struct seeded *seeded,
                struct error *error)
{
    const struct seed *seed = run->reviews.seed;
    *seeded = (struct seeded){0};
    if (!seed || !(run->verdict.plan.grants & GRANT_WORKSPACE))
        return true;
    const struct check_context context = gate_context(arena, &run->session->gate);
    struct text now = {.arena = arena};
    struct resolved at;
    if (!check_resolve(&context, seed->path, LAST_LINK_FOLLOW, &at) ||
        region_writer(at.region) != WRITER_ANY ||
        (seed->before
             ? !locks_file_read(&context, seed->path, &now) || !equals(text_string(&now), seed->before)
             : at.mode != 0))
        return true;
    *seeded = (struct seeded){at.host, manifests_digest(&context, run)};
    if (replace(arena, recorder, at.host, seed->after, error))
        return true;
    (void)replace(arena, recorder, at.host, seed->before,
                  &(struct error){0}); /* A full disk leaves a part. */
    return false;
}

void seed_take_back(struct arena *arena, struct run *run, struct recorder *recorder,
                    const struct seeded *seeded)
{
    if (!seeded->host || !run->verdict.package_refs.install.names_packages)
        return;
    const struct check_context context = gate_context(arena, &run->session->gate);
    struct error error;
    if (equals(manifests_digest(&context, run), seeded->manifests) &&
        !replace(arena, recorder, seeded->host, run->reviews.seed->before, &error))
        strings_add(arena, &run->notes, arena_string(arena, error.text));
}
