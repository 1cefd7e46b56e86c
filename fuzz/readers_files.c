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
#include "store/approvals.h"
#include "store/audit.h"
#include "store/jobs.h"
#include "store/packages.h"
#include "store/queue_file.h"
#include "store/reverse_lines.h"
#include "store/reviews.h"
#include "view/state_folder.h"

#include <assert.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Removed and made anew, since ext4 writes a file to disk as soon as it replaces another. */
static void put_bytes(const struct fuzz_input *input, const char *name, const char *bytes, size_t length)
{
    const char *path = path_join(input->arena, input->folder, name);
    struct error error;
    unlink(path);
    assert(folder_make(path_parent(input->arena, path), &error));
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert(fd >= 0 && fd_write_all(fd, bytes, length));
}

static void put(const struct fuzz_input *input, const char *name, const char *text)
{
    put_bytes(input, name, text, strlen(text));
}

static struct view view_of(const struct fuzz_input *input)
{
    const char *git_dir = path_join(input->arena, input->folder, ".git");
    struct view view = {.workspace = input->folder,
                        .home = input->folder,
                        .state = "/nonexistent",
                        .git_dir = git_dir,
                        .git_common_dir = git_dir};
    /* No settings are taken from a writable place, so this keeps the machine's own out. */
    VEC_PUSH(input->arena, &view.regions, (struct region){.path = "/etc", .place = PLACE_WRITE_GRANT});
    return view;
}

/* The file that the sandbox gets when the user's file `name` holds `text`, or "". */
static const char *supplied_for(const struct fuzz_input *input, const char *name, const char *text)
{
    const struct view view = view_of(input);
    struct net_policy policy = {0};
    const struct execution execution = {
        .config = &(struct config){0}, .view = &view, .plan = &(struct plan){.cwd = "/"}};
    struct net_setup net_setup = {
        .arena = input->arena, .execution = &execution, .policy = &policy, .proxy_url = ""};
    put(input, name, text);
    net_setup.npmrc = mirrors_npmrc(&net_setup);
    net_setup.pip_conf = mirrors_pip_conf(&net_setup);
    mirrors_add(&net_setup);
    mirrors_add_maven(&net_setup);
    assert(unlink(path_join(input->arena, input->folder, name)) == 0);
    VEC_EACH (variable, &policy.variables)
        assert(!strpbrk(*variable, "\r\n"));
    return policy.files.count ? policy.files.items->contents : "";
}

/* The first line names a file. What is written anew from it reads back the same, so no value broke out. */
void check_mirrors(const struct fuzz_input *input)
{
    static const char *const names[] = {
        ".npmrc", ".yarnrc.yml",    ".pip/pip.conf",    ".cargo/config.toml", ".config/go/env",
        ".gemrc", ".bundle/config", ".m2/settings.xml", ".config/uv/uv.toml", ".config/pdm/config.toml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!equals(input->first, names[i]))
            continue;
        const char *supplied = supplied_for(input, names[i], input->rest);
        assert(!*supplied || equals(supplied_for(input, names[i], supplied), supplied));
    }
}

/* A host gets only lines of a login, and only if the file names it. With no helper set, none is run. */
void check_netrc(const struct fuzz_input *input)
{
    const struct view view = view_of(input);
    struct net_policy policy = {0};
    struct remote remote = {.arena = input->arena, .view = &view, .policy = &policy};
    const struct remote_url url = remote_url_parse(input->arena, "https://a.invalid/");
    put(input, ".netrc",
        arena_printf(input->arena, "%s\nmachine b.invalid\nmachine b.invalid password OTHER\n", input->text));
    remote_http_add(&remote, &url, false);
    VEC_EACH (file, &policy.files) {
        assert(strcasestr(input->text, url.host) &&
               (strstr(input->text, "OTHER") || !strstr(file->contents, "OTHER")));
        const struct strings lines = strings_split(input->arena, file->contents, "\r\n");
        VEC_EACH (line, &lines)
            assert(starts_with(*line, "username=") || starts_with(*line, "password="));
    }
}

static int in_memory(const char *bytes, size_t length)
{
    const int fd = memfd_create("input", MFD_CLOEXEC);
    assert(fd >= 0 && pwrite(fd, bytes, length, 0) == (ssize_t)length);
    return fd;
}

/* Read backward, a file of more than one block gives exactly its lines. */
static void check_reverse_lines(const struct fuzz_input *input)
{
    struct text file = {.arena = input->arena};
    struct reverse_lines reader = {0};
    while (file.length <= sizeof reader.block)
        text_printf(&file, "%s%64s", input->text, "");
    FD_SCOPED fd = in_memory(file.bytes, file.length);
    reader.fd = fd;
    for (off_t end = reader.position = (off_t)file.length; end > 0; end = reader.position) {
        struct text line = {.arena = input->arena};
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
void check_audit(const struct fuzz_input *input)
{
    check_reverse_lines(input);
    put_bytes(input, "audit.jsonl", input->text, input->length);
    put(input, "last-id", "");
    struct text before = {.arena = input->arena}, after = {.arena = input->arena};
    struct error error;
    if (!audit_recent(input->folder, UINT64_MAX, note_id, &before, &error)) {
        assert(strstr(error.text, "newer safesh"));
        return;
    }
    const char *id = audit_begin(input->arena, input->folder, json_object(input->arena), &error);
    assert(id && audit_recent(input->folder, UINT64_MAX, note_id, &after, &error));
    const bool ids_ran_out = !audit_is_id(id); /* After 10^18 requests. */
    assert(ids_ran_out ||
           equals(text_string(&after), arena_printf(input->arena, "%s %s", id, text_string(&before))));
}

/* An approval that is read at all is whole. */
static void check_approvals(const struct fuzz_input *input)
{
    struct approvals all = {0};
    struct error error;
    put_bytes(input, "approvals/a.json", input->text, input->length);
    assert(approvals_all(input->arena, input->folder, &all, &error) || strstr(error.text, "newer safesh"));
    VEC_EACH (approval, &all)
        assert(approval->status && approval->id && approval->reason &&
               (approval->command ? approval->cwd : approval->program));
}

/* The user's approval of a package counts, whatever the file held. */
static void check_packages(const struct fuzz_input *input)
{
    struct error error;
    put_bytes(input, "packages.json", input->text, input->length);
    if (packages_add(input->folder, &(struct approved_package){"npm:a", "1", APPROVER_USER}, "1", &error))
        assert(packages_approver(packages_load(input->arena, input->folder, &error), "npm:a") ==
               APPROVER_USER);
    else
        assert(strstr(error.text, "newer safesh"));
}

/* The input is each of the state folder's JSON records in turn. With no supervisor, no job is running. */
void check_records(const struct fuzz_input *input)
{
    check_approvals(input);
    check_packages(input);
    struct job job;
    struct error error;
    put_bytes(input, "jobs/1.json", input->text, input->length);
    assert(!jobs_read(input->arena, input->folder, "1", &job, &error) || job.state != JOB_RUNNING);
    struct shared_review review = {0};
    FD_SCOPED claim = in_memory(input->text, input->length);
    assert(!reviews_read(input->arena, claim, &review) || (review.question && review.answer));
}

/* Whatever the queue's file holds, no entry is taken unless a process holds its lock. */
void check_queue_file(const struct fuzz_input *input)
{
    struct queue_file *queue_file = ARENA_NEW(input->arena, struct queue_file);
    struct error error;
    put_bytes(input, "queue.1", input->text, input->length);
    assert(queue_file_open(queue_file, input->folder, &error) && queue_file_begin(queue_file) &&
           queue_file->file.used == 0);
    assert(queue_file_add(queue_file, (struct queue_entry){.state = QUEUE_ENTRY_RUNNING}) &&
           queue_file_commit(queue_file));
    queue_file_close(queue_file);
}

/* A process's name, then all its other files in /proc. No name shifts the figures that follow it. */
void check_proc(const struct fuzz_input *input)
{
    static const char *const files[] = {"2/status", "2/io", "2/smaps", "2/smaps_rollup", "loadavg"};
    put(input, "proc/2/stat",
        arena_printf(input->arena, "2 (%.15s) S 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 7 0 9 0 0", input->first));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        put(input, path_join(input->arena, "proc", files[i]), input->rest);
    FD_SCOPED root = open(input->folder, O_PATH | O_CLOEXEC);
    FD_SCOPED other = in_memory(input->rest, strlen(input->rest));
    struct process_scan scan = {.probes = (const int[PROBE_COUNT]){root, other, other}, .launcher = 1};
    struct memory_meter meter = {0};
    assert(processes_take(&scan) && scan.processes.count == 1 && scan.tasks == 7);
    assert(scan.processes.items->parent == 1 && scan.processes.items->born == 9);
    (void)memory_meter_read(&meter, &scan, 1 << 20);
    arena_release(&meter.arena);
    arena_release(&scan.arena);
}

/* A `.git` file, then another repository's settings. That is never taken over unless it points back. */
void check_git_pointer(const struct fuzz_input *input)
{
    put(input, "tree/.git", input->first);
    put(input, "other/.git/HEAD", "ref: refs/heads/main\n");
    put(input, "other/.git/config", input->rest);
    struct config config = fuzz_session()->config;
    struct view view;
    struct error error;
    if (view_build(input->arena, &config, path_join(input->arena, input->folder, "tree"), &view, &error))
        assert(!ends_with(view.git_dir, "/other/.git") || strstr(input->rest, "worktree = "));
}

/* Whatever a state folder says of its workspace, a folder gets a state in the root, and keeps it once bound.
 */
void check_state_binding(const struct fuzz_input *input)
{
    const char *root = path_join(input->arena, input->folder, "states");
    put(input, "states/other-0123456789abcdef/workspace", input->text);
    bool is_bound;
    struct error error;
    const char *state = state_folder_find(input->arena, root, input->folder, &is_bound);
    assert(equals(path_parent(input->arena, state), root));
    assert(is_bound || state_folder_bind(state, input->folder, &error));
    assert(equals(state_folder_find(input->arena, root, input->folder, &is_bound), state) && is_bound);
}
