/* The push check: by spelling, and against what git itself says that it would push. */
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(git_push, .init = fixture_open, .fini = fixture_close);

static struct result git(const char *words)
{
    struct strings argv = strings_split(&fixture.arena, format("git %s", words), " ");
    return child_finish(child_start(argv.items, NULL));
}

/* Semicolons divide the commands. */
static void prepare(const char *commands)
{
    struct strings list = strings_split(&fixture.arena, commands, ";");
    VEC_EACH (command, &list) {
        struct result result = git(*command);
        cr_assert_eq(result.status, 0, "git %s: %s", *command, result.err);
    }
}

Test(git_push, judges_every_spelling)
{
    prepare("tag v1");
    static const struct verdict_row rows[] = {
        {"allow", "git push origin main:fix"},
        {"allow", "git push origin topic:maintenance --force-if-includes"},
        {"allow", "git push -o main origin topic"},
        {"allow", "git push origin v1:refs/heads/fix"},
        {"allow", "git push --help"},
        {"allow", "git subtree push -P src origin pages"},
        {"rule.push_protected", "git push --dry-run"},
        {"rule.push_protected", "git push --repo=origin"},
        {"rule.push_protected", "git push --branches"},
        {"rule.push_protected", "git push https://example.invalid/a.git topic -- topic:master"},
        {"rule.push_protected", "git push origin HEAD~1:release/1.2"},
        {"rule.push_protected", "git push --force-with-lease origin main"},
        {"rule.push_protected", "git push --tags origin main"},
        {"rule.push_protected", "git subtree push --prefix src origin main"},
        {"rule.push_forced", "git push origin topic -vfu"},
        {"rule.push_forced", "git push origin +topic:fix"},
        {"rule.push_forced", "git subtree push -P src origin +pages"},
        {"rule.push_delete", "git push origin --del topic"},
        {"rule.push_delete", "git push -qd origin v1"},
        {"rule.push_delete", "git push origin :refs/tags/v1"},
        {"rule.push_delete", "git push origin 0000000000000000000000000000000000000000:topic"},
        {"rule.push_delete", "git push --mirr"},
        {"rule.push_delete", "git push --prune origin topic"},
        {"ask", "git push --force-w=topic:abc origin topic"},
        {"rule.push_tags", "git push origin v1"},
        {"rule.push_tags", "git push origin tag v2"},
        {"rule.push_tags", "git push origin HEAD:refs/tags/v2"},
        {"rule.push_tags", "git push --follow-tags origin topic"},
        {"rule.push_unknown", "git push origin HEAD:refs/for/main"},
        {"rule.git_config", "git -c push.default=upstream push origin topic"},
        {"rule.git_program", "git push --exec=./x origin topic"},
        {"deny", "xargs git push origin topic"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git_push, needs_a_named_target_when_head_is_detached)
{
    prepare("checkout -q --detach");
    static const struct verdict_row rows[] = {
        {"rule.push_unknown", "git push"},
        {"rule.push_unknown", "git push origin HEAD"},
        {"allow", "git push origin HEAD:refs/heads/fix"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git_push, is_refused_when_git_cannot_answer)
{
    fixture_write(".git/config", "[broken\n");
    expect_verdicts(NULL, &(struct verdict_row){"rule.push_unknown", "git push origin topic"}, 1);
}

Test(git_push, obeys_the_users_settings)
{
    fixture_configure("git: {protected_branches: ['live-*']}\n");
    prepare("config --global push.default upstream;"
            "config branch.topic.merge refs/heads/live-us; config --global remote.origin.mirror true");
    static const struct verdict_row rows[] = {
        {"rule.push_protected", "git push origin topic:live-eu"},
        {"rule.push_protected", "git push origin topic"},
        {"allow", "git push origin topic:fix"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(git_push, follows_the_settings_of_the_repository)
{
    prepare("remote add copy https://example.invalid/copy.git; config remote.copy.mirror true;"
            "config remote.origin.mirror off; config submodule.lib.url https://example.invalid/lib.git;"
            "config push.recurseSubmodules on-demand; config push.default tracking;"
            "config branch.topic.merge refs/heads/main");
    static const struct verdict_row rows[] = {
        {"rule.push_delete", "git push copy topic:fix"},
        {"rule.push_unknown", "git push origin topic:fix"},
        {"rule.push_protected", "git push origin topic"},
        {"allow", "git push --no-recurse-submodules origin topic:fix ^main"},
        {"allow", "git push --recurse-submodules=check origin topic:fix"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

/* The verdict that git's own account of the push calls for. NULL if git would refuse it anyway. */
static const char *verdict_by_git(const char *arguments)
{
    struct result result = git(format("push --dry-run --porcelain %s", arguments));
    if (result.status != 0)
        return NULL;
    if (strstr(result.out, ":refs/heads/main\t") || strstr(result.out, ":refs/heads/release/"))
        return "deny";
    return strstr(result.out, ":refs/tags/") ? "ask" : "allow";
}

static void expect_agreement(void)
{
    static const char *const pushes[] = {
        "",
        "origin",
        "fork",
        "--repo=fork",
        "--all",
        "origin :",
        "origin HEAD",
        "origin @",
        "origin topic",
        "fork topic",
        "origin heads/topic",
        "origin refs/heads/main",
        "origin topic:heads/main",
        "origin @:fix",
        "origin trunk",
        "origin v1",
        "origin v1:v2",
        "origin refs/heads/*",
        "origin refs/heads/to*",
        "origin refs/heads/to*:refs/heads/release/*",
        "origin refs/tags/*",
    };
    struct verdict_row rows[COUNT_OF(pushes)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        const char *want = verdict_by_git(pushes[i]);
        if (want)
            rows[count++] = (struct verdict_row){want, format("git push %s", pushes[i])};
    }
    cr_assert_gt(count, COUNT_OF(pushes) / 2);
    expect_verdicts(NULL, rows, count);
}

Test(git_push, agrees_with_git_under_each_setting)
{
    prepare(
        "init -q --bare ../remote.git; remote set-url origin ../remote.git; remote add fork ../remote.git;"
        "push -q origin main topic; tag v1; symbolic-ref refs/heads/trunk refs/heads/main");
    /* Each adds to those before it. */
    static const char *const steps[] = {
        "config push.default current",
        "checkout -q topic",
        "config push.default matching",
        "config push.default simple; branch -qu origin/topic",
        "branch -qu origin/main; config branch.topic.pushRemote fork",
        "config push.default upstream; config --unset branch.topic.pushRemote",
        "config push.default current; config remote.fork.push refs/heads/topic:refs/heads/main",
        "config remote.pushDefault fork",
        "config remote.fork.push refs/heads/*:refs/heads/mine/*",
        "config remote.fork.push HEAD; checkout -q main",
        "config --unset remote.fork.push; config remote.fork.mirror true",
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        prepare(steps[i]);
        expect_agreement();
    }
}
