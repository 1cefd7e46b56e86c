/* examples/agent_loop.py, with the real safesh and a scripted model. */
#include "base/path.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static void set_up(void)
{
    fixture_open();
    setenv("PATH", format("%s:%s", path_parent(&fixture.arena, fixture.program), getenv("PATH")), true);
}

TestSuite(agent_loop, .init = set_up, .fini = fixture_close);

#define COMMAND(text) format("{\"command\": \"%s\"}", (text))
#define LOOP(...)                                                                             \
    HOST("python3", format("%s/examples/agent_loop.py", fixture.source), "a task", "python3", \
         format("%s/tests/packaging/scripted_model.py", fixture.source), __VA_ARGS__)

static void expect_answer(struct result result, const char *answer)
{
    cr_expect_eq(result.status, 0, "%s", result.err);
    cr_expect_str_eq(result.out, format("%s\n", answer), "%s", result.out);
}

Test(agent_loop, follows_each_kind_of_step)
{
    expect_answer(LOOP(COMMAND("ls a.txt && echo yes || echo no"),
                       COMMAND("ls missing && echo yes || echo no; echo end"),
                       COMMAND("ls a.txt && ls src | wc -l"), COMMAND("ls missing && ls src | wc -l")),
                  "0:a.txt yes | 0:no end | 0:a.txt 2 | 2:");
}

Test(agent_loop, passes_a_request_s_fields_and_no_others)
{
    expect_answer(LOOP("{\"command\": \"ls\", \"cwd\": \"src\", \"tail\": 1}",
                       "{\"command\": \"cat\", \"stdin\": \"text\"}",
                       "{\"command\": \"touch out/new\", \"write\": \"out\"}",
                       "{\"command\": \"ls\", \"head\": \"many\"}"),
                  "0:b.c | 0:text | error | error");
}

Test(agent_loop, sends_the_models_own_steps)
{
    expect_answer(LOOP("{\"steps\": [{\"command\": \"ls a.txt\"}, {\"command\": \"echo yes\"}]}"),
                  "0:a.txt yes");
}

Test(agent_loop, stops_at_a_step_that_is_held)
{
    expect_answer(LOOP(COMMAND("ls a.txt; cat id_rsa; touch after")), "ask");
    cr_expect_not(fixture_exists("after"));
}
