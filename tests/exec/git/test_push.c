/* The guard on pushes, the agent's own branches, and what an approval covers. */
#include "tests/exec/remotes/server.h"

#include <stdlib.h>

static void open_on_topic(void)
{
    open_remote();
    set_origin(origin);
    user("git switch -q topic; git commit -q --allow-empty -m Work");
}

TestSuite(push_guard, .init = open_on_topic, .fini = close_remote);

static void expect_remote_unchanged(const char *command, const char *words)
{
    const char *before = user(format("git ls-remote %s", origin));
    expect_failure(command, words);
    const char *after = user(format("git ls-remote %s", origin));
    cr_expect_str_eq(after, before, "%s", command);
}

static void approve(const char *command)
{
    const char *said = SAFESH("-c", command).err, *id = strstr(said, "safesh approve ");
    cr_assert_not_null(id, "%s", said);
    cr_assert_eq(SAFESH("approve", format("%lu", strtoul(id + strlen("safesh approve "), NULL, 10))).status,
                 0);
}

Test(push_guard, protects_the_default_branch_whatever_its_name)
{
    user(format("git -C %s branch -m main develop", origin));
    expect_remote_unchanged("git push origin HEAD:develop", "a protected branch");
    expect_remote_unchanged("git push --no-verify origin HEAD:develop topic", "a protected branch");
    expect_remote_unchanged("git push origin HEAD:develop --no-veri", "a protected branch");
    user("git fetch -q; git remote set-head origin -a");
    expect_verdicts(NULL, &(struct verdict_row){"rule.push_protected", "git push origin HEAD:develop"}, 1);
    fixture_configure("git: {protected_branches: []}\n");
    must_run("git push origin HEAD:develop");
}

Test(push_guard, refuses_what_the_gate_did_not_foresee)
{
    user("git tag -m Release v1; git config --global push.followTags true");
    expect_remote_unchanged("git push origin topic", "--no-follow-tags");
    must_run("git push --no-follow-tags origin topic");
    user("git update-ref refs/remotes/a/main topic; git config --global --unset push.followTags");
    expect_remote_unchanged("git push origin 'refs/remotes/a/*:refs/heads/*'", "a protected branch");
    expect_remote_unchanged("git push origin a/main", "not a branch");
}

Test(push_guard, changes_no_branch_while_the_default_one_is_unknown)
{
    must_run("git push origin topic");
    user(format("git commit -q --allow-empty -m More; git -C %s config uploadpack.allowFilter broken",
                origin));
    expect_failure("git push origin topic", "which is its default branch");
    cr_expect_str_neq(remote_has("topic"), user("git rev-parse HEAD"));
}

Test(push_guard, sees_through_a_group_of_remotes)
{
    user("git config remotes.all origin; git config remote.origin.push refs/heads/topic:refs/heads/main");
    if (HOST("git", "push", "-n", "all").status != 0)
        cr_skip_test("this git cannot push to a group");
    expect_remote_unchanged("git push all", "a protected branch");
    user("git config remote.origin.push +refs/heads/main:refs/heads/team; git push -q origin topic:team");
    expect_remote_unchanged("git push all", "replacing commits");
    user("git config remote.origin.push :refs/heads/team");
    expect_remote_unchanged("git push all", "deleting");
}

Test(push_guard, lets_the_agent_rewrite_a_branch_until_someone_else_pushes_to_it)
{
    const struct verdict_row own[] = {{"allow", "git push --force-with-lease"},
                                      {"allow", "gh pr create --fill"}},
                             shared[] = {{"rule.push_forced", "git push --force-with-lease"},
                                         {"ask", "gh pr create --fill"}};
    must_run("git push -n -u origin topic");
    user("git push -qu origin topic");
    expect_verdicts(NULL, shared, COUNT_OF(shared));
    must_run("git switch -c night");
    must_run("git push -u origin night");
    must_run("git commit --amend --allow-empty -m Reworded");
    expect_verdicts(NULL, own, COUNT_OF(own));
    must_run("git push --force-with-lease");
    const char *theirs = user(format("cd %s; id=$(git commit-tree -p night -m Theirs night^{tree});"
                                     "git update-ref refs/heads/night $id; printf $id",
                                     origin));
    user(format("git fetch -q %s night", origin));
    expect_remote_unchanged(format("git push --force-with-lease=night:%s", theirs), "did not push");
    must_run("git pull");
    must_run("git commit --allow-empty -m More");
    must_run("git push");
    expect_verdicts(NULL, shared, COUNT_OF(shared));
}

/* The user's own proxy leads to forge.test, so no name is looked up. */
static void serve_forge(void)
{
    user(
        format("cd %s; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
               "-addext subjectAltName=DNS:forge.test -keyout tls.pem -out ~/ca.pem; cat ~/ca.pem >> tls.pem",
               served));
    serve("forge");
    setenv("https_proxy", format("http://127.0.0.1:%s", port), 1);
    setenv("SSL_CERT_FILE", format("%s/ca.pem", fixture.home), 1);
    setenv("GH_HOST", "forge.test", 1);
    setenv("GH_ENTERPRISE_TOKEN", "open-sesame", 1);
    fixture_write("../.git-credentials", "https://ada:open-sesame@forge.test\n");
    user("git config credential.helper store; git config --global http.sslCAInfo '~/ca.pem'; git fetch -q");
    set_origin("https://forge.test/served/origin.git");
}

Test(push_guard, lets_the_agent_open_and_tend_only_its_own_pull_request)
{
    serve_forge();
    must_run("git push -u origin topic");
    must_run("gh pr create --fill --repo forge.test/served/origin --head topic");
    must_run("gh pr edit 7 --title Better");
    must_run("gh pr comment --body Done");
    const char *changes = fixture_read(format("%s/changes", served));
    expect_part(changes, "\"headRefName\": \"topic\"");
    expect_part(changes, "\"title\": \"Better\"");
    expect_part(changes, "\"body\": \"Done\"");
    expect_part(SAFESH("log", "--json").out,
                "\"pull_requests\":[\"https://forge.test/served/origin/pull/7\"]");
    const char *report = SAFESH("report").out, *section = strstr(report, "Pull requests (1)");
    expect_part(report, "1 push, 1 pull request");
    expect_part(section ? section : "", "https://forge.test/served/origin/pull/7");
    static const struct verdict_row rows[] = {
        {"allow", "gh pr edit --title New"},
        {"allow", "gh pr edit 7 --add-label bug"},
        {"allow", "gh pr comment topic -b Done"},
        {"allow", "gh pr comment https://forge.test/served/origin/pull/7 -b Done"},
        {"allow", "gh pr create -R served/origin -H topic -B main -t T -b B"},
        {"ask", "gh pr comment 8 -b Done"},
        {"ask", "gh pr comment 7 --delete-last"},
        {"ask", "gh pr edit 7 -R other/origin -t T"},
        {"ask", "gh pr create -H main --fill"},
        {"ask", "GH_REPO=other/origin gh pr create --fill"},
        {"ask", "gh pr merge 7"},
        {"ask", "gh pr close 7"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    expect_verdicts("strict", &(struct verdict_row){"ask", "gh pr create --fill"}, 1);
    write_script("../bin/gh", "");
    setenv("PATH", format("%s/bin:%s", fixture.home, getenv("PATH")), 1);
    approve("gh pr merge");
    user("git switch -qc other");
    expect_failure("gh pr merge", "held");
    user("git switch -q topic");
    must_run("gh pr merge");
    user("git remote add upstream https://example.invalid/a.git");
    expect_verdicts(NULL, &(struct verdict_row){"ask", "gh pr create --fill"}, 1);
}

Test(push_guard, an_approval_covers_one_remote_ref_and_commit)
{
    user("git push -qu origin topic; git switch -qc team; git push -qu origin team; git reset -q --hard main;"
         "git switch -q topic; git commit -q --amend --allow-empty -m Reworded");
    const char *head = user("git rev-parse HEAD");
    SAFESH("-c", "git push --force-with-lease");
    expect_part(SAFESH("pending").out,
                format("push to %s: %.16s as refs/heads/topic in place of", origin, head));
    approve("git push --force-with-lease");
    user("git switch -q team");
    expect_remote_unchanged("git push --force-with-lease", "held");
    user("git switch -q topic; git commit -q --allow-empty -m Unseen");
    expect_remote_unchanged("git push --force-with-lease", "held");
    user("git reset -q --hard HEAD~1");
    must_run("git push --force-with-lease");
    const char *pushed = remote_has("topic");
    cr_expect_str_eq(pushed, head);
}

Test(push_guard, an_approved_tag_goes_out)
{
    user("git tag -m One v1; git tag v2; git tag v3");
    static const char *const pushes[] = {"git push origin v1", "git push origin v2:v9",
                                         "git push --tags origin"};
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        approve(pushes[i]);
        must_run(pushes[i]);
    }
    cr_expect_str_not_empty(remote_has("v3"));
}

Test(push_guard, log_and_undo_say_that_a_push_stays)
{
    must_run("git push -u origin topic");
    expect_part(SAFESH("log").out, "stays on the remote");
    expect_part(SAFESH("log", "--json").out,
                format("\"pushed\":[{\"remote\":\"origin\",\"ref\":\"refs/heads/topic\","
                       "\"commit\":\"%.40s\"}]",
                       remote_has("topic")));
    expect_part(SAFESH("undo", "1").err,
                "request 1 pushed refs/heads/topic to origin. That stays on the remote");
}
