/* `safesh mcp` as a client sees it, over real pipes. */
#include "base/file.h"
#include "base/wait_status.h"
#include "mcp/reader.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

TestSuite(mcp_server, .init = fixture_open, .fini = fixture_close, .timeout = 120);

enum { PATIENCE_STEPS = 2000, STEP_US = 20 * 1000 };

#define META(version, capabilities)                                                              \
    "'_meta':{'io.modelcontextprotocol/protocolVersion':'" version "','io.modelcontextprotocol/" \
    "clientCapabilities':" capabilities "}"
#define STATELESS META("2026-07-28", "{'elicitation':{}}")
#define YES "{'action':'accept','content':{'approve':true}}"
#define ASKED "'name':'run','arguments':{'command':'cp .env copy'}"
#define EXPECT_IN(text, part)                                           \
    do {                                                                \
        const char *whole = (text);                                     \
        cr_expect(strstr(whole, (part)), "no %s in %s", (part), whole); \
    } while (0)

static struct {
    pid_t pid;
    int input;
    FILE *output;
} server;

static void start(void)
{
    int in[2], out[2];
    cr_assert(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);
    server.pid = fork();
    if (server.pid == 0) {
        if (dup2(in[0], STDIN_FILENO) >= 0 && dup2(out[1], STDOUT_FILENO) >= 0)
            execl(fixture.program, "safesh", "mcp", (char *)NULL);
        _exit(1);
    }
    close(in[0]);
    close(out[1]);
    server.input = in[1];
    server.output = fdopen(out[0], "r");
}

/* Single quotes stand for double ones. */
static void say(const char *message)
{
    char *line = arena_printf(&fixture.arena, "%s\n", message);
    for (char *quote = line; (quote = strchr(quote, '\''));)
        *quote = '"';
    cr_assert(fd_write_all(server.input, line, strlen(line)));
}

static const cJSON *hear(void)
{
    char *line = NULL;
    cr_assert(getline(&line, &(size_t){0}, server.output) > 0, "the server said nothing");
    const char *wrapped = format("{\"line\":%s}", line);
    free(line);
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, wrapped, strlen(wrapped), &error);
    cr_assert(object, "%s", wrapped);
    return object->child;
}

static const char *shown(const cJSON *value)
{
    return value ? json_print(&fixture.arena, value) : "nothing";
}

static void request(int id, const char *method, const char *params)
{
    say(format("{'jsonrpc':'2.0','id':%d,'method':'%s','params':{%s}}", id, method, params));
}

static const cJSON *exchange(const char *method, const char *params)
{
    request(0, method, params);
    const cJSON *reply = hear();
    cr_assert_str_eq(shown(json_member(reply, "id")), "0");
    return json_member(reply, json_member(reply, "error") ? "error" : "result");
}

static const char *text_of(const cJSON *result, bool failed)
{
    cr_assert(cJSON_IsBool(json_member(result, "isError")), "%s", shown(result));
    cr_expect_eq(cJSON_IsTrue(json_member(result, "isError")), failed, "%s", shown(result));
    return json_string(json_member(result, "content")->child, "text", "");
}

static const char *call(const char *tool, const char *arguments, bool failed)
{
    return text_of(exchange("tools/call", format("'name':'%s','arguments':{%s}", tool, arguments)), failed);
}

static const char *greet(const char *revision, const char *capabilities)
{
    const cJSON *result =
        exchange("initialize", format("'protocolVersion':'%s','capabilities':%s", revision, capabilities));
    say("{'jsonrpc':'2.0','method':'notifications/initialized'}");
    return json_string(result, "protocolVersion", "");
}

/* Also that nothing was said that the test did not hear. */
static void finish(void)
{
    close(server.input);
    cr_expect_eq(fgetc(server.output), EOF);
    fclose(server.output);
    cr_expect_eq(status_await(server.pid), 0);
}

static const char *lingerer(void)
{
    return format("linger-%d.sh", server.pid);
}

static bool lingerer_is_gone(void)
{
    glob_t found;
    cr_assert_eq(glob("/proc/[0-9]*/cmdline", 0, NULL, &found), 0);
    const char *name = lingerer();
    bool gone = true;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ARENA_SCOPED(scratch);
        struct text words = {.arena = &scratch};
        struct error error;
        if (file_read(found.gl_pathv[i], 1 << 20, &words, &error))
            gone &= !memmem(text_string(&words), words.length, name, strlen(name));
    }
    globfree(&found);
    return gone;
}

static bool lingerer_has_begun(void)
{
    return fixture_exists("begun");
}

static void await(bool (*condition)(void))
{
    for (int step = 0; !condition(); step++) {
        cr_assert_lt(step, PATIENCE_STEPS, "waited in vain");
        usleep(STEP_US);
    }
}

/* Call 1: a script that goes on until the file `go` is there, or for a minute. */
static void linger(const char *first_line, const char *more_params)
{
    fixture_write(
        lingerer(),
        format("%s\n: > begun\nuntil [ -e go ] || [ $SECONDS -gt 60 ]; do sleep 0.05; done\n", first_line));
    request(1, "tools/call",
            format("'name':'run','arguments':{'command':'bash %s'}%s", lingerer(), more_params));
    await(lingerer_has_begun);
    cr_assert_not(lingerer_is_gone());
}

Test(mcp_server, shakes_hands_and_lists_tools_without_touching_the_disk)
{
    const char *before = HOST("find", fixture.home).out;
    start();
    const char *const revisions[] = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};
    for (size_t i = 0; i < COUNT_OF(revisions); i++)
        cr_expect_str_eq(greet(revisions[i], "{}"), revisions[i]);
    cr_expect_str_eq(greet("1999-01-01", "{}"), "2025-11-25");
    cr_expect_str_eq(shown(exchange("ping", "")), "{}");
    struct strings names = {0};
    for (const cJSON *tool = json_member(exchange("tools/list", ""), "tools")->child; tool;
         tool = tool->next) {
        strings_add(&fixture.arena, &names, json_string(tool, "name", ""));
        cr_expect_lt(strlen(json_string(tool, "description", "")), 2000);
    }
    cr_expect_str_eq(strings_join(&fixture.arena, &names, " "), "run read write edit undo log jobs");
    finish();
    cr_expect_str_eq(HOST("find", fixture.home).out, before);
}

Test(mcp_server, speaks_the_stateless_revision)
{
    start();
    EXPECT_IN(shown(exchange("server/discover", STATELESS)), "\"supportedVersions\":[\"2026-07-28\"]");
    EXPECT_IN(shown(exchange("tools/list", STATELESS)), "\"cacheScope\":\"private\"");
    const cJSON *result = exchange("tools/call", "'name':'run','arguments':{'command':'true'}," STATELESS);
    cr_expect_str_eq(text_of(result, false), "exit status 0");
    cr_expect_str_eq(json_string(result, "resultType", ""), "complete");
    EXPECT_IN(shown(exchange("tools/list", META("2099-01-01", "{}"))), "-32022");
    EXPECT_IN(shown(exchange("tools/list", META("2026-07-28", "null"))), "-32602");
    finish();
}

Test(mcp_server, answers_a_batch_as_one_array_in_its_revision_only)
{
    const char *batch = "[{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'log'}},"
                        "{'jsonrpc':'2.0','method':'x'},7,{'jsonrpc':'2.0','id':2,'method':'ping'}]";
    start();
    greet("2025-03-26", "{}");
    say("[{'jsonrpc':'2.0','method':'x'}]");
    say(batch);
    const cJSON *replies = hear();
    cr_expect(cJSON_IsArray(replies) && cJSON_GetArraySize(replies) == 3, "%s", shown(replies));
    EXPECT_IN(shown(replies), "exit status 0");
    greet("2025-06-18", "{}");
    say(batch);
    EXPECT_IN(shown(json_member(hear(), "error")), "-32600");
    finish();
}

Test(mcp_server, states_the_status_or_the_refusal_with_its_steps)
{
    start();
    cr_expect_str_eq(call("run", "'command':'cat','stdin':'a\\nb','tail':1", false), "b\nexit status 0");
    cr_expect_str_eq(call("run", "'command':'cat'", false), "exit status 0");
    cr_expect_str_eq(call("run", "'command':'false'", true), "exit status 1");
    const char *refusal = call("run", "'command':'cd src && ls | tail -1 && pwd'", true);
    EXPECT_IN(refusal, "refused (syntax.and)");
    EXPECT_IN(refusal, "\nrun: {\"command\":\"ls\",\"cwd\":\"src\",\"tail\":1}\n");
    EXPECT_IN(call("run", "'command':'false || pwd'", true), "\nif failed: {\"command\":\"pwd\"}\n");
    EXPECT_IN(call("run", "'command':'cp .env copy'", true), "safesh approve");
    finish();
}

Test(mcp_server, changes_files_and_takes_changes_back)
{
    start();
    call("write", "'path':'new/f','content':'one\\ntwo\\n'", false);
    call("edit", "'path':'new/f','old':'two','new':'three'", false);
    const char *second = call("read", "'path':'new/f','first':2,'last':2", false);
    cr_expect(strstr(second, "three") && !strstr(second, "one"), "%s", second);
    EXPECT_IN(call("run", "'command':'rm new/f'", false), "safesh undo");
    call("undo", "", false);
    cr_expect_str_eq(fixture_read("new/f"), "one\nthree\n");
    EXPECT_IN(call("log", "'count':2", false), "rm new/f");
    finish();
}

Test(mcp_server, undoes_its_own_newest_change_or_some_paths_of_it)
{
    cr_assert_eq(SAFESH("-c", "touch earlier").status, 0);
    start();
    call("run", "'command':'touch 7 \\\"a b\\\" -- -c'", false);
    cr_assert_eq(SAFESH("-c", "touch later").status, 0);
    call("undo", "'paths':['7','a b']", false);
    cr_expect(!fixture_exists("7") && !fixture_exists("a b") && fixture_exists("-c"));
    call("undo", "", false);
    EXPECT_IN(call("undo", "", true), "among your own changes");
    cr_expect(!fixture_exists("-c") && fixture_exists("earlier") && fixture_exists("later"));
    EXPECT_IN(call("undo", "'id':1,'paths':[]", true), "`paths` must be a list");
    call("undo", "'id':1,'paths':['earlier']", false);
    cr_expect(!fixture_exists("earlier"));
    finish();
}

Test(mcp_server, starts_shows_and_stops_a_job)
{
    start();
    EXPECT_IN(call("run", "'command':'sleep 60','background':true", false), "job 1 started");
    EXPECT_IN(call("jobs", "", false), "sleep 60");
    EXPECT_IN(call("jobs", "'action':'output','id':1,'tail':5", false), "running");
    call("jobs", "'action':'stop','id':'1'", false);
    cr_expect_null(strstr(call("jobs", "'id':'1'", false), "running"));
    finish();
}

Test(mcp_server, names_what_is_wrong_with_arguments)
{
    start();
    EXPECT_IN(call("run", "", true), "`command` is missing");
    EXPECT_IN(call("run", "'command':'true','shell':true", true), "unknown argument `shell`");
    EXPECT_IN(call("write", "'path':'a.txt','content':1", true), "`content` must be a string");
    EXPECT_IN(call("write", "'path':'x','path':'y','content':''", true), "given twice");
    EXPECT_IN(call("undo", "'id':'1 --force'", true), "`id` must be an id");
    EXPECT_IN(call("jobs", "'action':'stop'", true), "the job's `id`");
    finish();
}

Test(mcp_server, finds_the_workspace_or_says_how_to_name_it)
{
    cr_assert_eq(chdir(fixture.home), 0);
    start();
    EXPECT_IN(call("run", "'command':'pwd'", true), "--workspace");
    finish();
    setenv("CLAUDE_PROJECT_DIR", fixture.workspace, 1);
    start();
    EXPECT_IN(call("run", "'command':'pwd'", false), fixture.workspace);
    finish();
}

Test(mcp_server, survives_malformed_messages)
{
    static const struct {
        const char *line, *want;
    } rows[] = {
        {"{'jsonrpc':", "-32700"},
        {"\xff\xfe", "-32700"},
        {"[1],'a':[2]", "-32700"},
        {"[]", "-32600"},
        {"{}", "-32600"},
        {"{'id':1,'method':'ping'}", "-32600"},
        {"{'jsonrpc':'2.0','id':{},'method':'ping'}", "-32600"},
        {"{'jsonrpc':'2.0','id':1e999,'method':'ping'}", "-32600"},
        {"{'jsonrpc':'2.0','id':1,'method':'nope'}", "-32601"},
        {"{'jsonrpc':'2.0','id':1,'method':'tools/call','params':[1]}", "-32602"},
        {"{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'nope'}}", "-32602"},
        {"{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'run','arguments':3}}", "-32602"},
        {"{'jsonrpc':'2.0','id':41,'method':'ping','params':{'a':'\\u0000'}}", "\"id\":41,\"error\""},
        {"\r\n{'jsonrpc':'2.0','id':9,'result':{}}\n{'jsonrpc':'2.0','id':'s','method':'ping'}\r", "\"s\""},
    };
    start();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        say(rows[i].line);
        EXPECT_IN(shown(hear()), rows[i].want);
    }
    say(format("{%*s}", READER_MAX_BYTES, ""));
    EXPECT_IN(shown(hear()), "limit of 16 MiB");
    call("run", "'command':'true'", false);
    finish();
}

Test(mcp_server, keeps_binary_and_long_output_as_text)
{
    start();
    fixture_write("binary.sh", "printf 'a\\0\\377b'");
    cr_expect_str_eq(call("run", "'command':'bash binary.sh'", false), "a\uFFFD\uFFFDb\nexit status 0");
    const char *text = call("run", "'command':'seq 200000'", false);
    cr_expect(starts_with(text, "1\n2\n") && ends_with(text, "200000\nexit status 0"));
    cr_expect(strlen(text) < 30000 && strstr(text, "/tmp/"));
    finish();
}

Test(mcp_server, runs_calls_together_and_reports_progress)
{
    start();
    linger("", "");
    EXPECT_IN(call("run", "'command':'echo meanwhile'", false), "meanwhile");
    fixture_write("go", "");
    cr_expect_str_eq(text_of(json_member(hear(), "result"), false), "exit status 0");
    cr_assert(unlink("go") == 0 && unlink("begun") == 0);
    linger("", ",'_meta':{'progressToken':'t'}");
    const cJSON *message = hear();
    cr_expect_str_eq(json_string(json_member(message, "params"), "progressToken", ""), "t");
    fixture_write("go", "");
    while (!json_member(message, "result"))
        message = hear();
    finish();
}

Test(mcp_server, cancels_a_call_without_a_reply)
{
    start();
    linger("", "");
    say("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':'1'}}");
    exchange("ping", "");
    cr_expect_not(lingerer_is_gone());
    say("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':1}}");
    await(lingerer_is_gone);
    finish();
    EXPECT_IN(SAFESH("log").out, "143");
}

Test(mcp_server, leaves_nothing_when_the_client_vanishes)
{
    start();
    linger("", "");
    fclose(server.output);
    close(server.input);
    cr_expect_eq(status_await(server.pid), 0);
    cr_expect(lingerer_is_gone());
}

Test(mcp_server, stops_its_calls_when_input_ends)
{
    start();
    linger("", "");
    finish();
    cr_expect(lingerer_is_gone());
}

Test(mcp_server, stops_its_calls_when_terminated)
{
    start();
    linger("", "");
    kill(server.pid, SIGTERM);
    finish();
    cr_expect(lingerer_is_gone());
}

Test(mcp_server, even_a_stubborn_command_ends_with_a_killed_server)
{
    start();
    linger("trap '' TERM", "");
    kill(server.pid, SIGKILL);
    cr_expect_eq(status_await(server.pid), STATUS_KILLED);
    await(lingerer_is_gone);
    fclose(server.output);
}

static const char *answer_with(const char *answer, bool failed)
{
    request(1, "tools/call", ASKED);
    const cJSON *question = hear();
    cr_assert_str_eq(json_string(question, "method", ""), "elicitation/create");
    EXPECT_IN(json_string(json_member(question, "params"), "message", ""), "cp .env copy");
    say("{'jsonrpc':'2.0','id':'another','result':" YES "}");
    say(format("{'jsonrpc':'2.0','id':%s,%s}", shown(json_member(question, "id")), answer));
    return text_of(json_member(hear(), "result"), failed);
}

Test(mcp_server, asks_the_user_and_takes_only_a_yes_and_only_once)
{
    start();
    greet("2025-06-18", "{'elicitation':{}}");
    EXPECT_IN(answer_with("'result':{'action':'decline'}", true), "safesh approve");
    answer_with("'result':{'action':'accept','content':{}}", true);
    answer_with("'error':{'code':-1,'message':'no'}", true);
    cr_expect_not(fixture_exists("copy"));
    answer_with("'result':" YES, false);
    cr_expect(fixture_exists("copy"));
    answer_with("'result':{'action':'cancel'}", true);
    finish();
}

Test(mcp_server, a_list_goes_on_after_a_yes_and_repeats_nothing)
{
    start();
    greet("2025-06-18", "{'elicitation':{}}");
    request(1, "tools/call",
            "'name':'run','arguments':{'steps':[{'command':'tee -a count','stdin':'once'},"
            "{'command':'cp .env copy'},{'command':'echo end'}]}");
    say(format("{'jsonrpc':'2.0','id':%s,'result':" YES "}", shown(json_member(hear(), "id"))));
    const char *text = text_of(json_member(hear(), "result"), false);
    EXPECT_IN(text, "[1] tee -a count\nonce\n");
    EXPECT_IN(text, "echo end\nend\n");
    cr_expect(fixture_exists("copy"));
    cr_expect_str_eq(fixture_read("count"), "once");
    EXPECT_IN(call("run", "'command':'ls','steps':[{'command':'ls'}]", true), "not both");
    finish();
}

Test(mcp_server, continues_a_refusal_and_waits_for_a_job)
{
    start();
    greet("2025-06-18", "{}");
    const char *refusal = call("run", format("'command':'cat <<E >long\\n%02000d\\nE'", 7), true);
    EXPECT_IN(refusal, "`safesh continue 1`");
    cr_expect_lt(strlen(refusal), 500);
    call("run", "'command':'safesh continue 1'", false);
    EXPECT_IN(call("run", "'command':'tail -f long','background':true", false), "job 3 started");
    EXPECT_IN(call("jobs", "'action':'wait','id':'3','match':'007'", false), "job: running");
    call("jobs", "'action':'stop','id':'3'", false);
    const cJSON *run = json_member(exchange("tools/list", ""), "tools")->child;
    cr_expect_lt(strlen(json_string(run, "description", "")), 2000);
    finish();
}

static const cJSON *repeat(const char *params, const char *state, const char *answer)
{
    return exchange("tools/call", format("%s,'requestState':'%s','inputResponses':{'approval':%s},%s", params,
                                         state, answer, STATELESS));
}

static const char *state_of(const cJSON *result)
{
    cr_assert_str_eq(json_string(result, "resultType", ""), "input_required", "%s", shown(result));
    return json_string(result, "requestState", "");
}

Test(mcp_server, a_stateless_answer_counts_once_and_for_its_own_call)
{
    start();
    const char *declined = state_of(repeat(ASKED, "made-up", YES));
    EXPECT_IN(text_of(repeat(ASKED, declined, "{'action':'decline'}"), true), "refused");
    const char *state = state_of(repeat(ASKED, declined, YES));
    state_of(repeat("'name':'run','arguments':{'command':'cp .env other'}", state, YES));
    cr_expect(!fixture_exists("copy") && !fixture_exists("other"));
    text_of(repeat(ASKED, state, YES), false);
    cr_expect(fixture_exists("copy"));
    state_of(repeat(ASKED, state, YES));
    finish();
}
