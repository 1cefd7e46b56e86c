#include "store/jobs.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, RECORD_MAX_BYTES = 1 << 21, OUTPUT_MAX_BYTES = 2 * JOBS_OUTPUT_BYTES };

#define RECORD ".json"
#define LOCK ".lock"
#define OUTPUT ".out"
#define STOPPED ".stopped"
/* In the state folder: the newest job has pids of its own. */
#define APART "job-apart"

/* The job whose lock this process holds. To close any other fd of that file would release the lock. */
static const char *own_job;

static const char *file_of(struct arena *arena, const char *state, const char *id, const char *kind)
{
    return arena_printf(arena, "%s/jobs/%s%s", state, id, kind);
}

static int open_output(const char *path)
{
    return open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

/* A record lock, unlike flock, names its holder and does not pass to children. */
bool jobs_claim(struct arena *arena, const char *state, const char *id, struct job_output *output,
                struct error *error)
{
    if (!folder_make(path_join(arena, state, "jobs"), error))
        return false;
    const char *path = file_of(arena, state, id, LOCK);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || fcntl(lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0)
        return fail_errno(error, "cannot lock %s", path);
    own_job = id;
    /* Ids start again if the log and its counter are deleted. */
    unlink(file_of(arena, state, id, STOPPED));
    *output = (struct job_output){.path = file_of(arena, state, id, OUTPUT)};
    output->fd = open_output(output->path);
    return (output->fd >= 0 && ftruncate(output->fd, 0) == 0) ||
           fail_errno(error, "cannot make %s", output->path);
}

bool jobs_write(const char *state, const char *id, const cJSON *record, struct error *error)
{
    ARENA_SCOPED(arena);
    cJSON *file = json_object(&arena);
    json_add_count(file, "version", FORMAT_VERSION);
    cJSON_AddItemToObject(file, "job", cJSON_Duplicate(record, true));
    const char *line = json_print(&arena, file);
    return file_replace(file_of(&arena, state, id, RECORD), line, strlen(line), error);
}

/* The file is replaced whole, so a reader sees no gap. One byte more is kept, to show that there was more. */
static bool drop_old_output(struct job_output *output)
{
    ARENA_SCOPED(arena);
    const size_t kept = JOBS_OUTPUT_BYTES + 1;
    char *newest = arena_alloc(&arena, kept, 1);
    struct error error;
    if (pread(output->fd, newest, kept, (off_t)(output->length - kept)) != (ssize_t)kept ||
        !file_replace(output->path, newest, kept, &error))
        return false;
    fd_close(&output->fd);
    output->fd = open_output(output->path);
    output->length = kept;
    return output->fd >= 0;
}

bool jobs_add_output(struct job_output *output, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        if (output->length == OUTPUT_MAX_BYTES && !drop_old_output(output))
            return false;
        const ssize_t wrote =
            write(output->fd, bytes + done, MIN(length - done, OUTPUT_MAX_BYTES - output->length));
        if (wrote <= 0)
            return false;
        done += (size_t)wrote;
        output->length += (size_t)wrote;
    }
    return true;
}

/* Whether a supervisor lives. Its pid is 0 if it is in a pid namespace that cannot be seen from here. */
static bool is_supervised(const char *state, const char *id, pid_t *pid)
{
    ARENA_SCOPED(arena);
    FD_SCOPED fd = open(file_of(&arena, state, id, LOCK), O_RDONLY | O_CLOEXEC);
    struct flock lock = {.l_type = F_WRLCK};
    const bool held = fd >= 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    *pid = lock.l_pid;
    return held;
}

/* A pid that holds the lock both before and after it is opened was not reused in between. */
int jobs_open_supervisor(const char *state, const char *id)
{
    pid_t before, after;
    if (is_supervised(state, id, &before)) {
        int process = (int)syscall(SYS_pidfd_open, before, 0);
        if (process < 0 || (is_supervised(state, id, &after) && after == before))
            return process;
        fd_close(&process);
    }
    errno = ESRCH;
    return -1;
}

static cJSON *read_record(struct arena *arena, const char *path, struct error *error)
{
    struct text text = {.arena = arena};
    if (!file_read(path, RECORD_MAX_BYTES, &text, error))
        return NULL;
    const cJSON *file = json_parse_object(arena, text_string(&text), text.length, error);
    cJSON *record = json_member(file, "job");
    if (json_count_of(file, "version") == FORMAT_VERSION && cJSON_IsObject(record))
        return record;
    error_set(error, false, "%s is damaged, or from another version of safesh", path);
    errno = EINVAL;
    return NULL;
}

bool jobs_read(struct arena *arena, const char *state, const char *id, struct job *job, struct error *error)
{
    static const char *const names[] = {
        [JOB_LOST] = "lost", [JOB_RUNNING] = "running", [JOB_ENDED] = "ended", [JOB_STOPPED] = "stopped"};
    const char *path = file_of(arena, state, id, RECORD);
    /* A supervisor takes its lock, writes the record, adds the end, and exits. Checking the record, then the
     * lock, then reading it, never takes a live or an ended job for a lost one.
     */
    if (access(path, F_OK) != 0)
        return fail_errno(error, "cannot read %s", path);
    const bool supervised = is_supervised(state, id, &(pid_t){0});
    *job = (struct job){id, supervised ? JOB_RUNNING : JOB_LOST, read_record(arena, path, error)};
    if (!job->record)
        return false;
    if (json_member(job->record, "exit"))
        job->state = access(file_of(arena, state, id, STOPPED), F_OK) == 0 ? JOB_STOPPED : JOB_ENDED;
    json_add_string(job->record, "state", names[job->state]);
    return true;
}

/* The names in the jobs' folder, by id. False, with errno, if it is there but cannot be read. */
static bool list_files(struct arena *arena, const char *state, struct strings *names)
{
    struct dirent **entries;
    const int count = scandir(path_join(arena, state, "jobs"), &entries, NULL, versionsort);
    if (count < 0)
        return errno == ENOENT;
    arena_defer(arena, free, entries);
    for (int i = 0; i < count; i++) {
        arena_defer(arena, free, entries[i]);
        if (entries[i]->d_name[0] != '.')
            strings_add(arena, names, entries[i]->d_name);
    }
    return true;
}

static const char *id_of(struct arena *arena, const char *name)
{
    return arena_copy(arena, name, strcspn(name, "."));
}

bool jobs_list(struct arena *arena, const char *state, struct jobs *jobs, struct error *error)
{
    struct strings names = {0};
    if (!list_files(arena, state, &names))
        return fail_errno(error, "cannot read %s/jobs", state);
    VEC_EACH (name, &names) {
        struct job job;
        struct error unread; /* One damaged record must not hide the others. `show` names it. */
        if (ends_with(*name, RECORD) && jobs_read(arena, state, id_of(arena, *name), &job, &unread))
            VEC_PUSH(arena, jobs, job);
    }
    return true;
}

bool jobs_check_pids(const char *state, bool shares_pids, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *apart = path_join(&arena, state, APART);
    if (shares_pids && access(apart, F_OK) != 0)
        return true;
    struct strings names = {0};
    if (!list_files(&arena, state, &names))
        return fail_errno(error, "cannot read %s/jobs", state);
    VEC_EACH (name, &names) {
        const char *id = id_of(&arena, *name);
        if (ends_with(*name, LOCK) && !(own_job && equals(id, own_job)) &&
            is_supervised(state, id, &(pid_t){0}))
            return fail(
                error,
                "this command would not see the processes of job %s, and might start its server a second "
                "time: %s cannot share the workspace's pids. Wait for the job, or stop it where it was "
                "started",
                id, shares_pids ? "the job's caller" : "this caller");
    }
    if (shares_pids)
        unlink(apart);
    return shares_pids || !own_job || file_replace(apart, "", 0, error);
}

bool jobs_read_output(const char *state, const char *id, struct text *output, bool *cut, struct error *error)
{
    ARENA_SCOPED(arena);
    struct text all = {.arena = &arena};
    if (!file_read(file_of(&arena, state, id, OUTPUT), OUTPUT_MAX_BYTES, &all, error))
        return false;
    const size_t length = MIN(all.length, JOBS_OUTPUT_BYTES);
    *cut = length < all.length;
    text_add_bytes(output, text_string(&all) + all.length - length, length);
    return true;
}

bool jobs_mark_stopped(const char *state, const char *id, struct error *error)
{
    ARENA_SCOPED(arena);
    return file_replace(file_of(&arena, state, id, STOPPED), "", 0, error);
}

static bool is_older(const char *path, uint64_t seconds)
{
    struct stat status;
    return stat(path, &status) != 0 || clock_has_passed(status.st_mtime, seconds);
}

uint64_t jobs_expire(const char *state, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    struct strings names = {0};
    uint64_t removed = 0;
    if (!list_files(&arena, state, &names))
        return 0;
    VEC_EACH (name, &names) {
        const char *id = id_of(&arena, *name), *path = file_of(&arena, state, *name, "");
        if (is_older(path, seconds) && is_older(file_of(&arena, state, id, RECORD), seconds) &&
            is_older(file_of(&arena, state, id, OUTPUT), seconds) && !is_supervised(state, id, &(pid_t){0}))
            removed += unlink(path) == 0 && ends_with(*name, RECORD);
    }
    return removed;
}
