#include "view/caches.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "data/caches.h"
#include "view/toolchains.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_END_BYTES = 4096 };

/* data/caches.yaml says what the fields mean. */
static const struct cache {
    const char *const *from, *home, *variable, *file, *key, *marker, *record, *record_key, *virtualenvs_for;
} caches[] = DATA_CACHES;

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* pnpm keeps a further store on each disk, and notes it near the end of a long file. Project code can write
 * that file, so the folder counts only if it has the layout of a store. */
static const char *recorded_place(const struct view_builder *builder, const struct cache *cache)
{
    struct arena *arena = builder->arena;
    FD_SCOPED fd = direct_open_file(path_join(arena, builder->view->workspace, cache->record), O_RDONLY);
    const off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END), length = MIN(size, RECORD_END_BYTES);
    char end[RECORD_END_BYTES + 1] = "";
    const char *key = length > 0 && fd_read_at(fd, end, (size_t)length, size - length)
                          ? strstr(end, cache->record_key)
                          : NULL;
    if (!key)
        return NULL;
    const char *value = key + strlen(cache->record_key);
    value += strspn(value, "\"': ");
    const char *path = host_spelling(builder, arena_copy(arena, value, strcspn(value, "\"'\r\n")));
    return path && *path_name(path) == 'v' && is_folder(path_join(arena, path, "files")) ? path : NULL;
}

static void point_tool(struct view_builder *builder, const struct cache *cache, const char *path)
{
    if (cache->variable)
        builder_set(builder, cache->variable, path);
    if (cache->file && !strchr(path, '\n'))
        builder_add_file(builder, path_join(builder->arena, VIEW_PRIVATE_HOME, cache->file),
                         arena_printf(builder->arena, "%s=%s\n", cache->key, path));
}

static bool project_has(const struct view_builder *builder, const char *name)
{
    return access(path_join(builder->arena, builder->view->workspace, name), F_OK) == 0;
}

/* The tool would take one without its interpreter for broken, and make another with some other Python. */
static void show_base_interpreters(struct view_builder *builder, const char *folder)
{
    const struct strings links = folder_matches(builder->arena, folder, "*/bin/python");
    VEC_EACH (link, &links)
        toolchains_show_python(builder, *link);
}

static void add_cache(struct view_builder *builder, const struct cache *cache)
{
    struct view *view = builder->view;
    if (cache->virtualenvs_for && !project_has(builder, cache->virtualenvs_for))
        return;
    const char *path = host_first_place(builder, cache->from);
    const char *recorded = cache->record ? recorded_place(builder, cache) : NULL;
    if (recorded && !path_within(recorded, path))
        path = recorded;
    if (!is_folder(path) && !(cache->marker && project_has(builder, cache->marker)))
        return;
    const char *real = host_real_or_missing(builder, path);
    /* One in a writable place is there to be written. One that programs on PATH run from stays read-only. */
    const struct region *around = view_region(view, real);
    if (regions_writable(view, real) || (around->place == PLACE_SYSTEM && equals(around->path, real))) {
        point_tool(builder, cache, real);
        return;
    }
    if (!regions_may_show(builder, real) || (!equals(path, real) && view_writer(view, path) != WRITER_NONE))
        return;
    const char *inside = cache->home ? path_join(builder->arena, VIEW_PRIVATE_HOME, cache->home) : real;
    regions_put(builder, (struct region){.path = inside, .host = real, .place = PLACE_CACHE});
    if (!cache->home)
        regions_alias(builder, path, real);
    if (cache->virtualenvs_for)
        show_base_interpreters(builder, real);
    point_tool(builder, cache, path);
}

void caches_add(struct view_builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        add_cache(builder, &caches[i]);
}
