/* The keeper and bwrap must make the same tree from the same steps. */
#include "tests/exec/script.h"

#include <seccomp.h>

TestSuite(tree, .init = fixture_open, .fini = fixture_close);

static const char *survey(void)
{
    const struct result result =
        script_run("id -u; id -g; echo /*; stat -c '%N %a %F' / /dev/* /dev/pts/* /safesh/*/\n"
                   "cut -d' ' -f5,6 /proc/self/mountinfo | sort -u\n");
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

Test(tree, is_the_same_when_the_keeper_fails)
{
    const char *kept = survey();
    expect_part(kept, "\n/usr ro,nosuid,nodev");
    refuse_call(SCMP_SYS(mount_setattr));
    const char *plain = survey();
    cr_expect_str_eq(kept, plain, "%s\nbut from bwrap:\n%s", kept, plain);
}

Test(tree, stays_locked_in_a_nested_namespace)
{
    expect_each_to_fail(ARGV("unshare -Um --keep-caps mount -o remount,bind,rw .git",
                             "unshare -Um --keep-caps umount -l .git", "echo x >.git/HEAD"));
}

Test(tree, the_launcher_is_out_of_reach)
{
    expect_each_to_fail(ARGV("readlink /proc/1/fd/4", ": </proc/1/mem"));
}

Test(tree, has_terminals_and_shared_memory)
{
    fixture_write("devices.py", "import os\nopen('/dev/shm/x', 'w')\nprint(os.ttyname(os.openpty()[1]))\n");
    expect_output("python3 devices.py", "/dev/pts/0\n");
}

Test(tree, a_planted_symlink_makes_no_mount_point_on_the_host)
{
    const char *data = format("%s/data", fixture.root);
    fixture_write(format("%s/deep/er/in.txt", data), "data\n");
    cr_assert_eq(script_run(format("ln -s %s/photos %s", fixture.home, data)).status, 0);
    SAFESH("--read", format("%s/deep/er", data), "-c", "true");
    cr_expect(!fixture_exists("../photos/deep"));
}
