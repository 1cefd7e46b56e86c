/* The rules for build tools and gh: what their examples cannot say, such as codes, profiles and real runs. */
#include "tests/support/fixture.h"

#include <criterion/criterion.h>

TestSuite(builders, .init = fixture_open, .fini = fixture_close);

Test(builders, named_packages_wait_for_review)
{
    static const struct verdict_row rows[] = {
        {"package.unreviewed", "cargo +nightly add --features derive serde"},
        {"package.unreviewed", "cargo install --version 14.0.0 ripgrep"},
        {"package.unreviewed", "go get -u example.invalid/a"},
        {"package.unreviewed", "go run example.invalid/a@latest"},
        {"package.unreviewed", "mvn dependency:get -Dartifact=a:b:1"},
        {"package.unsupported", "mise use node@22"},
        {"package.unreviewed", "mise exec -- go install example.invalid/a@v1"},
        {"allow", "go get example.invalid/a@none"},
        {"allow", "cargo install --path ."},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(builders, a_projects_wrapper_script_keeps_its_rule)
{
    fixture_write("gradlew", "#!/bin/sh\n");
    fixture_write("mvnw", "#!/bin/sh\n");
    static const struct verdict_row rows[] = {
        {"allow", "./gradlew build"},
        {"rule.ask", "./gradlew publish"},
        {"allow", "./mvnw verify"},
        {"rule.ask", "./mvnw deploy"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(builders, no_profile_lets_gh_change_a_branch_unasked)
{
    static const struct verdict_row rows[] = {
        {"ask", "gh pr merge 7 --admin"},
        {"ask", "gh repo sync o/r -b main"},
        {"ask", "gh api --method PATCH repos/o/r/git/refs/heads/main -f sha=1"},
        {"ask", "gh api repos/o/r/merges -f base=main -f head=topic"},
        {"ask", "gh api graphql --raw-field 'query=mutation{updateRef}'"},
        {"rule.push_forced", "gh repo sync --force"},
        {"rule.untrusted", "xargs gh api"},
    };
    expect_verdicts("standard", rows, COUNT_OF(rows));
    expect_verdicts("strict", rows, COUNT_OF(rows));
    expect_verdicts("container", rows, COUNT_OF(rows));
}

Test(builders, gh_checks_out_only_in_the_workspaces_repository)
{
    must_run("git init -q /tmp/other");
    static const struct verdict_row rows[] = {
        {"allow", "gh pr checkout 7"},
        {"rule.git_repository", "env -C /tmp/other gh pr checkout 7"},
        {"path.nested_repository", "git clean -dff"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(builders, strict_passes_gits_listing_forms)
{
    static const struct verdict_row rows[] = {
        {"allow", "git notes"},
        {"allow", "git notes --ref review show HEAD"},
        {"allow", "git bisect log"},
        {"allow", "git sparse-checkout list"},
        {"rule.strict", "git notes add -m list"},
        {"rule.strict", "git bisect start"},
        {"rule.strict", "git sparse-checkout set list"},
    };
    expect_verdicts("strict", rows, COUNT_OF(rows));
}

Test(builders, bisect_runs_a_judged_command)
{
    must_run("git commit -q --allow-empty -m good");
    fixture_write("broken", "");
    must_run("git add broken");
    must_run("git commit -q -m bad");
    must_run("git commit -q --allow-empty -m later");
    must_run("git bisect start HEAD HEAD~3");
    must_run("git bisect run test ! -e broken");
    cr_assert_str_eq(must_run("git log -1 --format=%s refs/bisect/bad"), "bad\n");
    must_run("git bisect log");
}

Test(builders, make_builds_with_its_grants)
{
    fixture_write("hello/hello.c", "#include <stdio.h>\nint main(void) { return puts(\"hello\") < 0; }\n");
    must_run("make -C hello hello");
    cr_assert_str_eq(must_run("hello/hello"), "hello\n");
}
