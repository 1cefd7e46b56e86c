#include "validators/packages/locks.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "validators/packages/lock_read.h"
#include "validators/packages/manifest_files.h"

#include <fcntl.h>
#include <sys/stat.h>

enum { LOCK_MAX_BYTES = 32 << 20 };

static const struct locker lockers[] = {
    {"npm", "npm-shrinkwrap.json package-lock.json yarn.lock", "", "update audit", "npm install", "@"},
    {"pnpm", "pnpm-lock.yaml", "", "update", "pnpm add", "@"},
    {"yarn yarnpkg", "yarn.lock", "", "up upgrade", "yarn add", "@"},
    {"bun", "bun.lock", "", "update", "bun add", "@"},
    {"cargo", "Cargo.lock", "install", "update generate-lockfile", "cargo add", "@="},
    {"uv", "uv.lock", "pip tool", "", "uv add", "=="},
    {"poetry", "poetry.lock", "", "update", NULL, NULL},
    {"pdm", "pdm.lock", "", "update", NULL, NULL},
    {"pipenv", "Pipfile.lock", "", "update upgrade lock", NULL, NULL},
    {"bundle bundler", "Gemfile.lock gems.locked", "", "update", NULL, NULL},
};

static bool runs_any(const struct invocation *invocation, const char *subcommands)
{
    return invocation->subcommands.count && is_among(invocation->subcommands.items[0], subcommands);
}

void locks_assign(const struct invocation *invocation, struct wanted *wanted)
{
    for (const struct locker *locker = lockers; locker < lockers + COUNT_OF(lockers); locker++)
        if (is_among(invocation->program, locker->programs) && !runs_any(invocation, locker->ignoring)) {
            wanted->locker = locker;
            wanted->renews_lock = runs_any(invocation, locker->renewing);
        }
}

static const char *read_lock(struct arena *arena, const struct inquiry *inquiry, const char *path)
{
    struct resolved found;
    if (!inquiry_resolve(inquiry, path, LAST_LINK_FOLLOW, &found) || !S_ISREG(found.mode) ||
        !manifest_may_read(inquiry, &found))
        return NULL;
    struct text contents = {.arena = arena};
    FD_SCOPED fd = open(found.host, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && fd_read_all(fd, LOCK_MAX_BYTES, &contents))
        return manifest_text(arena, text_string(&contents), contents.length);
    memory_check_errno();
    return NULL;
}

struct strings locks_held(const struct inquiry *inquiry, const struct wanted *wanted)
{
    ARENA_SCOPED(scratch);
    for (const struct lock_format *format = lock_formats; wanted->locker && format->name; format++) {
        if (!is_among(format->name, wanted->locker->files))
            continue;
        const char *text = read_lock(&scratch, inquiry, path_join(&scratch, wanted->project, format->name));
        if (text)
            return lock_versions(inquiry->arena, format, text, &wanted->package);
    }
    return (struct strings){0};
}
