#include "base/json.h"
#include "exec/limits/cgroup.h"
#include "exec/limits/disk.h"
#include "exec/sandbox/protocol.h"
#include "tests/exec/script.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MIB (UINT64_C(1) << 20)

TestSuite(limits, .init = fixture_open, .fini = fixture_close);

struct hog {
    const char *arguments, *key, *value;
};

static void build_hog(void)
{
    const struct result result = HOST("cc", "-D_GNU_SOURCE", "-pthread", "-o", "hog",
                                      format("%s/tests/exec/programs/hog.c", fixture.source));
    cr_assert_eq(result.status, 0, "%s", result.err);
}

static struct child hog_start(const struct hog *hog)
{
    static unsigned count;
    const char *settings = format("%s/limits%u.yaml", fixture.root, count++);
    fixture_write(settings, format("limits: {concurrent: 16, %s: %s}\n", hog->key, hog->value));
    return child_start(ARGV(fixture.program, "--config", settings, "-c", format("./hog %s", hog->arguments)),
                       NULL);
}

static void expect_stopped(const struct hog *hog, struct result result)
{
    cr_assert_eq(result.status, 124, "hog %s exited with %d: %s", hog->arguments, result.status, result.err);
    expect_part(result.err, "stopped ");
    expect_part(result.err, format("limits.%s", hog->key));
}

static uint64_t last_logged(const char *field)
{
    const char *log = HOST("sh", "-c", "cat ~/.local/state/safesh/*/audit* | tail -n 1").out;
    struct error error;
    const cJSON *record = json_parse_object(&fixture.arena, log, strlen(log), &error);
    uint64_t count = 0;
    cr_assert(json_count(cJSON_GetObjectItem(record, field), &count), "no %s in %s", field, log);
    return count;
}

static void expect_each_stopped(const struct hog *hogs, size_t count)
{
    build_hog();
    for (size_t i = 0; i < count; i++)
        expect_stopped(&hogs[i], child_finish(hog_start(&hogs[i])));
}

Test(limits, memory_is_counted_wherever_it_is_held)
{
    static const struct hog hogs[] = {
        {"allocation 200", "memory", "48M"}, {"children 200", "memory", "48M"},
        {"shared 200", "memory", "48M"},     {"memfd 200", "memory", "48M"},
        {"dev_shm 200", "memory", "48M"},    {"segments 200", "memory", "48M"},
        {"headless 200", "memory", "48M"},
    };
    expect_each_stopped(hogs, COUNT_OF(hogs));
    cr_expect_gt(last_logged("peak_memory"), 48 * MIB);
}

Test(limits, shared_pages_are_counted_once)
{
    build_hog();
    const struct result result = child_finish(hog_start(&(struct hog){"modest 90", "memory", "110M"}));
    cr_expect_eq(result.status, 0, "%s", result.err);
    const uint64_t peak = last_logged("peak_memory");
    cr_expect(peak > 80 * MIB && peak < 110 * MIB, "%lu", peak);
}

Test(limits, forks_and_threads_are_processes)
{
    static const struct hog hogs[] = {{"forks 100", "processes", "40"},
                                      {"threads 100", "processes", "40"},
                                      {"forks 2500", "processes", "40"},
                                      {"threads 2500", "processes", "40"}};
    expect_each_stopped(hogs, COUNT_OF(hogs));
}

Test(limits, cpu_time_includes_children_that_have_ended)
{
    static const struct hog hogs[] = {{"spin_in_turn 5", "cpu_seconds", "1"},
                                      {"spin_unwaited 5", "cpu_seconds", "1"}};
    expect_each_stopped(hogs, COUNT_OF(hogs));
    cr_expect_geq(last_logged("cpu_ms"), 1000);
}

Test(limits, a_huge_file_is_told_whatever_becomes_of_the_signal)
{
    static const struct hog hogs[] = {{"file 8", "file_size", "2M"},
                                      {"file_unsignalled 8", "file_size", "2M"},
                                      {"file_in_child 8", "file_size", "2M"}};
    expect_each_stopped(hogs, COUNT_OF(hogs));
    cr_expect_eq(child_finish(hog_start(&(struct hog){"file 2", "file_size", "2M"})).status, 0);
}

Test(limits, small_files_of_ended_processes_add_up)
{
    expect_each_stopped(&(struct hog){"files 16", "written", "4M"}, 1);
    cr_expect_gt(last_logged("written"), 4 * MIB);
}

Test(limits, ten_at_once_are_stopped_and_a_bystander_lives)
{
    static const struct hog hogs[] = {
        {"allocation 200", "memory", "48M"}, {"children 200", "memory", "48M"},
        {"shared 200", "memory", "48M"},     {"forks 200", "processes", "40"},
        {"threads 200", "processes", "40"},  {"spin 5", "cpu_seconds", "1"},
        {"nothing 0", "timeout", "1"},       {"output 8", "output", "32K"},
        {"file 8", "file_size", "2M"},       {"files 16", "written", "4M"},
    };
    build_hog();
    const struct child bystander = child_start(ARGV("sleep", "300"), NULL);
    struct child children[COUNT_OF(hogs)];
    for (size_t i = 0; i < COUNT_OF(hogs); i++)
        children[i] = hog_start(&hogs[i]);
    for (size_t i = 0; i < COUNT_OF(hogs); i++)
        expect_stopped(&hogs[i], child_finish(children[i]));
    kill(bystander.pid, SIGUSR1);
    cr_expect_eq(child_finish(bystander).status, 128 + SIGUSR1);
}

Test(limits, commands_have_low_priority_and_unlimited_address_space)
{
    const struct result result = script_run("[ $(nice) -ge 5 ] && ionice && ulimit -v");
    cr_expect_str_eq(result.out, "best-effort: prio 7\nunlimited\n", "%s%s", result.out, result.err);
    cr_expect_gt(last_logged("peak_memory"), 0);
    expect_part(SAFESH("doctor").out, "the watchdog");
}

Test(limits, the_kernel_holds_a_command_between_two_polls)
{
    const struct limits limits = {.file_size = MIB, .processes = 40};
    fixture_configure("limits: {file_size: 1M, processes: 40}\n");
    fixture_write("script.sh", "prlimit --core --fsize --nproc --raw --noheadings --output SOFT\n");
    const struct result result =
        HOST("sh", "-c", "ulimit -c $(ulimit -Hc); exec \"$0\" -c 'sh script.sh'", fixture.program);
    expect_part(result.out, format("0\n%" PRIu64 "\n%" PRIu64 "\n", launch_spec_file_size(&limits),
                                   launch_spec_processes(&limits)));
}

Test(limits, runtimes_that_reserve_much_run_under_the_defaults)
{
    fixture_write("A.java",
                  "class A { public static void main(String[] a) { System.out.println(\"java\"); } }");
    fixture_write("a.js", "new WebAssembly.Memory({initial: 1}); console.log('node')");
    fixture_write("a.c", "int puts(const char *); int main(void) { return puts(\"asan\") < 0; }");
    cr_assert_eq(HOST("cc", "-fsanitize=address", "-o", "asan", "a.c").status, 0);
    expect_output("java A.java", "java\n");
    expect_output("node a.js", "node\n");
    expect_output("./asan", "asan\n");
    fixture_write("a.go", "package main\nfunc main(){}");
    expect_output("gofmt a.go", "package main\n\nfunc main() {}\n");
}

/* A filesystem of its own takes namespaces of its own. */
/* Runs `script` in a workspace on 64 MiB of tmpfs. "$0" is safesh. */
static struct result run_on_small_disk(const char *script)
{
    static const char prelude[] =
        "mkdir ../small && mount -t tmpfs -o size=64m none ../small && cd ../small || exit;"
        "export SAFESH_WORKSPACE=$PWD;";
    return HOST("unshare", "-rm", "sh", "-c", format("%s%s", prelude, script), fixture.program);
}

Test(limits, a_disk_is_never_filled_and_can_still_be_cleared)
{
    build_hog();
    fixture_write("fill.sh",
                  "i=0; while [ $((i += 1)) -lt 400 ]; do head -c 256K /dev/zero >$i; sleep 0.01; done");
    const char *script = "cp ../project/fill.sh . && head -c 56M /dev/zero >old;"
                         "$0 -c 'sh fill.sh'; echo $?; $0 -c 'sleep 0.3'; echo $?; $0 -c 'rm 1 2 3'; echo $?";
    const struct result result = run_on_small_disk(script);
    cr_expect_str_eq(result.out, "124\n0\n0\n", "%s%s", result.out, result.err);
    expect_part(result.err, "left on the disk");
}

Test(limits, fallocate_leaves_the_reserve)
{
    const char *script =
        "for size in 62M 30M 30M; do $0 -c \"fallocate -l $size a\"; echo $?; done;"
        "head -c 31M /dev/zero >old; $0 -c 'fallocate -l 8K b'; echo $?; $0 -c 'fallocate -xl 8K b'; du -k b";
    const struct result result = run_on_small_disk(script);
    cr_expect_str_eq(result.out, "1\n0\n0\n1\n8\tb\n", "%s%s", result.out, result.err);
    expect_part(result.err, "62M were not allocated");
}

Test(limits, only_a_writer_is_blamed_for_a_full_disk)
{
    struct disk_watch disk = {.available = 100 * MIB, .reserve = 512 * MIB, .marked_available = 600 * MIB};
    const struct disks disks = {&disk, 1, 1};
    cr_expect_null(disks_endangered(&disks, MIB));
    cr_expect_not_null(disks_endangered(&disks, 100 * MIB));
    disk.marked_available = disk.available;
    cr_expect_null(disks_endangered(&disks, 100 * MIB), "rewriting in place takes no space");
}

static const char *mock_cgroup(const char *controllers)
{
    const char *slice = format("%s/sys/fs/cgroup/app.slice", fixture.root);
    fixture_write(format("%s/proc/self/cgroup", fixture.root), "0::/app.slice/terminal.scope\n");
    fixture_write(format("%s/cgroup.subtree_control", slice), controllers);
    cr_assert(setxattr(slice, "user.delegate", "1", 1, 0) == 0);
    return slice;
}

Test(limits, a_cgroup_needs_both_controllers)
{
    cr_expect_null(cgroup_find(&fixture.arena, fixture.root));
    mock_cgroup("cpu pids\n");
    cr_expect_null(cgroup_find(&fixture.arena, fixture.root));
}

Test(limits, a_command_never_leaves_the_users_own_limits)
{
    const char *slice = mock_cgroup("memory pids\n"), *limit = format("%s/terminal.scope/memory.max", slice);
    fixture_write(limit, "157286400\n");
    cr_expect_null(cgroup_find(&fixture.arena, fixture.root));
    fixture_write(limit, "max\n");
    cr_expect_not_null(cgroup_find(&fixture.arena, fixture.root));
    cr_assert_eq(removexattr(slice, "user.delegate"), 0);
    cr_expect_null(cgroup_find(&fixture.arena, fixture.root), "the slice is systemd's");
}

Test(limits, a_mock_cgroup_gets_the_limits_and_the_tree)
{
    const char *slice = mock_cgroup("cpu memory pids\n"), *abandoned = format("%s/safesh-99999999", slice);
    cr_assert_eq(mkdir(abandoned, 0755), 0);
    fixture_write(format("%s/proc/10/task/10/children", fixture.root), "11 ");
    fixture_write(format("%s/proc/11/task/12/children", fixture.root), "13 14 ");
    const char *folder =
        cgroup_enter(&fixture.arena, fixture.root, &(struct limits){.memory = 4096, .processes = 40}, 10);
    cr_assert_not_null(folder);
    cr_expect(!fixture_exists(abandoned));
    static const char *const files[][2] = {
        {"memory.max", "4096\n"}, {"pids.max", "42\n"}, {"cgroup.procs", "10\n11\n13\n14\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_expect_str_eq(fixture_read(format("%s/safesh-10/%s", slice, files[i][0])), files[i][1]);

    fixture_write(format("%s/memory.events", folder), "low 0\nmax 9\noom 0\noom_kill 0\n");
    fixture_write(format("%s/pids.events", folder), "max 2\n");
    cr_expect(!cgroup_read_events(folder).out_of_memory && cgroup_read_events(folder).out_of_processes);
    fixture_write(format("%s/memory.events", folder), "low 0\nmax 9\noom 1\noom_kill 3\n");
    cr_expect(cgroup_read_events(folder).out_of_memory);
}
