/* `make install` and `make uninstall`, with the programs that are already built. */
#include "base/path.h"
#include "tests/support/services.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(install, .init = fixture_open, .fini = fixture_close);

static struct result make(const char *target, const char *prefix, const char *destdir)
{
    return HOST("make", "-s", "-C", fixture.source, "--old-file=all", target,
                format("BUILD=%s", path_parent(&fixture.arena, fixture.program)), format("PREFIX=%s", prefix),
                format("DESTDIR=%s", destdir));
}

static void must_make(const char *target, const char *prefix, const char *destdir)
{
    const struct result result = make(target, prefix, destdir);
    cr_assert_eq(result.status, 0, "make %s: %s", target, result.err);
}

Test(install, runs_a_command_and_a_review_then_leaves_nothing)
{
    const char *prefix = format("%s/Jo's R&D tools", fixture.root);
    must_make("install", prefix, "");
    const char *installed = format("%s/bin/safesh", prefix);
    const struct result run = HOST(installed, "-c", "echo installed");
    cr_expect_str_eq(run.out, "installed\n", "%s", run.err);

    const struct mock services = services_start();
    fixture_configure(format("packages:\n  %s\n", services_urls(&services)));
    SERVICES_LIST(&services, "npm:popular", .stars = 54321);
    const struct result review = HOST(installed, "vet", "npm:popular");
    cr_expect(strstr(review.out, "54321"), "%s%s", review.out, review.err);
    cr_expect(strstr(HOST(installed, "vet", "npm:invented").out, "package.missing"));
    cr_expect(strstr(fixture_read(format("%s/share/safesh/apparmor/safesh", prefix)), installed));

    must_make("uninstall", prefix, "");
    cr_expect_str_empty(HOST("find", prefix, "!", "-type", "d", "-o", "-name", "*safesh*").out);
    must_make("uninstall", prefix, "");
}

Test(install, destdir_stages_files_and_is_not_written_into_them)
{
    const char *stage = format("%s/stage", fixture.root), *prefix = format("%s/prefix", fixture.root);
    const char *other = format("%s%s/bin/other", stage, prefix);
    fixture_write(other, "");
    must_make("install", prefix, stage);
    cr_expect_not(fixture_exists(prefix));
    cr_expect(fixture_exists(format("%s%s/share/man/man5/safesh.yaml.5", stage, prefix)));
    cr_expect_str_empty(HOST("grep", "-rlF", stage, stage).out);
    must_make("uninstall", prefix, stage);
    cr_expect_str_eq(HOST("find", stage, "!", "-type", "d").out, format("%s\n", other));
}

Test(install, prefix_may_start_with_a_tilde_but_not_be_relative)
{
    const char *stage = format("%s/stage/", fixture.root);
    must_make("install", "~/.local", stage);
    cr_expect(fixture_exists(format("%s%s/.local/bin/safesh", stage, fixture.home)));
    const struct result relative = make("install", "local", stage);
    cr_expect_neq(relative.status, 0);
    cr_expect(strstr(relative.err, "PREFIX must be an absolute path"), "%s", relative.err);
}
