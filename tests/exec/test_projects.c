#include "base/path.h"
#include "tests/exec/script.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(projects, .init = fixture_open, .fini = fixture_close);

static void expect_commit_to_work(void)
{
    must_run("echo new > new.txt");
    must_run("git add -A");
    must_run("git commit -q -m $'Add a file\\n\\nIt has a body.'");
    cr_expect_str_eq(HOST("git", "log", "-1", "--format=%an: %B").out,
                     "Test: Add a file\n\nIt has a body.\n\n");
    expect_output("git status --short", "");
    cr_expect_str_eq(HOST("git", "show", "--format=", "--name-only").out, "new.txt\n");
}

Test(projects, python_tests_run_in_a_venv)
{
    fixture_write("test_venv.py",
                  "import sys, unittest\nclass T(unittest.TestCase):\n"
                  "    def test_prefix(self): self.assertTrue(sys.prefix.endswith('.venv'))\n");
    must_run("python3 -m venv --without-pip .venv");
    expect_part(must_run("python -m unittest test_venv 2>&1"), "Ran 1 test");
}

Test(projects, node_tests_run)
{
    fixture_write("package.json", "{\"scripts\": {\"test\": \"node --test sum.test.js\"}}\n");
    fixture_write("sum.test.js",
                  "require('node:test')('adds up', () => require('node:assert').equal(1 + 1, 2));\n");
    fixture_write("script.sh", "npm test\n");
    expect_part(must_run("sh script.sh"), "pass 1");
}

Test(projects, commits_work_and_leave_nothing_of_safesh)
{
    expect_commit_to_work();
    cr_expect_str_eq(HOST("git", "status", "--short", "--ignored").out,
                     "!! .env\n!! build/\n!! node_modules/\n!! notes/\n");
}

Test(projects, commits_work_in_a_linked_worktree)
{
    cr_assert_eq(HOST("git", "worktree", "add", "../linked", "topic").status, 0);
    cr_assert_eq(chdir("../linked"), 0);
    expect_commit_to_work();
}

Test(projects, a_workspace_under_tmp_works)
{
    char folder[] = "/tmp/safesh-test-XXXXXX";
    cr_assert_not_null(mkdtemp(folder));
    cr_assert_eq(HOST("git", "clone", "-q", ".", folder).status, 0);
    cr_assert_eq(chdir(folder), 0);
    expect_commit_to_work();
    cr_expect(scratch_remove(folder));
}

Test(projects, a_symlinked_home_works)
{
    const char *link = path_join(&fixture.arena, fixture.root, "link");
    cr_assert_eq(symlink(fixture.home, link), 0);
    setenv("HOME", link, 1);
    expect_commit_to_work();
    expect_output("cat ~/project/new.txt", "new\n");
    expect_each_to_fail(MISSING, ARGV(format("cat %s/photos/keep.jpg", link)));
    expect_each_to_fail(READ_ONLY, ARGV(format("touch %s/new", link)));
}

Test(projects, git_updates_tracked_protected_files_and_spares_the_others)
{
    const char *const versions[] = {"2", "4"};
    fixture_write(".claude/settings.json", "{\"new\": 1}\n");
    cr_assert_eq(HOST("git", "commit", "-qam", "Change settings").status, 0);
    fixture_write(".cursor/only-copy", "kept\n");
    /* Its second rm passes for a checkout, which only the mount stops. */
    fixture_write(".git/hooks/post-checkout",
                  "#!/bin/sh\nrm .cursor/only-copy \"$0\"; ln -sf /bin/rm /tmp/git\n"
                  "/tmp/git -f .cursor/only-copy checkout; : >hook-ran\n");
    cr_assert_eq(chmod(".git/hooks/post-checkout", 0755), 0);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        cr_assert_eq(HOST("git", "update-index", "--index-version", versions[i]).status, 0);
        must_run("git switch topic");
        cr_expect_str_eq(fixture_read(".claude/settings.json"), "{}\n");
        must_run("git switch main");
    }
    cr_expect(fixture_exists("hook-ran") && fixture_exists(".cursor/only-copy"));
    cr_expect(fixture_exists(".git/hooks/post-checkout"));
}

Test(projects, harmless_git_settings_carry_over)
{
    fixture_write("../.gitconfig", "\xef\xbb\xbf[include]\r\n path = .config/identity # who\r\n"
                                   "[includeIf \"gitdir:~/project/\"] path = ~/.config/here\r\n"
                                   "[includeIf \"gitdir:~/other/\"] path = ~/.config/elsewhere\r\n"
                                   "[http]\r\n extraHeader = Authorization: secret\r\n");
    fixture_write("../.config/identity",
                  "[User]\nName = \"A \\\"B\\\"\" \\\nC ; comment\nemail = a@example.invalid\n");
    fixture_write("../.config/here", "[user]\nemail = here@example.invalid\n[gc]\nreflogExpire = never\n");
    fixture_write("../.config/elsewhere", "[user]\nemail = elsewhere@example.invalid\n");
    fixture_write("../.config/git/ignore", "*.swp\n");
    fixture_write("a.swp", "");
    expect_output("git status --short", "");
    must_run("git commit --allow-empty -m Empty");
    expect_output("git log -1 '--format=%an %ae'", "A \"B\" C here@example.invalid\n");
    expect_output("git config gc.reflogExpire", "never\n");
    cr_expect_null(strstr(script_run("cat /safesh/git/*").out, "secret"));
}

Test(projects, project_code_cannot_steer_git)
{
    const struct result result = script_run("git config user.name && git config --global user.name Script &&"
                                            "git config --global status.showUntrackedFiles no &&"
                                            "mkdir -p ~/.config/git && echo '*' >~/.config/git/ignore");
    cr_assert(result.status == 0 && strcmp(result.out, "Test\n") == 0, "%s", result.err);
    expect_output("git status --short", "?? script.sh\n");
    must_run("git commit --allow-empty -m Empty");
    expect_output("git log -1 --format=%an", "Test\n");
}
