/* The checks of readers.h that put their input into files. */
#undef NDEBUG
#include "base/file.h"
#include "base/path.h"
#include "exec/limits/memory.h"
#include "exec/limits/processes.h"
#include "exec/registries/mirrors.h"
#include "exec/remotes/internal.h"
#include "fuzz/example_gate.h"
#include "fuzz/readers.h"
#include "git/index.h"
#include "git/refs.h"
#include "store/approvals.h"
#include "store/audit.h"
#include "store/jobs.h"
#include "store/packages.h"
#include "store/queue_file.h"
#include "store/reverse_lines.h"
#include "store/reviews.h"

#include <assert.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Removed and made anew, since ext4 writes a file to disk as soon as it replaces another. */
static void put_bytes(const struct sample *sample, const char *name, const char *bytes, size_t length)
{
    const char *path = path_join(sample->arena, sample->folder, name);
    struct error error;
    unlink(path);
    assert(folder_make(path_parent(sample->arena, path), &error));
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert(fd >= 0 && fd_write_all(fd, bytes, length));
}

static void put(const struct sample *sample, const char *name, const char *text)
{
    put_bytes(sample, name, text, strlen(text));
}

static struct view view_of(const struct sample *sample)
{
    const char *git_dir = path_join(sample->arena, sample->folder, ".git");
    struct view view = {.workspace = sample->folder,
                        .home = sample->folder,
                        .state = "/nonexistent",
                        .git_dir = git_dir,
                        .git_common_dir = git_dir};
    /* No settings are taken from a writable place, so this keeps the machine's own out. */
    VEC_PUSH(sample->arena, &view.regions, (struct region){.path = "/etc", .place = PLACE_WRITE_GRANT});
    return view;
}

/* The file that the sandbox gets when the user's file `name` holds `text`, or "". */
static const char *supplied_for(const struct sample *sample, const char *name, const char *text)
{
    const struct view view = view_of(sample);
    struct net_policy policy = {0};
    const struct execution execution = {.config = &(struct config){0}, .view = &view};
    struct net_setup net_setup = {
        .arena = sample->arena, .execution = &execution, .policy = &policy, .proxy_url = ""};
    put(sample, name, text);
    net_setup.npmrc = mirrors_npmrc(&net_setup);
    net_setup.pip_conf = mirrors_pip_conf(&net_setup);
    mirrors_add(&net_setup);
    mirrors_add_maven(&net_setup);
    assert(unlink(path_join(sample->arena, sample->folder, name)) == 0);
    VEC_EACH (variable, &policy.variables)
        assert(!strpbrk(*variable, "\r\n"));
    return policy.files.count ? policy.files.items->contents : "";
}

/* The first line names a file. What is written anew from it reads back the same, so no value broke out. */
void check_mirrors(const struct sample *sample)
{
    static const char *const names[] = {
        ".npmrc",         ".yarnrc.yml", ".pip/pip.conf",  ".cargo/config.toml",
        ".config/go/env", ".gemrc",      ".bundle/config", ".m2/settings.xml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!equals(sample->first, names[i]))
            continue;
        const char *supplied = supplied_for(sample, names[i], sample->rest);
        assert(!*supplied || equals(supplied_for(sample, names[i], supplied), supplied));
    }
}

/* A host gets only lines of a login, and only if the file names it. With no helper set, none is run. */
void check_netrc(const struct sample *sample)
{
    const struct view view = view_of(sample);
    struct net_policy policy = {0};
    struct remote remote = {
        .arena = sample->arena, .view = &view, .policy = &policy, .forced.arena = sample->arena};
    const struct remote_url url = remote_url_parse(sample->arena, "https://a.invalid/");
    put(sample, ".netrc",
        arena_printf(sample->arena, "%s\nmachine b.invalid\nmachine b.invalid password OTHER\n",
                     sample->text));
    remote_http_add(&remote, &url, false);
    VEC_EACH (file, &policy.files) {
        assert(strcasestr(sample->text, url.host) &&
               (strstr(sample->text, "OTHER") || !strstr(file->contents, "OTHER")));
        const struct strings lines = strings_split(sample->arena, file->contents, "\r\n");
        VEC_EACH (line, &lines)
            assert(starts_with(*line, "username=") || starts_with(*line, "password="));
    }
}

static bool is_tracked(const struct sample *sample, const char *name)
{
    const struct view view = view_of(sample);
    return may_be_tracked(sample->arena, &view, path_join(sample->arena, sample->folder, name));
}

/* The folder of a tracked file is tracked, and an index that is cut short loses no file. */
void check_index(const struct sample *sample)
{
    put_bytes(sample, ".git/index", sample->text, sample->length);
    if (!is_tracked(sample, "src/b.c"))
        return;
    assert(is_tracked(sample, "src"));
    if (is_tracked(sample, "never listed"))
        return;
    put_bytes(sample, ".git/index", sample->text, sample->length / 2);
    assert(is_tracked(sample, "src/b.c"));
}

static const char *fingerprint_after(const struct sample *sample, const char *first_line)
{
    const struct view view = view_of(sample);
    put(sample, ".git/packed-refs", arena_printf(sample->arena, "%s\n%s", first_line, sample->text));
    return git_refs_fingerprint(sample->arena, &view);
}

/* Whatever else packed-refs and the stash's log hold, a branch that moves is seen, and a fetch is not. */
void check_refs(const struct sample *sample)
{
    put(sample, ".git/logs/refs/stash", sample->text);
    assert(!equals(fingerprint_after(sample, "1 refs/heads/a"), fingerprint_after(sample, "2 refs/heads/a")));
    assert(equals(fingerprint_after(sample, "1 refs/remotes/a"), fingerprint_after(sample, "# 2")));
}

static int in_memory(const char *bytes, size_t length)
{
    const int fd = memfd_create("sample", MFD_CLOEXEC);
    assert(fd >= 0 && pwrite(fd, bytes, length, 0) == (ssize_t)length);
    return fd;
}

/* Read backward, a file of more than one block gives exactly its lines. */
static void check_reverse_lines(const struct sample *sample)
{
    struct text file = {.arena = sample->arena};
    struct reverse_lines reader = {0};
    while (file.length <= sizeof reader.block)
        text_printf(&file, "%s%64s", sample->text, "");
    FD_SCOPED fd = in_memory(file.bytes, file.length);
    reader.fd = fd;
    for (off_t end = reader.position = (off_t)file.length; end > 0; end = reader.position) {
        struct text line = {.arena = sample->arena};
        assert(reverse_lines_read(&reader, &line) && line.length &&
               reader.position + (off_t)line.length == end);
        assert(memcmp(line.bytes, file.bytes + reader.position, line.length) == 0);
        assert(!memchr(line.bytes, '\n', line.length - 1));
        assert(!reader.position || file.bytes[reader.position - 1] == '\n');
    }
}

static void note_id(void *context, const cJSON *entry)
{
    text_printf(context, "%s ", json_string(entry, "id", ""));
}

/* However damaged the log, a new request is read back first, and then every entry that could be read before.
 */
void check_audit(const struct sample *sample)
{
    check_reverse_lines(sample);
    put_bytes(sample, "audit.jsonl", sample->text, sample->length);
    put(sample, "last-id", "");
    struct text before = {.arena = sample->arena}, after = {.arena = sample->arena};
    struct error error;
    if (!audit_recent(sample->folder, UINT64_MAX, note_id, &before, &error)) {
        assert(strstr(error.text, "newer safesh"));
        return;
    }
    const char *id = audit_begin(sample->arena, sample->folder, json_object(sample->arena), &error);
    assert(id && audit_recent(sample->folder, UINT64_MAX, note_id, &after, &error));
    const bool ids_ran_out = !audit_is_id(id); /* After 10^18 requests. */
    assert(ids_ran_out ||
           equals(text_string(&after), arena_printf(sample->arena, "%s %s", id, text_string(&before))));
}

/* An approval that is read at all is whole. */
static void check_approvals(const struct sample *sample)
{
    struct approvals all = {0};
    struct error error;
    put_bytes(sample, "approvals/a.json", sample->text, sample->length);
    assert(approvals_all(sample->arena, sample->folder, &all, &error) || strstr(error.text, "newer safesh"));
    VEC_EACH (approval, &all)
        assert(approval->status && approval->id && approval->reason &&
               (approval->command ? approval->cwd : approval->program));
}

/* The user's approval of a package counts, whatever the file held. */
static void check_packages(const struct sample *sample)
{
    struct error error;
    put_bytes(sample, "packages.json", sample->text, sample->length);
    if (packages_add(sample->folder, &(struct approved_package){"npm:a", "1", APPROVER_USER}, "1", &error))
        assert(packages_approver(packages_load(sample->arena, sample->folder, &error), "npm:a") ==
               APPROVER_USER);
    else
        assert(strstr(error.text, "newer safesh"));
}

/* The input is each of the state folder's JSON records in turn. With no supervisor, no job is running. */
void check_records(const struct sample *sample)
{
    check_approvals(sample);
    check_packages(sample);
    struct job job;
    struct error error;
    put_bytes(sample, "jobs/1.json", sample->text, sample->length);
    assert(!jobs_read(sample->arena, sample->folder, "1", &job, &error) || job.state != JOB_RUNNING);
    struct shared_review review = {0};
    FD_SCOPED claim = in_memory(sample->text, sample->length);
    assert(!reviews_read(sample->arena, claim, &review) || (review.question && review.answer));
}

/* Whatever the queue's file holds, no seat is taken unless a process holds its lock. */
void check_queue_file(const struct sample *sample)
{
    struct queue_file *queue_file = ARENA_NEW(sample->arena, struct queue_file);
    struct error error;
    put_bytes(sample, "queue.1", sample->text, sample->length);
    assert(queue_file_open(queue_file, sample->folder, &error) && queue_file_begin(queue_file) &&
           queue_file->file.used == 0);
    assert(queue_file_add(queue_file, (struct queue_entry){.state = QUEUE_ENTRY_RUNNING}) &&
           queue_file_commit(queue_file));
    queue_file_close(queue_file);
}

/* A process's name, then all its other files in /proc. No name shifts the figures that follow it. */
void check_proc(const struct sample *sample)
{
    static const char *const files[] = {"2/status", "2/io", "2/smaps", "2/smaps_rollup", "loadavg"};
    put(sample, "proc/2/stat",
        arena_printf(sample->arena, "2 (%.15s) S 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 7 0 9 0 0", sample->first));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        put(sample, path_join(sample->arena, "proc", files[i]), sample->rest);
    FD_SCOPED root = open(sample->folder, O_PATH | O_CLOEXEC);
    FD_SCOPED other = in_memory(sample->rest, strlen(sample->rest));
    struct process_scan scan = {.windows = (const int[WINDOW_COUNT]){root, other, other}};
    struct memory_meter meter = {0};
    assert(processes_take(&scan) && scan.processes.count == 1 && scan.tasks == 7);
    assert(scan.processes.items->parent == 1 && scan.processes.items->born == 9);
    (void)memory_meter_read(&meter, &scan, 1 << 20);
    arena_release(&meter.arena);
    arena_release(&scan.arena);
}

/* A `.git` file, then another repository's settings. That is never taken over unless it points back. */
void check_git_pointer(const struct sample *sample)
{
    put(sample, "tree/.git", sample->first);
    put(sample, "other/.git/HEAD", "ref: refs/heads/main\n");
    put(sample, "other/.git/config", sample->rest);
    struct config config = fuzz_session()->config;
    struct view view;
    struct error error;
    if (view_build(sample->arena, &config, path_join(sample->arena, sample->folder, "tree"), &view, &error))
        assert(!ends_with(view.git_dir, "/other/.git") || strstr(sample->rest, "worktree = "));
}
