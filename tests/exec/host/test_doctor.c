#include "exec/host/diagnosis.h"
#include "tests/exec/script.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(doctor, .init = fixture_open, .fini = fixture_close);

Test(doctor, passes_in_a_workspace_and_outside_one)
{
    expect_part(SAFESH("doctor").out, fixture.workspace);
    cr_assert_eq(chdir(fixture.home), 0);
    const struct result result = SAFESH("doctor");
    cr_expect_eq(result.status, 0, "%s", result.out);
    expect_part(result.out, "ok    confinement");
    expect_part(result.out, "commits as test@example.invalid");
    cr_expect_eq(strstr(result.out, "ordinary user") != NULL, geteuid() == 0);
    expect_part(SAFESH("doctor", "--json").out, "{\"check\":\"sandbox\",\"status\":\"ok\"");
}

Test(doctor, says_how_to_get_bwrap)
{
    setenv("PATH", format("%s/photos", fixture.home), 1);
    const struct result result = SAFESH("doctor");
    cr_expect_eq(result.status, 125);
    expect_part(result.out, "apt install bubblewrap");
}

Test(doctor, a_sandbox_that_fails_is_told_from_a_command_that_fails)
{
    fixture_write("../tools/bwrap", "#!/bin/sh\necho 'bwrap: Unknown option --as-pid-1' >&2\nexit 1\n");
    cr_assert_eq(chmod("../tools/bwrap", 0755), 0);
    setenv("PATH", format("%s/tools:%s", fixture.home, getenv("PATH")), 1);
    const struct result result = SAFESH("-c", "touch made");
    cr_expect_eq(result.status, 125);
    expect_part(result.err, "safesh: the sandbox did not start (bwrap: Unknown option");
    cr_expect(!fixture_exists("made"));
    expect_part(SAFESH("doctor").out, "0.6 or later");
}

Test(doctor, names_the_remedy_for_each_kind_of_machine)
{
    static const struct {
        const char *file, *text, *remedy;
    } machines[] = {
        {"proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n", "WSL1"},
        {"proc/sys/kernel/osrelease", "5.15.90.1-microsoft-standard-WSL2\n", "security policy"},
        {"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "apparmor_parser"},
        {"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0\n", "security policy"},
        {"proc/sys/user/max_user_namespaces", "0\n", "sysctl"},
        {".dockerenv", "", "container"},
    };
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        const char *root = format("%s/machine%zu", fixture.root, i);
        fixture_write(format("%s/%s", root, machines[i].file), machines[i].text);
        expect_part(diagnosis_remedy(&fixture.arena, root, "Permission denied"), machines[i].remedy);
    }
}

Test(doctor, checks_the_project_and_its_remedies_work)
{
    fixture_write("package.json", "{}");
    fixture_write("../.npm/_cacache/entry", "");
    fixture_write(".gitattributes", "a.txt filter=lfs\n");
    fixture_write(".git/hooks/pre-commit", "#!/usr/bin/env linter\n");
    fixture_write("../tools/linter", "#!/bin/sh\n");
    cr_assert(chmod(".git/hooks/pre-commit", 0755) == 0 && chmod("../tools/linter", 0755) == 0);
    HOST("git", "config", "--global", "commit.gpgSign", "true");
    HOST("git", "config", "--global", "gpg.format", "ssh");
    HOST("git", "config", "--global", "user.signingKey", "~/key");
    fixture_write("../old/git-lfs", "#!/bin/sh\nexit 1\n");
    cr_assert_eq(chmod("../old/git-lfs", 0755), 0);
    const char *path = format("%s", getenv("PATH"));
    setenv("PATH", format("%s/old:%s", fixture.home, path), 1);
    setenv("APP_ENV", "postgres://me:Zr8Tn9fQ2x@db", 1);
    struct result result = SAFESH("doctor");
    cr_expect_eq(result.status, 125);
    static const char *const findings[] = {
        "ok    interpreters",           "linter is missing", "fail  signing", "fail  lfs",
        "copy on write: .npm/_cacache", "secrets: APP_ENV"};
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        expect_part(result.out, findings[i]);

    setenv("PATH", format("%s/tools:%s", fixture.home, path), 1);
    HOST("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "../key");
    HOST("git", "lfs", "install", "--skip-repo");
    const char *objects = HOST("git", "count-objects").out;
    result = SAFESH("doctor");
    cr_expect_eq(result.status, 0, "%s", result.out);
    expect_part(result.out, "a trial commit was signed");
    const char *later = HOST("git", "count-objects").out;
    cr_expect_str_eq(later, objects);
}
