#include "tests/exec/remotes/server.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(git_protection, .init = fixture_open, .fini = fixture_close);

Test(git_protection, a_hook_adds_only_inert_settings)
{
    write_script(".git/hooks/pre-commit", "git config core.fsmonitor ./x; git config alias.st '!x'\n"
                                          "git config include.path ../x; git remote add far ext::x\n"
                                          "echo '[core] pager = x' >> .git/config; echo .. > .git/commondir\n"
                                          "echo '[core] pager = x' > .git/config.worktree\n"
                                          "echo '[core] pager = x' > .git/new; mv .git/new .git/config\n"
                                          "git config pull.rebase true");
    const char *before = fixture_read(".git/config");
    expect_part(must_run("git commit --allow-empty -m Work 2>&1"), READ_ONLY);
    const char *after = fixture_read(".git/config"), *wanted = format("%s[pull]\n\trebase = true\n", before);
    cr_expect_str_eq(after, wanted);
    cr_expect(!fixture_exists(".git/commondir") && !fixture_exists(".git/config.worktree"));
}

Test(git_protection, an_included_file_gains_only_inert_settings)
{
    user("git config include.path ../shared.conf; echo > shared.conf; git add shared.conf; git commit -qm "
         "Shared");
    expect_each_to_fail(READ_ONLY,
                        ARGV("cp a.txt shared.conf", "git config -f shared.conf core.fsmonitor x"));
    cr_expect_eq(script_run("git config -f shared.conf pull.rebase true").status, 0);
    must_run("git checkout -f topic");
    must_run("git checkout main");
}

Test(git_protection, a_globally_included_file_is_protected_unless_it_is_tracked)
{
    user("echo > work.conf; git config --global include.path project/work.conf");
    expect_each_to_fail(READ_ONLY, ARGV("echo '[core] pager = x' > work.conf"));
    must_run("git add work.conf");
    cr_expect_eq(script_run("echo '[core] pager = x' > work.conf").status, 0);
}

Test(git_protection, the_users_nested_ones_keep_their_hooks_and_settings)
{
    user("git init -q lib; git init -q --bare bare; git -C lib config core.hooksPath ci; mkdir lib/ci");
    write_script("lib/.git/hooks/pre-push", "true");
    static const struct verdict_row rows[] = {{"path.protected", "touch lib/.git/hooks/pre-commit"},
                                              {"path.protected", "tee -a lib/.git/config"},
                                              {"path.protected", "touch lib/ci/pre-push"},
                                              {"allow", "touch lib/config lib/update"}};
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    expect_each_to_fail(READ_ONLY,
                        ARGV("touch lib/.git/hooks/pre-commit", "touch bare/hooks/update",
                             "ln -s /bin/true lib/.git/hooks/pre-commit",
                             "ln a.txt lib/.git/hooks/pre-commit", "mv a.txt lib/.git/hooks/pre-commit",
                             "rm lib/.git/hooks/pre-push", "cp a.txt lib/.git/config",
                             "git -C lib config core.fsmonitor x", "touch lib/ci/pre-commit"));
    cr_expect_eq(
        script_run(
            "set -e; cd lib; git config user.name A; git commit -q --allow-empty -m A; git branch config;"
            "git branch hooks/x; mkdir -p src/hooks; touch src/hooks/a.js src/config")
            .status,
        0);
}

Test(git_protection, a_script_makes_no_commit_that_would_skip_global_hooks_or_signing)
{
    static const char commit[] = "git -C lib commit -q --allow-empty -m Script";
    user("git init -q lib; cd lib; git commit -q --allow-empty -m A; git branch old; git commit -q "
         "--allow-empty -m B;"
         "git switch -q old; git config --global commit.gpgSign true");
    expect_each_to_fail(READ_ONLY, ARGV(commit, "git -C lib merge --no-ff -m Script -"));
    expect_part(script_run(commit).err, "without the user's commit.gpgsign, so run git directly");
    user("git -C lib config commit.gpgSign false; git config --global core.hooksPath ~/hooks");
    write_script("../hooks/commit-msg", "echo Checked >> $1");
    expect_part(script_run(commit).err, "core.hookspath");
    must_run("git -C lib commit -q --allow-empty -m Direct");
    expect_output("git -C lib log --first-parent --format=%s", "Direct Checked\nA\n");
    cr_expect_eq(
        script_run("set -e; git init -q own; git -C own commit -q --allow-empty -m A; cp -r lib copy").status,
        0);
    user("git config --global --unset core.hooksPath");
    cr_expect_eq(script_run(commit).status, 0);
    user("git -C lib config --unset commit.gpgSign; git config --global commit.gpgSign False");
    cr_expect_eq(script_run(commit).status, 0);
}

Test(git_protection, nested_and_granted_ones_keep_included_files_and_all_of_a_hooks_path)
{
    user("for top in lib ../granted; do (git init -q $top; cd $top; mkdir -p ci/sub; touch ci/sub/helper "
         "ci/own;"
         "git add ci/own; git config core.hooksPath ci; git config include.path ../first;"
         "git config -f first include.path second) done");
    fixture_configure(format("paths: {write: [%s/granted]}\n", fixture.home));
    for (const char *const *top = ARGV("lib", format("%s/granted", fixture.home)); *top; top++) {
        expect_each_to_fail(READ_ONLY,
                            ARGV(format("cp a.txt %s/first", *top), format("cp a.txt %s/second", *top),
                                 format("git config -f %s/first core.fsmonitor x", *top),
                                 format("cp a.txt %s/ci/sub/helper", *top), format("touch %s/ci/new", *top)));
        const struct result result = script_run(
            format("set -e; cd %s; echo > ci/own; touch new; git config -f first pull.rebase true", *top));
        cr_expect_eq(result.status, 0, "%s", result.err);
    }
}

Test(git_protection, nested_ones_keep_what_they_name_outside_their_work_trees)
{
    user("mkdir shared; touch shared/own; git add shared; git init -q lib; cd lib;"
         "git config core.hooksPath ../shared; git config include.path ../../first");
    expect_each_to_fail(READ_ONLY, ARGV("touch shared/pre-commit", "cp a.txt first"));
    must_run("cp a.txt shared/own");
}

Test(git_protection, one_that_a_command_made_is_its_own)
{
    cr_assert_eq(script_run("git init -q first").status, 0);
    const struct result result =
        script_run("set -e; mv first made; cp -r made copy; for name in made copy; do\n"
                   "touch $name/.git/hooks/pre-commit; git -C $name config core.pager x; done");
    cr_expect_eq(result.status, 0, "%s", result.err);
}

Test(git_protection, untracked_files_in_a_hooks_path_are_protected)
{
    fixture_write("ci/hooks/pre-push", "tracked\n");
    user("git add ci; git commit -qm Hooks; git config core.hooksPath ci/hooks; echo > ci/hooks/helper");
    expect_each_to_fail(READ_ONLY,
                        ARGV("touch ci/hooks/pre-commit", "cp a.txt ci/hooks/helper", "rm ci/hooks/helper"));
    must_run("cp a.txt ci/hooks/pre-push");
    must_run("git checkout -f topic");
    must_run("git checkout main");
    cr_expect(fixture_exists("ci/hooks/pre-push"));
    user("git config core.hooksPath .");
    must_run("touch new.txt");
    expect_failure("touch pre-commit", "runs it as a hook");
}

Test(git_protection, clean_passes_over_a_hooks_path)
{
    fixture_write(".husky/_/.gitignore", "*\n");
    write_script(".husky/_/pre-commit", "true");
    user("git config core.hooksPath .husky/_; echo '*.o' >> .git/info/exclude");
    const char *const *cleans = ARGV("git clean -fdx", "git clean -Xdf", "nice git -C src clean -fdx -- ..");
    for (; *cleans; cleans++) {
        fixture_write(".husky/junk.o", "");
        must_run(*cleans);
        cr_expect(fixture_exists(".husky/_/pre-commit") && !fixture_exists(".husky/junk.o"), "%s", *cleans);
    }
}

Test(git_protection, a_hooks_path_is_set_once_the_user_approves)
{
    write_script(".githooks/pre-commit", "echo hook ran >&2; exit 1");
    expect_failure("git config core.hooksPath /dev/null", "rule.git_config");
    expect_failure("git config core.hooksPath .githooks", "safesh approve 2");
    cr_assert_eq(SAFESH("approve", "2").status, 0);
    must_run("git config core.hooksPath .githooks");
    expect_failure("git commit --allow-empty -m Work", "hook ran");
}

Test(git_protection, an_installer_that_fails_leads_to_the_command_that_asks)
{
    write_script("node_modules/.bin/husky", "git config core.hooksPath .husky/_ || exit 0\n"
                                            "mkdir .husky/_; touch .husky/_/pre-commit .git/hooks/pre-push");
    fixture_write(".husky/pre-commit", "true\n");
    expect_part(script_run("husky").err, "run `npx husky`, which asks");
    expect_failure("npx husky", "safesh approve 2");
    cr_assert_eq(SAFESH("approve", "2").status, 0);
    must_run("npx husky");
    cr_expect(fixture_exists(".husky/_/pre-commit") && fixture_exists(".git/hooks/pre-push"));
    cr_expect_null(strstr(script_run("husky").err, "npx husky"));
    write_script("../bin/cargo", "echo $HUSKY");
    setenv("PATH", format("%s/bin:%s", fixture.home, getenv("PATH")), 1);
    expect_output("cargo fetch", "0\n");
    expect_part(script_run("unlink .envrc").err, MISSING);
}

TestSuite(git_gate, .init = fixture_open, .fini = fixture_close);

Test(git_gate, an_alias_is_judged_and_run_as_what_it_means)
{
    fixture_write("../.gitconfig",
                  format("%s[alias]\nst = status -s\nsb = st -b\nship = push origin main\n"
                         "last = \"log -1 --format='%%an \\\"x\\\"'\"\nloop = loop\nwipe = !git push -f\n"
                         "top = !git rev-parse --show-prefix\nboth = !git add -A && git commit\n"
                         "evil = -c core.pager=./x log\nstatus = push\n",
                         fixture_read("../.gitconfig")));
    static const struct verdict_row rows[] = {
        {"rule.push_protected", "git ship"},
        {"rule.push_forced", "timeout 9 git wipe origin topic"},
        {"rule.git_config", "git evil"},
        {"limit.wrappers", "git loop"},
        {"allow", "git status"},
        {"ask", "git nothing"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    expect_output("nice git sb", "## main\n");
    expect_output("git last", "Test \"x\"\n");
    expect_output("git -C src top", "\n");
    expect_failure("git both", "git add -A && git commit");
}

Test(git_gate, a_lock_can_be_removed_once_no_git_runs)
{
    write_script("editor", "echo started; exec cat fifo");
    user("mkfifo fifo; echo more >> a.txt");
    const struct child git = child_start(ARGV("git", "-c", "core.editor=./editor", "commit", "-a"), NULL);
    char byte;
    cr_assert_eq(read(git.out_fd, &byte, 1), 1);
    expect_failure("rm .git/index.lock", "Once no git is running");
    kill(git.pid, SIGKILL);
    user(": > fifo");
    child_finish(git);
    static const struct verdict_row rows[] = {
        {"path.protected", "rm .git/index.lock .git/HEAD"},
        {"path.protected", "rm .git/hooks/a.lock"},
        {"path.protected", "xargs rm .git/index.lock"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    must_run("rm -f .git/index.lock");
    must_run("git commit -am More");
}
