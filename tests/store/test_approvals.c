#include "store/approvals.h"
#include "store/audit.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(stored_approvals, .init = fixture_open, .fini = fixture_close);

#define ENTRY "state/approvals/b295edf4e490195e.json"

static const struct approval subject = {.command = "cat .env", .cwd = "/project"};
static struct error error;

static enum approval_status standing_with(const char *contents)
{
    fixture_write(ENTRY, contents);
    struct approval found;
    const bool was_read = approvals_find(&fixture.arena, "state", &subject, &found, &error);
    cr_assert(was_read, "%s", error.text);
    return found.status;
}

Test(stored_approvals, reads_version_1_and_approves_nothing_else)
{
    const char *sample = fixture_read(format("%s/tests/store/approval-v1.json", fixture.source));
    cr_expect_eq(standing_with(sample), APPROVAL_ONCE);
    cr_expect_eq(standing_with(format("%.60s", sample)), APPROVAL_NONE);
    cr_expect_eq(standing_with("{\"version\":1,\"standing\":\"always\"}"), APPROVAL_NONE);
    char *nameless = arena_string(&fixture.arena, sample);
    strstr(nameless, "\"id\"")[1] = 'x';
    cr_expect_eq(standing_with(nameless), APPROVAL_NONE);
    char *colliding = arena_string(&fixture.arena, sample);
    *strstr(colliding, "cat ") = 'b';
    cr_expect_eq(standing_with(colliding), APPROVAL_NONE);
}

Test(stored_approvals, stops_at_a_newer_version)
{
    fixture_write(ENTRY, "{\"version\":2}");
    struct approval found;
    const bool was_read = approvals_find(&fixture.arena, "state", &subject, &found, &error);
    cr_expect(!was_read && strstr(error.text, "newer safesh"));
}

Test(stored_approvals, ids_outlive_the_log_and_the_counter)
{
    const char *state = format("%s/state", fixture.workspace);
    const char *const lost[] = {"state/audit.jsonl", "state/last-id", "state/audit.jsonl"};
    for (size_t i = 0; i < COUNT_OF(lost); i++) {
        const char *id = audit_begin(&fixture.arena, state, json_object(&fixture.arena), &error);
        cr_assert_str_eq(id, format("%zu", i + 1));
        cr_assert_eq(unlink(lost[i]), 0);
    }
}
