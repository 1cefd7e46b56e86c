#include "view/devices.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <sys/stat.h>

static mode_t mode_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode : 0;
}

/* Each is shown by itself, so that no command can change the host's folder. */
static void add_devices_in(struct view_builder *builder, const char *path)
{
    DIR *folder = folder_open(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *device = path_join(builder->arena, path, entry->d_name);
        if (S_ISCHR(mode_of(device)))
            regions_add(builder, device, PLACE_DEVICE);
    }
    closedir(folder);
}

static bool add_device(struct view_builder *builder, const char *path, const char *real)
{
    const mode_t mode = mode_of(real);
    if (equals(real, "/dev") || path_within(real, "/dev/pts") || path_within(real, "/dev/shm"))
        return fail(builder->error, "paths.devices: the sandbox has its own %s; name a device", path);
    if (S_ISDIR(mode) && path_within(real, "/dev"))
        add_devices_in(builder, real);
    else if (!S_ISCHR(mode) && !S_ISBLK(mode))
        return fail(builder->error, "paths.devices: %s is neither a device nor a folder in /dev", path);
    regions_add(builder, real, PLACE_DEVICE);
    return true;
}

static bool add_socket(struct view_builder *builder, const char *path, const char *real)
{
    if (!S_ISSOCK(mode_of(real)))
        return fail(builder->error, "paths.sockets: %s is not a socket", path);
    if (path_within(real, builder->state_folder))
        return fail(builder->error, "paths.sockets: %s lies in safesh's own state", path);
    if (!regions_writable(builder->view, real))
        regions_add(builder, real, PLACE_SOCKET);
    return true;
}

static bool add_each(struct view_builder *builder, const struct strings *paths,
                     bool (*add)(struct view_builder *, const char *path, const char *real))
{
    VEC_EACH (path, paths) {
        const char *real = host_real(builder, *path);
        if (!real)
            continue;
        if (!add(builder, *path, real))
            return false;
        regions_alias(builder, *path, real);
    }
    return true;
}

bool devices_add(struct view_builder *builder)
{
    return add_each(builder, &builder->config->paths.devices, add_device) &&
           add_each(builder, &builder->config->paths.sockets, add_socket);
}
