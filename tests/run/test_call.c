/* Lists of steps, and `safesh continue`. */
#include "base/json.h"
#include "base/text.h"
#include "gate/request.h"
#include "tests/exec/script.h"

#include <signal.h>
#include <unistd.h>

TestSuite(call, .init = fixture_open, .fini = fixture_close);

/* Single quotes stand for double ones. */
static const char *json(const char *text)
{
    char *copy = arena_printf(&fixture.arena, "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

#define STEPS(list, ...) \
    child_finish(child_start(ARGV(fixture.program, "--steps", "-", __VA_ARGS__), json(list)))

static const cJSON *parsed(struct result result)
{
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert_not_null(object, "%s%s", result.out, result.err);
    return object;
}

Test(call, each_step_runs_on_its_condition)
{
    const struct result result =
        STEPS("[{'command':'ls','cwd':'src','tail':1}, {'command':'false'}, {'command':'echo no'},"
              " {'command':'echo no','when':'piped'}, {'command':'cat','stdin':'yes\\n','when':'failure'},"
              " {'command':'ls none','when':'always'}, {'command':'echo no'}]",
              NULL);
    cr_expect_str_eq(result.out, "b.c\nyes\n");
    cr_expect_eq(result.status, 2);
    expect_part(result.err, "safesh: step 1: exit 0; step 2: exit 1; steps 3-4: skipped; step 5: exit 0; "
                            "step 6: exit 2; step 7: skipped\n");
}

Test(call, a_refused_step_ends_the_list)
{
    const struct result result =
        STEPS("[{'command':'touch one'}, {'command':'rm -rf ~'}, {'command':'touch two','when':'always'}]",
              "--json");
    cr_expect_eq(result.status, 126);
    cr_expect(fixture_exists("one") && !fixture_exists("two"));
    cr_expect_str_eq(json_string(parsed(result), "decision", ""), "deny");
    expect_part(result.out, json("{'state':'not reached'}]"));
}

Test(call, each_step_is_judged_after_the_last_and_undone_alone)
{
    const struct result result =
        STEPS("[{'command':'touch x.new'}, {'command':'cp a.txt y.new'}, {'command':'ls *.new'},"
              " {'command':'ln -s ../photos way'}, {'command':'rm way/keep.jpg'}]",
              NULL);
    cr_expect_str_eq(result.out, "x.new\ny.new\n");
    expect_part(result.err, "step 1: exit 0 (id 1); step 2: exit 0 (id 2)");
    cr_expect_eq(result.status, 126);
    must_run("safesh undo 1");
    cr_expect(!fixture_exists("x.new") && fixture_exists("y.new"));
}

Test(call, a_step_has_the_view_that_the_last_one_left)
{
    fixture_write("make.sh", "mkdir -p .venv/bin; echo 'echo made' >.venv/bin/tool; chmod +x .venv/bin/tool; "
                             "touch .venv/pyvenv.cfg\n");
    cr_expect_str_eq(STEPS("[{'command':'sh make.sh'}, {'command':'tool'}]", NULL).out, "made\n");
}

Test(call, options_beside_the_steps_are_their_defaults)
{
    cr_expect_str_eq(
        STEPS("[{'command':'ls'}, {'command':'ls','head':2}]", "--cwd", "src", "--tail", "1").out,
        "b.c\na.c\nb.c\n");
}

Test(call, a_signal_ends_the_list)
{
    fixture_write("wait.sh", "trap 'exit 0' TERM; echo; sleep 100 & wait\n");
    fixture_write("../steps.json",
                  json("\xef\xbb\xbf{'steps':\r\n[{'command':'sh wait.sh'}, {'command':'touch late'}]}\r\n"));
    const struct child child = child_start(ARGV(fixture.program, "--steps", "../steps.json"), NULL);
    cr_assert_eq(read(child.out_fd, &(char){0}, 1), 1);
    kill(child.pid, SIGTERM);
    cr_expect_neq(child_finish(child).status, 0);
    cr_expect(!fixture_exists("late"));
}

Test(call, a_list_in_a_pipe_is_waited_for)
{
    static const char script[] = "{ sleep 0.1; echo \"$1\"; } | \"$0\" check --steps /dev/stdin";
    const struct result result = HOST("sh", "-c", script, fixture.program, json("[{'command':'ls'}]"));
    cr_expect_eq(result.status, 0, "%s", result.err);
}

Test(call, a_bad_list_runs_nothing)
{
    static const char first[] = "{'command':'touch made'}";
    const char *many = first;
    for (int i = 0; i < STEPS_MAX; i++)
        many = format("%s,%s", many, first);
    const struct {
        const char *list, *said;
    } rows[] = {
        {"", "it is empty"},
        {"[]", "`steps` is empty"},
        {first, "must be a list"},
        {format("[%s]", many), "65 commands, and the limit is 64"},
        {format("[%s,", first), "not valid JSON"},
        {format("[%s,\n]", first), "on line 2; remove the trailing comma"},
        {"[{'command':'touch made', }]", "remove the trailing comma"},
        {"[{ // first\n'command':'touch made'}]", "cannot hold a comment"},
        {format("```json\n[%s]\n```", first), "remove the Markdown fence"},
        {format("[%s,'ls']", first), "step 2: it must be an object"},
        {format("[%s,{}]", first), "step 2: `command` is missing"},
        {format("[%s,{'command':'ls','when':'later'}]", first), "step 2: `when` must be"},
        {format("[%s,{'command':'ls','write':'/'}]", first), "step 2: unknown field `write`"},
        {format("[%s,{'steps':[%s]}]", first, first), "cannot hold `steps`"},
        {format("{'command':'ls','steps':[%s]}", first), "`steps` alone"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct result result = STEPS(rows[i].list, NULL);
        cr_expect_eq(result.status, 125, "%s", rows[i].list);
        expect_part(result.err, rows[i].said);
    }
    expect_part(STEPS(format("[%s]", first), "-c", "ls").err, "not both");
    expect_part(STEPS(format("[%s]", first), "--background").err, "cannot apply to several steps");
    expect_part(SAFESH("--steps", "none.json").err, "cannot read none.json");
    cr_expect(!fixture_exists("made"));
}

Test(call, check_judges_every_step_and_runs_none)
{
    const struct result result = child_finish(
        child_start(ARGV(fixture.program, "check", "--batch"),
                    json("{'steps':[{'command':'touch made'},{'command':'rm -rf ~'},{'command':'ls'}]}\n")));
    const cJSON *verdict = parsed(result), *steps = json_member(verdict, "steps");
    cr_expect_str_eq(json_string(verdict, "decision", ""), "deny");
    cr_assert_eq(cJSON_GetArraySize(steps), 3);
    cr_expect_str_eq(json_string(cJSON_GetArrayItem(steps, 2), "decision", ""), "allow");
    expect_part(child_finish(child_start(ARGV(fixture.program, "check", "--batch"),
                                         json("{'command':'ls','steps':[{'command':'ls'}]}")))
                    .out,
                "not both");
    cr_expect(!fixture_exists("made"));
}

Test(call, continue_runs_a_refusals_steps_where_it_was_sent)
{
    cr_assert_eq(chdir("src"), 0);
    const struct result refused = SAFESH("-c", format("ls | wc -l && cat > long <<'E'\n%02000d\nE", 7));
    expect_part(refused.err, "send `safesh continue 1`");
    cr_expect_lt(strlen(refused.err), 600, "%s", refused.err);
    cr_assert_eq(chdir(".."), 0);
    expect_output("safesh continue 1 2>&1", "2\n");
    cr_expect_str_eq(fixture_read("src/long"), format("%02000d\n", 7));
    cr_expect_str_eq(json_string(parsed(SAFESH("continue", "1", "--json")), "stdout", ""), "3\n");
}

Test(call, continue_judges_afresh)
{
    fixture_write("way/keep.jpg", "");
    cr_expect_str_eq(json_string(parsed(SAFESH("--json", "-c", "true && rm way/keep.jpg")), "id", ""), "1");
    cr_assert_eq(HOST("sh", "-c", "rm -r way && ln -s ../photos way").status, 0);
    expect_part(SAFESH("continue", "1").err, "refused (path.");
}

Test(call, continue_takes_a_held_list_up_where_it_stopped)
{
    const struct result held =
        STEPS("[{'command':'echo once >> count'}, {'command':'cp .env copy'}, {'command':'echo end'}]", NULL);
    expect_part(held.err, "`safesh continue 2` runs it and the steps after it");
    cr_expect_eq(SAFESH("continue", "2").status, 126);
    cr_assert_eq(SAFESH("approve", "2").status, 0);
    expect_output("safesh continue 2", "end\n");
    cr_expect(fixture_exists("copy"));
    cr_expect_str_eq(fixture_read("count"), "once\n");
}

Test(call, continue_needs_a_fresh_id)
{
    SAFESH("-c", "true && touch made");
    must_run("true");
    expect_part(SAFESH("-c", "safesh continue 2").err, "request 2 of this workspace has no steps");
    expect_part(SAFESH("-c", "safesh continue ../audit").err, "is no id");
    expect_part(SAFESH("-c", "safesh continue").err, "with one id");
    expect_part(STEPS("[{'command':'safesh continue 1'}]", NULL).err, "a call of its own");
    cr_assert_eq(HOST("sh", "-c", "touch -d '2 days ago' ../.local/state/safesh/*/steps/1.json").status, 0);
    const struct result expired = SAFESH("continue", "1");
    cr_expect_eq(expired.status, 125);
    expect_part(expired.err, "expired");
    cr_expect(!fixture_exists("made"));
}

/* The stored form of version 1. */
Test(call, continue_reads_stored_steps)
{
    must_run("true");
    fixture_write(
        "../1.json",
        json(
            format("{'cwd':'%s','steps':[{'command':'ls','cwd':'src','head':1,'when':'always'}],'version':1}",
                   fixture.workspace)));
    cr_assert_eq(HOST("sh", "-c", "cd ../.local/state/safesh/*/ && mkdir steps && cp ~/1.json steps").status,
                 0);
    expect_output("safesh continue 1", "a.c\n");
}

Test(call, the_agents_subcommands_explain_themselves)
{
    must_run("touch made");
    cr_expect(starts_with(must_run("safesh undo --help"), "safesh undo [ID"));
    cr_expect(fixture_exists("made"));
    expect_output("safesh continue -h", "safesh continue ID\n    Run the steps that refusal ID gave.\n");
    expect_part(must_run("safesh --help"), "\nsafesh wait [ID] [--port N]");
    expect_part(SAFESH("-c", "safesh help gc").err, "no such command");
}
