#include "exec/sandbox/protocol.h"
#include "run/approval.h"
#include "run/output/capture.h"
#include "run/run.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(input, .init = fixture_open, .fini = fixture_close);

/* The sandbox starts the calling program again as its launcher, and here that is the test program. */
__attribute__((constructor)) static void serve_as_launcher(int argc, char **argv)
{
    if (argc > 1 && equals(argv[1], LAUNCHER_ARGUMENT))
        _exit(launcher_main(argc, argv));
}

static struct session session;
static struct capture out, err;
static struct error error;

static struct run send_request(const char *command, const char *input, size_t length)
{
    static struct request request;
    request = (struct request){
        .command = command, .command_length = strlen(command), .input = input, .input_length = length};
    struct run run = {.session = &session, .request = &request, .input_fd = -1};
    run.out = capture_open(&fixture.arena, &out);
    run.err = capture_open(&fixture.arena, &err);
    const bool worked = session_open(&fixture.arena, &(struct session_options){0}, &session, &error) &&
                        run_request(&fixture.arena, &run, &error);
    cr_assert(worked, "%s", error.text);
    return run;
}

Test(input, reaches_the_command_whole)
{
    enum { LARGE = 1 << 20 };
    cr_expect(send_request("cat > made", "a\n$b\n", 5).ran);
    cr_expect_str_eq(fixture_read("made"), "a\n$b\n");
    send_request("wc -c", arena_alloc(&fixture.arena, LARGE, 1), LARGE);
    const struct text counted = capture_text(&fixture.arena, &out);
    cr_expect_str_eq(text_string(&counted), "1048576\n");
}

Test(input, is_shown_and_approved_with_its_request)
{
    fixture_write("a.key", "");
    const struct run first = send_request("cat a.key -", "a\0b\n", 4);
    cr_assert(first.held);
    struct approval answered;
    const bool stored = approval_answer(&fixture.arena, session.view.state, first.id,
                                        (struct user_answer){.status = APPROVAL_ONCE}, &answered, &error);
    cr_assert(stored, "%s", error.text);
    cr_expect_str_eq(answered.input, "a\\0$'b\\n'");
    cr_expect(send_request("cat a.key -", "a\0c\n", 4).held);
    cr_expect(send_request("cat a.key -", "a\0b\n", 4).ran);
}
