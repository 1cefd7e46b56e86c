/* git's rule and its checks, but for pushes. */
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(git, .init = fixture_open, .fini = fixture_close);

Test(git, allows_everyday_work)
{
    static const struct verdict_row rows[] = {
        {"allow", "git log -C -c --grep /etc/shadow -S '~/photos' HEAD~2..main -- ':!x'"},
        {"allow", "git diff -C a.txt"},
        {"allow", "git show main:\"my docs\"/café.txt"},
        {"allow", "git switch -c core.hooksPath=x"},
        {"allow", "git commit -C HEAD --amend"},
        {"allow", "git commit -m ../photos/keep.jpg"},
        {"allow", "git checkout main -- .claude/settings.json"},
        {"allow", "git check-ignore .env"},
        {"allow", "git rm -r --cached ."},
        {"allow", "git rm -r src"},
        {"allow", "git add out"},
        {"allow", "git restore --staged .env out"},
        {"allow", "git ls-files ':!'src"},
        {"allow", "git mv src/a.c ."},
        {"allow", "git stash -u -m 'a b'"},
        {"allow", "git stash drop stash@{0}"},
        {"allow", "git gc"},
        {"allow", "git gc --prune=never"},
        {"allow", "git fetch origin +main:refs/remotes/origin/main"},
        {"allow", "git clone ssh://[::1]/a.git /tmp/a"},
        {"allow", "git submodule update --init --recursive"},
        {"allow", "GIT_AUTHOR_DATE='2020-01-01 00:00' TZ=UTC git commit -m x"},
        {"allow", "xargs git add"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git, holds_what_undo_cannot_bring_back)
{
    static const struct verdict_row rows[] = {
        {"rule.git_history", "git gc --aggressive --pru=all"},
        {"rule.git_history", "git reflog delete HEAD@{1}"},
        {"rule.git_history", "git filter-branch --tree-filter true"},
        {"rule.git_worktree", "git worktree prune -v"},
        {"rule.git_worktree", "git worktree add -b fix /tmp/fix"},
        {"rule.git_worktree", "git worktree remove sibling"},
        {"rule.git_worktree", "git worktree add ../fix"},
        {"rule.git_worktree", "git worktree move src ../fix"},
        {"path.", "git rm -r .claude"},
        {"path.secret", "git add -f .env"},
        {"path.", "git diff a.txt out/keep.jpg"},
        {"path.", "git restore ../photos/keep.jpg"},
        {"path.", "git archive -o ../photos/keep.jpg HEAD"},
        {"path.", "git clone https://example.invalid/a.git ../a"},
        {"path.", "git --git-dir=../photos log"},
        {"ask", "git lg"},
        {"deny", "git http-push https://example.invalid/a.git main"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git, runs_no_chosen_program_with_its_grants)
{
    static const struct verdict_row rows[] = {
        {"rule.git_program", "git pull --upload-p ./x origin"},
        {"rule.git_program", "git clone -qu ./x https://example.invalid/a.git"},
        {"rule.git_program", "git clone -c core.sshCommand=./x host:a.git"},
        {"rule.git_program", "git fetch 'ext::./x a'"},
        {"rule.git_program", "git remote add x ext::./x"},
        {"rule.git_program", "git --exec-path=. fetch"},
        {"deny", "xargs git fetch"},
        {"deny", "PATH=. git commit"},
        {"deny", "env GIT_CONFIG_COUNT=1 git fetch"},
        {"deny", "GIT_DIR=/tmp/x git fetch"},
        {"deny", "GIT_EDITOR=./x git commit"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git, reads_any_setting_and_writes_harmless_ones)
{
    static const struct verdict_row rows[] = {
        {"allow", "git config --global --list"},
        {"allow", "git config core.hooksPath"},
        {"allow", "git config get core.hooksPath"},
        {"allow", "git config --get-regexp alias push"},
        {"allow", "git config --local USER.Email a@example.invalid"},
        {"allow", "git config set pull.rebase true"},
        {"allow", "git config --unset user.name"},
        {"allow", "git config -f .gitmodules submodule.x.branch main"},
        {"allow", "git -c core.editor=true -c color.ui rebase --continue"},
        {"allow", "git -c core.editor=./x -c color.ui rebase --continue"},
        {"rule.git_config", "git -c core.editor=./x -c color.ui pull --rebase"},
        {"rule.git_config", "git --config-env=core.editor=X commit"},
        {"rule.git_config", "git config core.editor true"},
        {"rule.git_config", "git config core.hooksPath --get"},
        {"rule.git_config", "git config set alias.p push"},
        {"rule.git_config", "git config --add remote.origin.push topic:main"},
        {"rule.git_config", "git config --replace-all push.default matching simple"},
        {"rule.git_config", "git config --unset core.hooksPath"},
        {"rule.git_config", "git config --rename-section color alias"},
        {"rule.git_config", "git config --glob user.name x"},
        {"path.", "git config -f .git/config alias.p push"},
        {"path.", "git config --file ~/.gitconfig user.name x"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git, keeps_credentials_from_repositories_that_project_code_can_write)
{
    fixture_write("make.sh",
                  "git init -q nested; git init -q --bare bare; git init -q plain; git init -q /tmp/r\n"
                  "git -C nested config core.sshCommand ./x; git -C bare config core.sshCommand ./x\n");
    must_run("sh make.sh");
    cr_assert_eq(HOST("git", "worktree", "add", "-q", "linked", "topic").status, 0);
    static const struct verdict_row rows[] = {
        {"rule.git_repository", "git -C nested fetch"},
        {"rule.git_repository", "git -C nested push origin topic"},
        {"rule.git_repository", "git -C bare/refs fetch"},
        {"rule.git_repository", "git --git-dir nested/.git pull"},
        {"rule.git_repository", "git -C bare --bare fetch"},
        {"rule.git_repository", "git -C /tmp/r fetch"},
        {"allow", "git -C plain fetch"},
        {"allow", "git -C nested commit -m x"},
        {"allow", "git -C nested clone https://example.invalid/a.git"},
        {"allow", "git -C linked push origin HEAD"},
        {"rule.push_protected", "git -C linked --git-dir ../.git push origin HEAD"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git, strict_asks_for_every_change_but_add_and_commit)
{
    static const struct verdict_row rows[] = {
        {"allow", "git add -A"},
        {"allow", "git commit -m x"},
        {"allow", "git branch -avv"},
        {"allow", "git branch --contains HEAD"},
        {"allow", "git tag -l 'v*'"},
        {"allow", "git stash list"},
        {"allow", "git remote -v"},
        {"allow", "git worktree list"},
        {"allow", "git reflog -5"},
        {"allow", "git config user.name"},
        {"allow", "git clean -dn"},
        {"ask", "git branch fix"},
        {"ask", "git branch -u origin/main"},
        {"ask", "git tag v1"},
        {"ask", "git stash"},
        {"ask", "git stash pop"},
        {"ask", "git config user.name x"},
        {"ask", "git clean -fd"},
        {"ask", "git ls-remote origin"},
    };
    expect_verdicts("strict", rows, COUNT_OF(rows));
}

Test(git, gives_hooks_of_a_nested_repository_no_access_to_the_workspaces_own)
{
    cr_assert_eq(HOST("git", "init", "-q", "nested").status, 0);
    fixture_write("nested/.git/hooks/pre-commit", "#!/bin/sh\ntouch ran ../.git/reached\nexit 0\n");
    cr_assert_eq(HOST("chmod", "+x", "nested/.git/hooks/pre-commit").status, 0);
    must_run("git -C nested commit --allow-empty -m x");
    cr_expect(fixture_exists("nested/ran"));
    cr_expect_not(fixture_exists(".git/reached"));
}

Test(git, has_the_grants_that_each_form_needs)
{
    static const char *const commands[] = {
        "git switch -c fix",
        "git branch -m work",
        "git branch -u topic",
        "git tag -a v1 -m x",
        "git config pull.rebase true",
        "git config --unset pull.rebase",
        "git mv a.txt b.txt",
        "git stash",
        "git stash pop",
        "git commit -am x",
        "git format-patch -1",
        "git clean -f",
        "git worktree add .worktrees/a topic",
        "git worktree remove .worktrees/a",
        "git init --bare /tmp/remote.git",
        "git remote add local /tmp/remote.git",
        "git push -u local HEAD",
        "git pull",
        "git clone -b work /tmp/remote.git /tmp/copy",
        "git gc",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(commands[i]);
    cr_expect_str_eq(must_run("git -C /tmp/copy ls-files b.txt"), "b.txt\n");
}

Test(git, names_a_repository_that_lies_above_the_workspace)
{
    const struct result result = SAFESH("check", "--json", "--workspace", "src", "-c", "git status");
    cr_expect(strstr(result.out, "rule.git_repository") && strstr(result.out, fixture.workspace), "%s",
              result.out);
    cr_expect_eq(SAFESH("check", "--workspace", "src", "-c", "git diff --no-index a.c b.c").status, 0);
}

Test(git, starts_a_repository_below_one_of_dotfiles)
{
    cr_assert_eq(HOST("git", "init", "-q", fixture.home).status, 0);
    const struct result result = SAFESH("--workspace", "../photos", "-c", "git init -q");
    cr_expect(result.status == 0 && fixture_exists("../photos/.git/HEAD"), "%s", result.err);
}
