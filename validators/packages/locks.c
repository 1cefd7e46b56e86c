#include "validators/packages/locks.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/table.h"
#include "data/package-managers.h"
#include "data/resolvers.h"
#include "validators/packages/manifest_files.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { LOCK_MAX_BYTES = 32 << 20 };

static const struct package_manager managers[] = DATA_PACKAGE_MANAGERS;
static const struct resolver resolvers[] = DATA_RESOLVERS;

static bool runs_any(const struct invocation *invocation, const char *subcommands)
{
    return invocation->subcommands.count && is_among(invocation->subcommands.items[0], subcommands);
}

bool locks_has_word(struct arena *arena, const struct strings *words, const char *pattern)
{
    VEC_EACH (word, words)
        if (matches_extended(pattern, *word, 0) ||
            matches_extended(pattern, arena_copy(arena, *word, strcspn(*word, "=")), 0))
            return true;
    return false;
}

static bool has_subcommands(struct arena *arena, const struct invocation *invocation, const char *pattern)
{
    enum { OPERANDS_TAKEN = 2 };
    const char *path = strings_join(arena, &invocation->subcommands, " ");
    const struct strings operands = invocation_operands(arena, invocation);
    for (size_t i = 0; !matches_extended(pattern, path, 0); i++) {
        if (i == operands.count || i == OPERANDS_TAKEN)
            return false;
        path = arena_printf(arena, "%s %s", path, operands.items[i]);
    }
    return true;
}

static const struct resolver *find_resolver(struct arena *arena, const struct package_refs *refs)
{
    const struct install_command *install = &refs->install;
    for (const struct resolver *row = resolvers; row < resolvers + COUNT_OF(resolvers); row++)
        if (matches_extended(row->programs, install->invocation.program, 0) &&
            (!row->subcommands || has_subcommands(arena, &install->invocation, row->subcommands)) &&
            (!row->with || locks_has_word(arena, &install->words, row->with)) &&
            (!row->manifest || install->project) && (install->names_packages ? !row->unnamed : !row->empty))
            return row->flags || row->command || row->locked ? row : NULL;
    return NULL;
}

void locks_assign(struct arena *arena, struct package_refs *refs)
{
    struct install_command *install = &refs->install;
    const struct invocation *invocation = &install->invocation;
    for (const struct package_manager *manager = managers;
         install->project && manager < managers + COUNT_OF(managers); manager++)
        if (matches_extended(manager->programs, invocation->program, 0) &&
            !runs_any(invocation, manager->ignoring)) {
            install->manager = manager;
            install->renews = runs_any(invocation, manager->renewing);
            if (manager->rooting && locks_has_word(arena, &install->words, manager->rooting))
                install->project = install->manifest_folder = install->cwd;
        }
    install->resolver = install->one_of_several ? NULL : find_resolver(arena, refs);
    install->renews |= install->resolver && install->resolver->renews;
}

bool locks_file_read(const struct check_context *context, const char *path, struct text *contents)
{
    struct resolved found;
    if (!check_resolve(context, path, LAST_LINK_FOLLOW, &found) || !S_ISREG(found.mode) ||
        !manifest_may_read(context, &found))
        return false;
    FD_SCOPED fd = direct_open_file(found.host, O_RDONLY);
    if (fd >= 0 && fd_read_all(fd, LOCK_MAX_BYTES, contents))
        return true;
    memory_check_errno();
    return false;
}

const char *locks_file_text(const struct check_context *context, const char *path)
{
    struct text contents = {.arena = context->arena};
    return locks_file_read(context, path, &contents)
               ? manifest_text(context->arena, text_string(&contents), contents.length)
               : NULL;
}

const char *locks_text(const struct check_context *context, const struct package_manager *manager,
                       const char *folder, const struct lock_format **format)
{
    const struct strings names = strings_split(context->arena, manager ? manager->files : "", " ");
    VEC_EACH (name, &names) {
        const char *text = locks_file_text(context, path_join(context->arena, folder, *name));
        *format = lock_format_named(*name);
        if (text)
            return text;
    }
    return NULL;
}

bool locks_parse(const struct check_context *context, const struct lock_format *format, const char *text,
                 struct lock *lock)
{
    *lock = (struct lock){.arena = context->arena};
    if (text && format->decoded)
        text = context->facts->decode(context->arena, NULL, &(struct strings){&text, .count = 1}).items[0];
    return text && lock_parse(context->arena, format, text, lock);
}

const char *locks_digest(struct arena *arena, const char *text)
{
    const struct key key = key_of_string(text);
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}
