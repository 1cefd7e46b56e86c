#include "base/json.h"
#include "base/text.h"
#include "run/session.h"
#include "store/approvals.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* Without masks, `cat .env` is a harmless request that is held. */
static void open_fixture(void)
{
    fixture_open();
    fixture_configure("secrets: {mask: false}\n");
}

TestSuite(approvals, .init = open_fixture, .fini = fixture_close);

#define EXPECT(...)                                                  \
    expect_verdicts(NULL, (const struct verdict_row[]){__VA_ARGS__}, \
                    sizeof((const struct verdict_row[]){__VA_ARGS__}) / sizeof(struct verdict_row))

static const char *hold(const char *command)
{
    const struct result result = SAFESH("--json", "-c", command);
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert(result.status == 126 && equals(json_string(object, "decision", ""), "ask"), "%s", result.out);
    return json_string(object, "id", "missing");
}

static size_t count_pending(void)
{
    return strings_split(&fixture.arena, SAFESH("pending", "--json").out, "\n").count;
}

Test(approvals, once_is_once_and_check_does_not_use_it)
{
    EXPECT({"ask", "cp .env copy"});
    cr_expect_eq(count_pending(), 0);
    const char *id = hold("cp .env copy");
    cr_expect_str_eq(hold("cp  '.env' copy # again"), id);
    cr_expect_eq(count_pending(), 1);
    cr_expect_eq(SAFESH("approve", id).status, 0);
    cr_expect(count_pending() == 0 && !fixture_exists("copy"));
    EXPECT({"allow", "cp .env copy"}, {"allow", "cp .en[v] copy"}, {"ask", "cp .env other"},
           {"ask", "A=1 cp .env copy"}, {"ask", "cp .env copy > log"}, {"ask", "cp .env copy 2>&1"});
    must_run("cp .env copy");
    cr_expect(fixture_exists("copy"));
    cr_expect_str_neq(hold("cp .env copy"), id);
    cr_expect_eq(SAFESH("approve", id).status, 125);
    cr_expect(strstr(SAFESH("log").out, "approved once"));
}

Test(approvals, the_folder_and_the_input_are_part_of_a_request)
{
    cr_assert_eq(SAFESH("approve", hold("frob")).status, 0);
    cr_expect_eq(SAFESH("check", "-c", "frob").status, 0);
    cr_expect_eq(SAFESH("check", "--cwd", "src", "-c", "frob").status, 126);
    const char *row = "{\"command\": \"frob\", \"stdin\": \"x\"}\n";
    cr_expect(
        strstr(child_finish(child_start(ARGV(fixture.program, "check", "--batch"), row)).out, "\"ask\""));
}

Test(approvals, one_of_many_callers_gets_a_single_approval)
{
    cr_assert_eq(SAFESH("approve", hold("cat .env")).status, 0);
    struct child children[12];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = child_start(ARGV(fixture.program, "-c", "cat .env"), NULL);
    size_t ran = 0, held = 0;
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        const int status = child_finish(children[i]).status;
        ran += status == 0;
        held += status == 126;
    }
    cr_expect(ran == 1 && held == COUNT_OF(children) - 1, "%zu ran, %zu held", ran, held);
    cr_expect_eq(count_pending(), 1);
}

static bool waits_for_a_lock(struct child child)
{
    while (poll(&(struct pollfd){.fd = child.out_fd, .events = POLLIN}, 1, 5) == 0)
        if (strstr(fixture_read("/proc/locks"), format("-> FLOCK  ADVISORY  WRITE %d ", child.pid)))
            return true;
    return false;
}

/* The test plays the caller that comes first. */
Test(approvals, a_caller_waits_while_another_takes_the_approval)
{
    struct session session;
    struct approvals all = {0};
    struct error error;
    cr_assert_eq(SAFESH("approve", hold("cat .env")).status, 0);
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, &session, &error) &&
              approvals_all(&fixture.arena, session.view.state, &all, &error) && all.count == 1);
    const int lock = approvals_lock(session.view.state, &error);
    const struct child second = child_start(ARGV(fixture.program, "-c", "cat .env"), NULL);
    cr_expect(waits_for_a_lock(second));
    cr_expect(approvals_remove(session.view.state, all.items, &error));
    close(lock);
    cr_expect_eq(child_finish(second).status, 126);
}

Test(approvals, always_lasts_until_rejected_and_a_rejection_is_told)
{
    const char *id = hold("cat .env");
    cr_assert_eq(SAFESH("approve", id, "--always").status, 0);
    must_run("cat .env");
    must_run("cat .env");
    EXPECT({"ask", "cat -n .env"});
    cr_assert_eq(SAFESH("reject", id).status, 0);
    const struct result told = SAFESH("-c", "cat .env");
    cr_expect(told.status == 126 && strstr(told.err, "rule.rejected"), "%s", told.err);
    cr_expect_eq(count_pending(), 0);
    cr_expect(strstr(SAFESH("pending", "--all").out, "rejected"));
    cr_expect(strstr(SAFESH("log", "--json").out, "\"answer\":\"rejected\""));
    cr_assert_eq(SAFESH("approve", id).status, 0);
    must_run("cat .env");
}

Test(approvals, a_program_is_approved_and_nothing_behind_it)
{
    const char *id = hold("timeout 5 frob .env");
    hold("frob other");
    cr_assert_eq(SAFESH("approve", "--always", id).status, 0);
    cr_expect_eq(count_pending(), 0);
    EXPECT({"allow", "frob a.txt"}, {"allow", "nice frob -x"}, {"path.secret", "timeout 5 frob .env"},
           {"rule.unknown", "/usr/bin/frob"}, {"rule.unknown", "blah"}, {"path.", "frob ~/photos/keep.jpg"});
    cr_expect_eq(SAFESH("-c", "frob").status, 127);
    cr_expect_eq(SAFESH("approve", id).status, 125);
    cr_assert_eq(SAFESH("reject", id).status, 0);
    EXPECT({"rule.unknown", "frob a.txt"});
}

Test(approvals, a_new_cause_gets_a_new_id)
{
    const char *id = hold("cat notes/n.md .env");
    fixture_configure("paths: {secret: ['*.md']}\nsecrets: {mask: false}\n");
    cr_expect_str_neq(hold("cat notes/n.md .env"), id);
    cr_expect_eq(SAFESH("approve", id).status, 125);
}

Test(approvals, a_deny_is_never_approved)
{
    cr_expect_eq(SAFESH("-c", "cat ~/photos/keep.jpg").status, 126);
    cr_expect_eq(SAFESH("approve", "1").status, 125);
    cr_assert_eq(SAFESH("approve", "--always", hold("cp .env copy")).status, 0);
    fixture_configure("paths: {protect: [copy]}\n");
    EXPECT({"path.protected", "cp .env copy"});
    cr_expect(strstr(SAFESH("-c", "cp .env copy").err, "path.protected"));
    cr_expect_not(fixture_exists("copy"));
}

Test(approvals, the_user_sees_what_would_run_as_text)
{
    hold("A='x y' frob src/*.c $'\\e[2J\\xff\\u202e\\u009b' 2>> log <<< $'a\\nb'");
    const char *shown = SAFESH("pending").out;
    cr_expect(strstr(shown,
                     "A='x y' frob src/a.c src/b.c $'\\x1b[2J\\xff\\xe2\\x80\\xae\\xc2\\x9b' 2>> log <<< "
                     "$'a\\nb'\n"),
              "%s", shown);
    for (const char *at = format("%s%s", shown, SAFESH("pending", "--json").out); *at; at++)
        cr_assert(*at == '\n' || (*at >= ' ' && *at <= '~'), "%s", at);
}

Test(approvals, the_sandbox_cannot_approve)
{
    const char *id = hold("cat .env");
    cr_assert_eq(HOST("cp", fixture.program, "copy-of-it").status, 0);
    fixture_write("s.sh", format("export HOME='%s'\n./copy-of-it --version && ./copy-of-it approve %s\n",
                                 fixture.home, id));
    const struct result result = SAFESH("-c", "sh s.sh");
    cr_expect(result.status == 125 && starts_with(result.out, "safesh "), "%s", result.err);
    cr_expect_str_eq(hold("cat .env"), id);
}

Test(approvals, names_a_wrong_call)
{
    cr_expect(strstr(SAFESH("approve").err, "by its id"));
    cr_expect(strstr(SAFESH("reject", "../1").err, "no request is held"));
    cr_expect(strstr(SAFESH("reject", "1", "--always").err, "does not go with"));
}
