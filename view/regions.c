#include "view/regions.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

const char *view_host_path(struct arena *arena, const struct view *view, const char *path)
{
    const struct region *region = view_region(view, path);
    return region->place == PLACE_SCRATCH ? path_join(arena, region->host, path_below(path, region->path))
                                          : path;
}

enum file_writer region_writer(const struct region *region)
{
    const enum place place = region->place;
    if (place == PLACE_SCRATCH || place == PLACE_WRITE_GRANT || place == PLACE_WORKSPACE)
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

static const char *tidy(struct arena *arena, const char *path)
{
    if (path[0] != '/')
        return NULL;
    struct text text = {.arena = arena};
    const struct strings names = strings_split(arena, path, "/");
    VEC_EACH (name, &names) {
        if (equals(*name, ".."))
            return NULL;
        if (equals(*name, "."))
            continue;
        text_add_char(&text, '/');
        text_add(&text, *name);
    }
    return text.length ? text_string(&text) : "/";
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
    return region->place != PLACE_SCRATCH && region_writer(region) != WRITER_NONE;
}
