#include "store/state.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

int state_open_locked(const char *path, int more_flags, struct error *error)
{
    const int flags = O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | more_flags;
    int fd = open(path, flags, 0600);
    if (fd < 0 && errno == ENOENT) {
        ARENA_SCOPED(arena);
        if (!folder_make(path_parent(&arena, path), error))
            return -1;
        fd = open(path, flags, 0600);
    }
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0) {
        error_set(error, true, "cannot open %s", path);
        fd_close(&fd);
    }
    return fd;
}

bool state_parse(const struct text *stored, const char *path, uint64_t newest, cJSON **object,
                 struct error *error)
{
    struct error damage;
    cJSON *parsed = json_parse_object(stored->arena, text_string(stored), stored->length, &damage);
    uint64_t version;
    *object = json_count(json_member(parsed, "version"), &version) ? parsed : NULL;
    return !*object || version <= newest ||
           fail(error, "%s was written by a newer safesh (format %" PRIu64 ")", path, version);
}
