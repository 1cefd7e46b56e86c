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
static void add_devices_in(struct survey *survey, const char *path)
{
    DIR *folder = folder_open(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *device = path_join(survey->arena, path, entry->d_name);
        if (S_ISCHR(mode_of(device)))
            regions_add(survey, device, PLACE_DEVICE);
    }
    closedir(folder);
}

static bool add_device(struct survey *survey, const char *path, const char *real)
{
    const mode_t mode = mode_of(real);
    if (equals(real, "/dev") || path_within(real, "/dev/pts") || path_within(real, "/dev/shm"))
        return fail(survey->error, "paths.devices: the sandbox has its own %s; name a device", path);
    if (S_ISDIR(mode) && path_within(real, "/dev"))
        add_devices_in(survey, real);
    else if (!S_ISCHR(mode) && !S_ISBLK(mode))
        return fail(survey->error, "paths.devices: %s is neither a device nor a folder in /dev", path);
    regions_add(survey, real, PLACE_DEVICE);
    return true;
}

static bool add_socket(struct survey *survey, const char *path, const char *real)
{
    if (!S_ISSOCK(mode_of(real)))
        return fail(survey->error, "paths.sockets: %s is not a socket", path);
    if (path_within(real, survey->state_folder))
        return fail(survey->error, "paths.sockets: %s lies in safesh's own state", path);
    if (!regions_writable(survey->view, real))
        regions_add(survey, real, PLACE_SOCKET);
    return true;
}

static bool add_each(struct survey *survey, const struct strings *paths,
                     bool (*add)(struct survey *, const char *path, const char *real))
{
    VEC_EACH (path, paths) {
        const char *real = survey_real(survey, *path);
        if (!real)
            continue;
        if (!add(survey, *path, real))
            return false;
        regions_alias(survey, *path, real);
    }
    return true;
}

bool devices_add(struct survey *survey)
{
    return add_each(survey, &survey->config->paths.devices, add_device) &&
           add_each(survey, &survey->config->paths.sockets, add_socket);
}
