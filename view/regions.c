#include "view/regions.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/utf8.h"
#include "data/system.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEXT_MAX_BYTES = 4 << 20 };

const struct region *view_region(const struct view *view, const char *path)
{
    static const struct region outside = {.path = "/", .host = "/", .place = PLACE_OUTSIDE};
    const size_t whole = strlen(path);
    for (size_t i = view->regions.count; i-- > 0;) {
        const struct region *region = &view->regions.items[i];
        /* Many regions start alike, so the length rules them out sooner than the text. */
        const size_t length = strlen(region->path);
        const bool may_fit = length == 1 || length == whole || (length < whole && path[length] == '/');
        if (may_fit && path_within(path, region->path))
            return region;
    }
    return &outside;
}

bool region_is_private(const struct region *region)
{
    return region->place == PLACE_SCRATCH || region->place == PLACE_CACHE;
}

const char *view_host_path(struct arena *arena, const struct view *view, const char *path)
{
    const struct region *region = view_region(view, path);
    return region_is_private(region) ? path_join(arena, region->host, path_below(path, region->path)) : path;
}

enum file_writer region_writer(const struct region *region)
{
    const enum place place = region->place;
    if (region_is_private(region) || place == PLACE_WRITE_GRANT || place == PLACE_WORKSPACE)
        return WRITER_ANY;
    return place == PLACE_GIT || place == PLACE_PROTECTED ? WRITER_GIT : WRITER_NONE;
}

const char *host_real(const struct view_builder *builder, const char *path)
{
    char real[PATH_MAX];
    return file_real_path(path, real) ? arena_string(builder->arena, real) : NULL;
}

const char *host_real_or_missing(const struct view_builder *builder, const char *path)
{
    /* realpath makes a system call for each name, so it runs once, on the part that exists. */
    const char *real = access(path, F_OK) == 0 ? host_real(builder, path) : NULL;
    if (real || equals(path, "/"))
        return real ? real : path;
    const char *parent = host_real_or_missing(builder, path_parent(builder->arena, path));
    const char *name = path_name(path);
    if (equals(name, ".."))
        return path_parent(builder->arena, parent);
    return equals(name, ".") ? parent : path_join(builder->arena, parent, name);
}

/* NULL for a relative path, and for one with `..`, whose meaning depends on symlinks. */
static const char *tidy(struct arena *arena, const char *path)
{
    if (path_is_tidy(path))
        return arena_string(arena, path);
    return *path == '/' && !strstr(path, "/../") && !ends_with(path, "/..") ? path_tidy(arena, path) : NULL;
}

const char *host_spelling(const struct view_builder *builder, const char *path)
{
    const char *spelling = tidy(builder->arena, path);
    if (!spelling || equals(builder->config->home, builder->view->home))
        return spelling;
    const char *home = tidy(builder->arena, builder->config->home);
    const char *rest = home ? path_below(spelling, home) : NULL;
    return rest ? path_join(builder->arena, builder->view->home, rest) : spelling;
}

/* The table is kept shortest path first, which puts a folder before anything within it. */
void regions_put(struct view_builder *builder, struct region region)
{
    struct view *view = builder->view;
    VEC_EACH (old, &view->regions) {
        if (equals(old->path, region.path)) {
            *old = region;
            return;
        }
    }
    VEC_PUSH(builder->arena, &view->regions, region);
    struct region *slot = &view->regions.items[view->regions.count - 1];
    for (; slot > view->regions.items && strlen(slot[-1].path) > strlen(region.path); slot--)
        *slot = slot[-1];
    *slot = region;
}

void regions_add(struct view_builder *builder, const char *path, enum place place)
{
    regions_put(builder, (struct region){.path = path, .host = path, .place = place});
}

static bool holds_region(const struct view *view, const char *folder)
{
    VEC_EACH (region, &view->regions)
        if (path_within(region->path, folder))
            return true;
    return false;
}

static void add_link(struct view_builder *builder, const char *path, const char *real)
{
    if (!path || equals(path, real) || holds_region(builder->view, path))
        return;
    const enum place target = view_region(builder->view, real)->place;
    const bool names_device = path_within(path, "/dev") && (target == PLACE_DEVICE || target == PLACE_SOCKET);
    /* Where the host's own folder is shown, so is its symlink. */
    const struct region *around = view_region(builder->view, path);
    if (!around->link && (around->place == PLACE_OUTSIDE || around->place == PLACE_SCRATCH || names_device))
        regions_put(builder, (struct region){.path = path, .host = path, .link = real});
}

void regions_alias(struct view_builder *builder, const char *spelling, const char *real)
{
    if (equals(spelling, real))
        return;
    const bool is_home = equals(real, builder->view->home);
    add_link(builder, is_home ? tidy(builder->arena, spelling) : host_spelling(builder, spelling), real);
}

void regions_hide(struct view_builder *builder, const char *path)
{
    struct stat status;
    if (!regions_read_only(builder->view, path) || lstat(path, &status) != 0)
        return;
    /* A mount would follow a symlink, which may dangle in the sandbox. An empty file is not worth one. */
    if (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size > 0))
        regions_add(builder, path, PLACE_OUTSIDE);
}

void regions_merge(struct view_builder *builder)
{
    struct view *view = builder->view;
    const size_t count = view->regions.count;
    view->regions.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct region region = view->regions.items[i];
        const bool shown = regions_read_only(view, region.path);
        if (!shown || (region.place != PLACE_SYSTEM && !region.link))
            view->regions.items[view->regions.count++] = region;
    }
    memset(view->regions.items + view->regions.count, 0,
           (count - view->regions.count) * sizeof(struct region));
}

bool regions_read_only(const struct view *view, const char *path)
{
    const struct region *region = view_region(view, path);
    return !region->link && (region->place == PLACE_SYSTEM || region->place == PLACE_READ_GRANT);
}

bool regions_writable(const struct view *view, const char *path)
{
    const struct region *region = view_region(view, path);
    return !region_is_private(region) && region_writer(region) != WRITER_NONE;
}

bool regions_may_show(const struct view_builder *builder, const char *real)
{
    static const char *const personal[] = DATA_PERSONAL_FOLDERS;
    const struct view *view = builder->view;
    if (path_within(view->home, real) || regions_writable(view, real) ||
        view_region(view, real)->place == PLACE_KERNEL || equals(real, "/run") ||
        path_within(real, builder->state_folder))
        return false;
    const char *in_home = path_below(real, view->home);
    for (size_t i = 0; in_home && i < COUNT_OF(personal); i++)
        if (equals(in_home, personal[i]))
            return false;
    VEC_EACH (region, &view->regions)
        if (region->place == PLACE_SCRATCH && path_within(region->path, real))
            return false;
    return true;
}

const char *regions_show(struct view_builder *builder, const char *path)
{
    /* Project code could turn a folder of its own into a link to anywhere. */
    const char *spelling = host_spelling(builder, path);
    if (!spelling || regions_writable(builder->view, spelling) || access(path, F_OK) != 0)
        return NULL;
    const char *real = host_real(builder, path);
    if (!real || !regions_may_show(builder, real) ||
        (!equals(real, spelling) && view_writer(builder->view, path) != WRITER_NONE))
        return NULL;
    if (!regions_read_only(builder->view, real))
        regions_add(builder, real, PLACE_SYSTEM);
    regions_alias(builder, path, real);
    return real;
}

const char *host_place(const struct view_builder *builder, const char *place)
{
    if (place[0] != '$')
        return path_expand_home(builder->arena, builder->view->home, place);
    const char *rest = strchrnul(place, '/');
    const char *value = getenv(arena_copy(builder->arena, place + 1, (size_t)(rest - place - 1)));
    return value && *value ? host_spelling(builder, arena_printf(builder->arena, "%s%s", value, rest)) : NULL;
}

const char *host_first_place(const struct view_builder *builder, const char *const *places)
{
    const char *path = NULL;
    while (!path && *places)
        path = host_place(builder, *places++);
    return path;
}

void builder_set(struct view_builder *builder, const char *name, const char *value)
{
    const char *setting = arena_printf(builder->arena, "%s=%s", name, value);
    VEC_EACH (old, &builder->view->toolchain_env)
        if (strncmp(*old, setting, strlen(name) + 1) == 0)
            return;
    strings_add(builder->arena, &builder->view->toolchain_env, setting);
}

void builder_add_file(struct view_builder *builder, const char *path, const char *contents)
{
    VEC_EACH (old, &builder->view->files)
        if (equals(old->path, path))
            return;
    VEC_PUSH(builder->arena, &builder->view->files, (struct view_file){path, contents});
}

const char *host_text(const struct view_builder *builder, const char *path)
{
    FD_SCOPED fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    struct text text = {.arena = builder->arena};
    struct stat status;
    const bool is_file = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    return is_file && fd_read_all(fd, TEXT_MAX_BYTES, &text) ? utf8_skip_bom(text_string(&text)) : "";
}
