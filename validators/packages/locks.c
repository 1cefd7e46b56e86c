#include "validators/packages/locks.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "data/package-managers.h"
#include "validators/packages/lock_read.h"
#include "validators/packages/manifest_files.h"

#include <fcntl.h>
#include <sys/stat.h>

enum { LOCK_MAX_BYTES = 32 << 20 };

static const struct package_manager managers[] = DATA_PACKAGE_MANAGERS;

static bool runs_any(const struct invocation *invocation, const char *subcommands)
{
    return invocation->subcommands.count && is_among(invocation->subcommands.items[0], subcommands);
}

void locks_assign(const struct invocation *invocation, struct package_ref *ref)
{
    for (const struct package_manager *package_manager = managers;
         package_manager < managers + COUNT_OF(managers); package_manager++)
        if (is_among(invocation->program, package_manager->programs) &&
            !runs_any(invocation, package_manager->ignoring)) {
            ref->package_manager = package_manager;
            ref->renews_lock = runs_any(invocation, package_manager->renewing);
        }
}

static const char *read_lock(struct arena *arena, const struct check_context *context, const char *path)
{
    struct resolved found;
    if (!check_resolve(context, path, LAST_LINK_FOLLOW, &found) || !S_ISREG(found.mode) ||
        !manifest_may_read(context, &found))
        return NULL;
    struct text contents = {.arena = arena};
    FD_SCOPED fd = open(found.host, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && fd_read_all(fd, LOCK_MAX_BYTES, &contents))
        return manifest_text(arena, text_string(&contents), contents.length);
    memory_check_errno();
    return NULL;
}

struct strings locks_held(const struct check_context *context, const struct package_ref *ref)
{
    ARENA_SCOPED(scratch);
    for (const struct lock_format *format = lock_formats; ref->package_manager && format->name; format++) {
        if (!is_among(format->name, ref->package_manager->files))
            continue;
        const char *text = read_lock(&scratch, context, path_join(&scratch, ref->project, format->name));
        if (text && format->decoded)
            text = context->facts->decode(&scratch, NULL, &(struct strings){&text, .count = 1}).items[0];
        if (text)
            return lock_versions(context->arena, format, text, &ref->package);
    }
    return (struct strings){0};
}
