/* Generated compound lines: their steps, really run, give the output and the files that bash gives. */
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned seed;

static unsigned below(size_t limit)
{
    return (unsigned)rand_r(&seed) % (unsigned)limit;
}

#define PICK(...) (((const char *[]){__VA_ARGS__})[below(COUNT_OF(((const char *[]){__VA_ARGS__})))])

static const char *some_word(void)
{
    return PICK("a", "'b  c'", "\"it's\"", "x{1,2}", "{3..1}", "{a,b{c,}}.", "$V", "\"$V\"", "${V}z",
                "\"$PWD\"", "$(pwd)/f", "'one\ntwo'", "p\\\nq", "f*", "\"f\"'1'", "''", "$HOME",
                "\"$(cat <<'E'\n$m \"n\" (\n\nE\n)\"");
}

static const char *some_program(void)
{
    switch (below(4)) {
    case 0:
        return format("printf '[%%s]\\n' %s %s%s", some_word(), some_word(), PICK("", "", " > o1", " >> o2"));
    case 1:
        return format("echo %s", some_word());
    default:
        return PICK("true", "false", "cat f1", "cat f1 none 2>&1", "grep 2 f1", "grep -c zz f1", "printenv W",
                    "seq 12", "test -f o1", "cat o1", "cp f1 o2", "cat ./f1 > o1", "cat <<< \"$V\"",
                    "W=2 printenv W", "W=a:$W printenv W", "echo ${V#v} ${N:-none}");
    }
}

static const char *some_list(unsigned depth);

/* The message for a missing folder is the shell's own, so it is not captured. */
static const char *some_subshell(void)
{
    const char *ending = PICK("", "", " > o3", " 2>&1 | sort"), *list = some_list(1);
    return format("( %s )%s", list, strstr(list, "cd none") && strstr(ending, "2>&1") ? " | sort" : ending);
}

static const char *some_command(unsigned depth)
{
    switch (below(depth ? 9 : 13)) {
    case 0:
        return PICK("cd d", "cd d", "cd none", "V=new", "export W='w w'", "set -e", "set -o pipefail",
                    "exit 1", ":", "false || true", "cat none || :");
    case 1:
    case 2:
        return format("%s %s %s", some_program(), PICK("|", "|&", "|\n"),
                      PICK("head -2", "tail -n 1", "head", "sort -r", "grep 1", "wc -l", "cat > o4",
                           "sort | tail -2", "tail -n +2"));
    case 3:
        return format("{ %s\n}", PICK("cat <<E\n$V \\$V \\\\ 'q'\nE", "cat > o2 <<'E'\n$V `x`\n\nE",
                                      "sort <<-E | head -1\n\tb\n\ta\n\tE", "cat <<E && echo more\nE",
                                      "bash <<'E'\necho in; false\nE"));
    case 9:
        return some_subshell();
    case 10:
        return format("for V in %s; do %s; done", PICK("1 'y z'", "f* d/f?", "o* none*"), some_list(1));
    case 11:
        return format("if %s; then %s; %sfi", some_program(), some_list(1), PICK("", "else echo no; "));
    case 12:
        return PICK("sh -c 'cd d && cat f1 | sort'", "bash -c 'false || printenv W'",
                    "W=3 bash -ec 'printenv W; false; echo no'", "! grep -q 2 f1");
    default:
        return some_program();
    }
}

static const char *some_list(unsigned depth)
{
    const char *list = some_command(depth);
    for (unsigned more = below(depth ? 2 : 3) + !depth; more; more--)
        list = format("%s%s%s", list, PICK(" && ", " && ", " || ", "; ", "\n", " # note\n\n", " &&\n"),
                      some_command(depth));
    return list;
}

/* The output and the files, which it then removes. */
static const char *take_effects(const char *output)
{
    static const char *const files[] = {"o1", "o2", "o3", "o4", "d/o1", "d/o2", "d/o3", "d/o4"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *text = fixture_read(files[i]);
        if (!text)
            continue;
        output = format("%s--- %s\n%s", output, files[i], text);
        cr_assert_eq(unlink(files[i]), 0);
    }
    return output;
}

struct agent {
    const char *output;
    bool ok, ran;
};

static void follow(struct agent *agent, const char *when, const char *const *argv, const char *input)
{
    agent->ran =
        equals(when, "always") || (equals(when, "piped") ? agent->ran : agent->ok == equals(when, "success"));
    if (!agent->ran)
        return;
    const struct result result = child_finish(child_start(argv, input));
    cr_assert_null(strstr(result.err, "safesh: refused"), "%s", result.err);
    agent->ok = result.status == 0;
    /* In a line, `env` tells of a missing folder, and so `2>&1` catches what bash would print past it. */
    if (!starts_with(result.out, "env: cannot change directory"))
        agent->output = format("%s%s", agent->output, result.out);
}

static const char *follow_json(const cJSON *steps)
{
    struct agent agent = {.output = ""};
    for (const cJSON *step = steps->child; step; step = step->next) {
        struct strings argv = {0};
        strings_add(&fixture.arena, &argv, fixture.program);
        for (const cJSON *field = step->child; field; field = field->next) {
            if (equals(field->string, "when") || equals(field->string, "stdin"))
                continue;
            strings_add(&fixture.arena, &argv,
                        equals(field->string, "command") ? "-c" : format("--%s", field->string));
            strings_add(&fixture.arena, &argv,
                        field->valuestring ? field->valuestring : format("%d", field->valueint));
        }
        follow(&agent, json_string(step, "when", ""), argv.items, json_string(step, "stdin", NULL));
    }
    return take_effects(agent.output);
}

/* NULL if the message has no steps. */
static const char *follow_text(const char *message)
{
    static const char *const labels[][2] = {{"safesh: run: ", "always"},
                                            {"safesh: then: ", "always"},
                                            {"safesh: if ok: ", "success"},
                                            {"safesh: if failed: ", "failure"},
                                            {"safesh: if that ran: ", "piped"}};
    struct agent agent = {.output = ""};
    const struct strings lines = strings_split(&fixture.arena, message, "\n");
    VEC_EACH (line, &lines)
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (starts_with(*line, labels[i][0]))
                follow(&agent, labels[i][1], ARGV(fixture.program, "-c", *line + strlen(labels[i][0])), NULL);
    return strstr(message, labels[0][0]) ? take_effects(agent.output) : NULL;
}

static const char *follow_list(const cJSON *steps)
{
    return take_effects(
        child_finish(child_start(ARGV(fixture.program, "--steps", "-"), json_print(&fixture.arena, steps)))
            .out);
}

static const char *follow_continue(const char *line)
{
    const struct result refused = SAFESH("--json", "-c", line);
    struct error error;
    const char *id =
        json_string(json_parse_object(&fixture.arena, refused.out, refused.out_length, &error), "id", "");
    return take_effects(SAFESH("-c", format("safesh continue %s", id)).out);
}

static unsigned from_environment(const char *name, unsigned fallback)
{
    const char *value = getenv(name);
    return value ? (unsigned)strtoul(value, NULL, 10) : fallback;
}

static unsigned wanted_lines;

static void open_suite(void)
{
    wanted_lines = from_environment("SAFESH_TEST_LINES", 30);
    seed = from_environment("SAFESH_TEST_SEED", 1);
    fixture_open();
}

TestSuite(advice_bash, .init = open_suite, .fini = fixture_close);

Test(advice_bash, steps_do_what_bash_does)
{
    fixture_write("f1", "1\n2\n3\n");
    fixture_write("d/f1", "4\n1\n");
    fixture_write("d/f2", "");
    unsigned compared = 0, as_text = 0;
    for (unsigned tried = 0; compared < wanted_lines; tried++) {
        cr_assert_lt(tried, 3 * wanted_lines + 10, "too few lines get steps");
        const char *line = format("V='v  f*'; %s", some_list(0));
        const struct result json = SAFESH("check", "--json", "-c", line);
        struct error error;
        const cJSON *steps =
            cJSON_GetObjectItem(json_parse_object(&fixture.arena, json.out, json.out_length, &error), "next");
        cr_assert_not_null(steps, "%s\n%s", line, json.err);
        if (!steps->child)
            continue;
        const char *want = take_effects(HOST("bash", "-c", line).out), *got = follow_json(steps);
        cr_expect(equals(got, want), "%s\n%s\nbash:\n%s\nsteps:\n%s", line, json.out, want, got);
        got = follow_list(steps);
        cr_expect(equals(got, want), "%s\n%s\nbash:\n%s\n--steps:\n%s", line, json.out, want, got);
        got = follow_continue(line);
        cr_expect(equals(got, want), "%s\n%s\nbash:\n%s\ncontinue:\n%s", line, json.out, want, got);
        const char *message = SAFESH("check", "-c", line).err;
        got = follow_text(message);
        cr_expect(!got || equals(got, want), "%s\n%s\nbash:\n%s\nlines:\n%s", line, message, want, got);
        compared++;
        as_text += got != NULL;
    }
    cr_expect_geq(2 * as_text, compared, "too few lines get steps as text");
}
