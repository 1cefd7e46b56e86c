/* The mount helper and bwrap must make the same tree from the same steps. */
#include "base/wait_status.h"
#include "exec/sandbox/rootfs.h"
#include "tests/exec/script.h"

#include <seccomp.h>
#include <unistd.h>

TestSuite(rootfs, .init = fixture_open, .fini = fixture_close);

static const char *survey(void)
{
    const struct result result =
        script_run("id -u; id -g; echo /*; stat -c '%N %a %F' / /dev/* /dev/pts/* /safesh/*/\n"
                   "cut -d' ' -f5,6 /proc/self/mountinfo | sort -u\n");
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

Test(rootfs, is_the_same_when_the_helper_cannot_mount)
{
    fixture_configure("profile: strict\n"); /* For the masks on .git and .env. */
    const char *kept = survey();
    expect_part(kept, "\n/usr ro,nosuid,nodev");
    refuse_call(SCMP_SYS(mount_setattr));
    const char *plain = survey();
    cr_expect_str_eq(kept, plain, "%s\nbut from bwrap:\n%s", kept, plain);
}

Test(rootfs, a_step_that_fails_is_not_left_to_bwrap)
{
    refuse_call(SCMP_SYS(symlinkat));
    const struct result result = SAFESH("-c", "touch made");
    cr_expect_eq(result.status, 125);
    expect_part(result.err, "cannot make the sandbox's root");
    cr_expect(!fixture_exists("made"));
}

Test(rootfs, stays_locked_in_a_nested_namespace)
{
    expect_each_to_fail("must be superuser|permission denied|: Invalid argument|not mounted",
                        ARGV("unshare -Um --keep-caps mount -o remount,bind,rw .git",
                             "unshare -Um --keep-caps umount -l .git"));
    expect_each_to_fail(READ_ONLY, ARGV("echo x >.git/HEAD"));
}

Test(rootfs, the_launcher_is_out_of_reach)
{
    expect_each_to_fail(NOT_PERMITTED, ARGV("readlink -v /proc/$(cut -d' ' -f6 /proc/self/stat)/fd/4",
                                            ": </proc/$(cut -d' ' -f6 /proc/self/stat)/mem"));
}

Test(rootfs, has_terminals_and_shared_memory)
{
    fixture_write("devices.py", "import os\nopen('/dev/shm/x', 'w')\nprint(os.ttyname(os.openpty()[1]))\n");
    expect_output("python3 devices.py", "/dev/pts/0\n");
}

/* The fixture lies in /var/tmp, so the way to this grant leads through a private folder. */
Test(rootfs, a_symlink_left_in_a_private_folder_leads_no_mount_astray)
{
    const char *shelf = format("%s/shelf", fixture.root), *grant = format("%s/deep/er", shelf);
    fixture_write(format("%s/in.txt", grant), "data\n");
    cr_assert_eq(script_run(format("ln -s %s %s", fixture.workspace, shelf)).status, 0);
    cr_expect_eq(SAFESH("--read", grant, "-c", format("cp %s/in.txt .", grant)).status, 0);
    cr_expect(!fixture_exists("deep"));
}

static bool assembles(const struct rootfs *rootfs)
{
    const pid_t pid = fork();
    if (pid == 0)
        _exit(!rootfs_unshare(&fixture.arena) ||
              !rootfs_assemble(&fixture.arena, rootfs, &(struct error){""}));
    return status_await(pid) == 0;
}

Test(rootfs, the_mount_helper_follows_no_symlink)
{
    struct rootfs rootfs = {0};
    VEC_PUSH(&fixture.arena, &rootfs.steps, (struct rootfs_step){ROOTFS_FILE, "/real/one", "", 0});
    VEC_PUSH(&fixture.arena, &rootfs.steps, (struct rootfs_step){ROOTFS_LINK, "/way", "real", 0});
    cr_assert(assembles(&rootfs));
    VEC_PUSH(&fixture.arena, &rootfs.steps, (struct rootfs_step){ROOTFS_FILE, "/way/two", "", 0});
    cr_expect_not(assembles(&rootfs));
}

Test(rootfs, a_mount_within_a_read_grant_is_read_only)
{
    const char *script = "mkdir ../photos/card && mount -t tmpfs none ../photos/card && "
                         "\"$0\" --read ../photos -c 'find ../photos/card ! -writable'";
    expect_part(HOST("unshare", "-rm", "sh", "-c", script, fixture.program).out, "../photos/card\n");
}
