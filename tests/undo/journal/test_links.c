/* Hard links to files outside the workspace, and the metadata beyond a mode. */
#include "tests/undo/trial.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_links, .init = fixture_open, .fini = fixture_close);

static struct snapshot back_up(void)
{
    as_user("rm -rf ../backup; cp -al src ../backup");
    return snapshot_take(&fixture.arena, format("%s/backup", fixture.home));
}

Test(undo_links, no_change_reaches_a_backup)
{
    fixture_write("later.sh", "mv src/a.c moved; ln moved linked; echo x >linked; cmp moved linked");
    for (const char *const *command = ARGV("echo x > src/a.c", "echo x >> src/a.c", "truncate -s 1 src/a.c",
                                           "chmod -R go-r src", "touch -d 2001-01-01 src/a.c", "sh later.sh");
         *command; command++) {
        const struct snapshot backup = back_up();
        expect_undone_exactly(*command);
        expect_as_before(&backup);
    }
}

Test(undo_links, the_names_inside_stay_one_file)
{
    as_user("ln src/a.c twin");
    const struct snapshot backup = back_up(), before = trial_snapshot();
    const char *id = trial_run("echo new > src/a.c");
    cr_expect_str_eq(fixture_read("twin"), "new\n");
    expect_as_before(&backup);
    trial_undo(id);
    expect_as_before(&before);
}

Test(undo_links, no_undo_reaches_a_backup)
{
    as_user("seq 30000 >src/log");
    const struct snapshot before = trial_snapshot();
    const char *id = trial_run("echo more >> src/log");
    const struct snapshot backup = back_up();
    trial_undo(id);
    expect_as_before(&before);
    expect_as_before(&backup);
}

Test(undo_links, a_change_through_an_fd_is_refused_once)
{
    fixture_write("mode.py", "import os\nos.chmod(os.open('src/a.c', os.O_RDONLY), 0o600)\n");
    fixture_write("reopen.py",
                  "import os\nopen(f\"/proc/self/fd/{os.open('src/a.c', os.O_RDONLY)}\", 'w')\n");
    for (const char *const *command = ARGV(PYTHON " mode.py", PYTHON " reopen.py"); *command; command++) {
        const struct snapshot backup = back_up();
        cr_expect(strstr(SAFESH("-c", *command).err, "try again"));
        trial_run(*command);
        expect_as_before(&backup);
    }
}

Test(undo_links, a_file_is_not_parted_from_its_writer)
{
    const struct snapshot backup = back_up();
    const int writer = open("src/a.c", O_WRONLY | O_CLOEXEC);
    cr_expect(strstr(SAFESH("-c", "echo x > src/a.c").err, "open for writing"));
    close(writer);
    expect_as_before(&backup);
}

Test(undo_links, a_protected_file_is_not_changed_through_another_name)
{
    as_user("ln .claude/settings.json twin");
    trial_run("echo x > twin");
    cr_expect_str_eq(fixture_read(".claude/settings.json"), "{}\n");
}

static const char *describe(void)
{
    const struct result result = HOST("sh", "-ec", "getfacl -n src src/a.c; getfattr -d src src/a.c");
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

Test(undo_links, group_attributes_and_acls_come_back)
{
    as_user("setfattr -n user.tag -v 0x00ff src src/a.c; setfacl -m u:33:rw src/a.c; setfacl -dm u:34:r src\n"
            "chgrp $(if [ $(id -u) = 0 ]; then echo 35; else id -G | tr ' ' '\\n' | tail -1; fi) src "
            "src/a.c; chmod u-w src/a.c");
    fixture_write("tags.py",
                  "import os\nos.chmod('src/a.c', 0o600)\nos.removexattr('src/a.c', 'user.tag')\n");
    const char *before = describe();
    for (const char *const *command =
             ARGV("rm -rf src", "sed -i s/0/1/ src/a.c", PYTHON " tags.py",
                  PYTHON " -c 'import os; os.setxattr(\"src\", \"user.new\", b\"x\")'");
         *command; command++) {
        trial_undo(trial_run(*command));
        cr_expect_str_eq(describe(), before, "after %s:\n%s", *command, describe());
    }
}
