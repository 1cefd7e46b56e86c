/* What each kind of command is handed. The scripts only ask, so no second guard can hide a missing mount. */
#include "tests/exec/script.h"

#include <sys/stat.h>
#include <unistd.h>

TestSuite(grants, .init = fixture_open, .fini = fixture_close);

/* A hook runs with git's grants. git passes its output on as standard error. */
static const char *hook_prints(const char *script)
{
    fixture_write(".git/hooks/pre-commit", format("#!/bin/sh\n%s\n", script));
    cr_assert_eq(chmod(".git/hooks/pre-commit", 0755), 0);
    return must_run("git commit -q --allow-empty -m Asked 2>&1");
}

Test(grants, each_command_can_write_only_what_it_is_granted)
{
    fixture_write(".envrc", "");
    const char *ask = "find a.txt .envrc .git .git/hooks -maxdepth 0 -writable";
    const char *reader = must_run(ask), *script = script_run(ask).out, *git = hook_prints(ask);
    cr_expect_str_empty(reader, "%s", reader);
    cr_expect_str_eq(script, "a.txt\n", "%s", script);
    cr_expect_str_eq(git, "a.txt\n.git\n", "%s", git);
}

Test(grants, a_write_grant_around_the_workspace_cannot_move_it)
{
    fixture_write("../area/work/move.sh", "touch ../made; mv ../work ../moved\n");
    cr_assert_eq(chdir("../area/work"), 0);
    expect_part(SAFESH("--workspace", ".", "--write", "..", "-c", "sh move.sh").err, "busy");
    cr_expect(fixture_exists("../area/made") && fixture_exists("../area/work"));
}

static void write_planted_git(void)
{
    fixture_write("node_modules/.bin/git", "#!/bin/sh\necho planted\n");
    cr_assert_eq(chmod("node_modules/.bin/git", 0755), 0);
}

Test(grants, git_takes_no_program_and_only_harmless_settings_from_project_code)
{
    fixture_write("identity",
                  "[user]\nname = Work\n[commit]\ngpgSign = false\n[filter \"a\"]\nclean = planted\n");
    cr_assert_eq(HOST("git", "config", "--global", "include.path", "project/identity").status, 0);
    write_planted_git();
    const char *said = hook_prints("git config user.name; git config commit.gpgSign; git config "
                                   "filter.a.clean; git config gc.worktreePruneExpire");
    cr_expect_str_eq(said, "Work\nfalse\nnever\n", "%s", said);
}

Test(grants, an_ignore_file_that_commands_can_replace_is_not_copied_in)
{
    fixture_write("../private", "mine\n");
    cr_assert_eq(
        HOST("sh", "-c", "ln -s ../private list; git config --global core.excludesFile $PWD/list").status, 0);
    cr_expect_null(strstr(script_run("cat /safesh/git/*").out, "mine"));
}

Test(grants, a_wrapper_does_not_give_git_the_projects_path)
{
    write_planted_git();
    cr_assert_eq(link("node_modules/.bin/git", "node_modules/.bin/nice"), 0);
    expect_output("timeout 5 git status -sb", "## main\n");
    expect_output("env nice git status -sb", "## main\n");
    expect_part(script_run("git status").out, "planted");
}
