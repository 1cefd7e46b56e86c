#include "store/packages.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(approved_packages, .init = fixture_open, .fini = fixture_close);

static enum approver approver_of(const char *label)
{
    struct error error;
    const cJSON *loaded = packages_load(&fixture.arena, fixture.workspace, &error);
    cr_assert(loaded, "%s", error.text);
    return packages_approver(loaded, label);
}

static bool add(const char *label, enum approver by, struct error *error)
{
    return packages_add(fixture.workspace, &(struct approved_package){label, "1.0.0", by}, "1", error);
}

Test(approved_packages, format_1_stays_readable_and_an_approval_only_grows)
{
    fixture_write("packages.json", fixture_read(format("%s/tests/store/packages-v1.json", fixture.source)));
    cr_expect_eq(approver_of("npm:left-pad"), APPROVER_REVIEW);
    cr_expect_eq(approver_of("npm:requests"), APPROVER_NONE);
    struct error error;
    cr_assert(add("npm:left-pad", APPROVER_USER, &error) && add("pypi:requests", APPROVER_REVIEW, &error));
    cr_expect_eq(approver_of("npm:left-pad"), APPROVER_USER);
    cr_expect_eq(approver_of("pypi:requests"), APPROVER_USER);
}

Test(approved_packages, a_damaged_file_approves_nothing_and_a_newer_one_is_left_alone)
{
    fixture_write("packages.json", "{\"version\":1,\"packages\":{\"npm:a\":{\"by\":\"user\"}");
    cr_expect_eq(approver_of("npm:a"), APPROVER_NONE);
    fixture_write("packages.json", "{\"version\":2}");
    struct error error;
    cr_assert_not(add("npm:a", APPROVER_USER, &error));
    cr_expect(strstr(error.text, "newer safesh"));
    cr_expect_str_eq(fixture_read("packages.json"), "{\"version\":2}");
}
