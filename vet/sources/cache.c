#include "vet/sources/cache.h"

#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *folder_of(struct arena *arena, const struct config *config)
{
    return path_join(arena, config->state_folder, "facts");
}

/* An entry starts with this, so that a clash of hashes or an older format is a miss. */
static const char *heading_of(struct arena *arena, const struct http_request *request)
{
    return arena_printf(arena, "safesh facts 1\n%s\n%s\n", request->url, request->json ? request->json : "");
}

static const char *entry_path(struct arena *arena, const struct config *config, const char *heading)
{
    return arena_printf(arena, "%s/%016llx", folder_of(arena, config),
                        (unsigned long long)stable_hash(heading));
}

static bool is_fresh(const struct stat *status)
{
    const time_t age = time(NULL) - status->st_mtime;
    return age >= -1 && age < CACHE_LIFETIME; /* time() may lag a file's clock by a tick. */
}

bool cache_get(struct arena *arena, const struct config *config, struct http_call *call)
{
    const char *heading = heading_of(arena, &call->request);
    const size_t start = strlen(heading);
    struct text entry = {.arena = arena};
    struct stat status;
    FD_SCOPED fd = open(entry_path(arena, config, heading), O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0 || !is_fresh(&status) ||
        !fd_read_all(fd, start + HTTP_MAX_BYTES, &entry) || !starts_with(text_string(&entry), heading))
        return false;
    call->reply = (struct http_reply){
        .status = 200, .body = text_string(&entry) + start, .length = entry.length - start};
    return true;
}

void cache_put(const struct config *config, const struct http_call *call)
{
    ARENA_SCOPED(scratch);
    const char *heading = heading_of(&scratch, &call->request), *path = entry_path(&scratch, config, heading);
    struct text entry = {.arena = &scratch};
    struct error ignored;
    text_add(&entry, heading);
    text_add_bytes(&entry, call->reply.body, call->reply.length);
    if (!folder_make(folder_of(&scratch, config), &ignored) ||
        !file_replace(path, entry.bytes, entry.length, &ignored))
        unlink(path);
}

void cache_drop_expired(const struct config *config)
{
    ARENA_SCOPED(scratch);
    DIR *folder = opendir(folder_of(&scratch, config));
    if (!folder)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 &&
            !is_fresh(&status))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

/* The entry's body is the time at which the wait ends. */
void cache_hold_off(const struct config *config, const char *service, uint64_t seconds)
{
    ARENA_SCOPED(scratch);
    const char *until = arena_printf(&scratch, "%lld",
                                     (long long)time(NULL) +
                                         (long long)(seconds < CACHE_LIFETIME ? seconds : CACHE_LIFETIME));
    cache_put(config, &(struct http_call){{.url = service, .json = "wait"},
                                          {.body = until, .length = strlen(until)}});
}

bool cache_is_held_off(const struct config *config, const char *service)
{
    ARENA_SCOPED(scratch);
    struct http_call entry = {.request = {.url = service, .json = "wait"}};
    return cache_get(&scratch, config, &entry) && strtoll(entry.reply.body, NULL, 10) > time(NULL);
}

/* The file holds the time of the last turn. Without it, a whole second is always enough. */
void cache_pace(const struct config *config)
{
    ARENA_SCOPED(scratch);
    const char *folder = folder_of(&scratch, config);
    struct error ignored;
    FD_SCOPED fd = folder_make(folder, &ignored)
                       ? open(path_join(&scratch, folder, ".pace"), O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                       : -1;
    struct timespec last, now;
    const bool locked = fd >= 0 && flock(fd, LOCK_EX) == 0;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (locked && pread(fd, &last, sizeof last, 0) == sizeof last && last.tv_sec <= now.tv_sec) {
        last.tv_sec++;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &last, NULL);
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    if (!locked || !fd_write_all(fd, &now, sizeof now))
        sleep(1);
}
