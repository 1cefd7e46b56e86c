/* The steps that refusals give, and the lines that must get none. */
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(advice, .init = fixture_open, .fini = fixture_close);

static const cJSON *judge(const char *command, const char *more_fields)
{
    cJSON *object = json_object(&fixture.arena);
    json_add_string(object, "command", command);
    const char *request = format("{%s%s\n", more_fields, json_print(&fixture.arena, object) + 1);
    const struct result result =
        child_finish(child_start(ARGV(fixture.program, "check", "--batch"), request));
    struct error error;
    const cJSON *verdict = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert_not_null(verdict, "%s", result.err);
    cr_expect_str_eq(json_string(verdict, "decision", ""), "deny", "%s", command);
    return verdict;
}

/* `[command field=value ... when]` for each step, with P for the random part of a pipe's name. */
static const char *steps_of(const cJSON *verdict)
{
    struct text text = {.arena = &fixture.arena};
    for (const cJSON *step = cJSON_GetObjectItem(verdict, "next")->child; step; step = step->next) {
        text_printf(&text, "[%s", step->child->valuestring);
        for (const cJSON *field = step->child->next; field->next; field = field->next)
            text_printf(&text, " %s=%s", field->string,
                        field->valuestring ? field->valuestring : format("%d", field->valueint));
        text_printf(&text, " %s]", json_string(step, "when", ""));
    }
    const char *steps = text_string(&text);
    for (const char *pipe; (pipe = strstr(steps, "/tmp/p"));)
        steps = format("%.*sP%s", (int)(pipe - steps), steps, strchr(pipe, '-') + 1);
    return steps;
}

Test(advice, gives_steps_that_mean_the_same)
{
    static const char *const rows[][2] = {
        {"cd lib && make test 2>&1 | tail -20", "[make test 2>&1 cwd=lib tail=20 always]"},
        {"make && ls || pwd; date", "[make always][ls success][pwd failure][date always]"},
        {"make && ls |& wc -l", "[make always][ls > P1 2>&1 success][wc -l < P1 piped]"},
        {"make | tail -1 && ls", "[make tail=1 always][ls always]"},
        {"set -o pipefail; make | tail -1 && ls", "[make tail=1 always][ls success]"},
        {"make && ls | head -1 || pwd", "[make always][ls > P1 success][head -1 < P1 piped][pwd failure]"},
        {"set -e\n# build\nmake\n\nls \\\n -l", "[make always][ls -l success]"},
        {"make || exit 1; ls", "[make always][ls success]"},
        {"(cd src; ls); ls", "[ls cwd=src always][ls always]"},
        {"cd in && cd .. && ls", "[ls always]"},
        {"mkdir new; cd new; ls", "[mkdir new always][ls cwd=new always]"},
        {"cat > f <<'E'\n$x\nE\nls", "[cat > f stdin=$x\n always][ls always]"},
        {"git commit -m \"$(cat <<'E'\nIt's\n\ndone\nE\n)\"", "[git commit -m $'It\\'s\\n\\ndone' always]"},
        {"bash -lc 'make && ls'", "[make always][ls success]"},
        {"export CI=1 && F='a b'; ls $F \"$F\"", "[CI=1 ls a b 'a b' always]"},
        {"source .venv/bin/activate && pytest", "[pytest always]"},
        {"ls src/{a,b}.c {1..2} 'my docs'/{c*,d}",
         "[ls src/a.c src/b.c 1 2 my\\ docs/c* 'my docs/d' always]"},
        {"for f in a b; do touch $f.c; done", "[touch a.c always][touch b.c always]"},
        {"ls; cd src; for f in a*.c none*; do touch \"$f.o\"; done",
         "[ls always][touch a.c.o cwd=src always][touch 'none*.o' cwd=src always]"},
        {"cat \"src\"/'a.c'", "[cat src/a.c always]"},
        {"cat src/../a.txt", "[cat a.txt always]"},
        {"ls > src/../list", "[ls > list always]"},
        {"sed -E -i '' s/a/b/ a.txt", "[sed -E -i s/a/b/ a.txt always]"},
        {"ls && sed -i '' -e s/a/b/ a.txt", "[ls always][sed -i -e s/a/b/ a.txt success]"},
        {"make test; echo \"exit: $?\"", "[make test always]"},
        {"make && ls || echo failed $? >&2", "[make always][ls success]"},
        {"PYTHONPATH=src:$PYTHONPATH python3 t.py", "[PYTHONPATH=src: python3 t.py always]"},
        {"ls $TMPDIR/x ${OUT:-build} \"$PAGER\"", "[ls /tmp/x build cat always]"},
        {"for f in src/a.c; do cp $f ${f%.c}.o ${f#src/}; done", "[cp src/a.c src/a.o a.c always]"},
        {"eval \"$(direnv hook bash)\" && make", "[make always]"},
        {"set -e; make; ls || true; pwd || :; date",
         "[make always][ls success][true piped][pwd success][true piped][date success]"},
        {"find . -name '*.o' -exec rm -f {} +", "[find . -name '*.o' '!' -type d -delete always]"},
        {"find src -type f -name 'x*' -print0 | xargs -0 rm -rf",
         "[find src -type f -name 'x*' -delete always]"},
        {"find . -name a -o -name b | xargs rm",
         "[find . '(' -name a -o -name b ')' '!' -type d -delete always]"},
        {"find . -name __pycache__ -type d -prune -exec rm -rf {} \\;",
         "[find . '(' -path '*/__pycache__/*' -o -name __pycache__ -type d ')' -delete always]"},
        {"cat app/(auth)/page.tsx", "[cat app/\\(auth\\)/page.tsx always]"},
        {"(cd src && ls a(b)) && cat >f(1) <<E\nx (y)\nE",
         "[ls a\\(b\\) cwd=src always][cat > f\\(1\\) stdin=x (y)\n success]"},
        {"touch {a..c}", "[touch a b c always]"},
        {"ping -c 1 a.invalid | tail -1", "[ping -c 1 a.invalid tail=1 always]"},
        {"od -N 4 /dev/urandom | wc", "[od -N 4 /dev/urandom > P1 always][wc < P1 piped]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *steps = steps_of(judge(rows[i][0], ""));
        cr_expect(equals(steps, rows[i][1]), "%s\ngave %s", rows[i][0], steps);
    }
}

Test(advice, takes_variables_from_the_sandbox_but_spells_out_none_that_is_passed)
{
    const char *path = must_run("printenv PATH");
    SAFESH("-c", "PATH=$PWD/bin:$PATH printenv PATH");
    cr_expect_str_eq(must_run("safesh continue 2"), format("%s/bin:%s", fixture.workspace, path));
    fixture_configure("env: {pass: [API_KEY]}\n");
    cr_assert_eq(setenv("API_KEY", "hunter2", 1), 0);
    cr_expect_str_empty(steps_of(judge("API_KEY=$API_KEY make", "")));
}

Test(advice, an_activation_wraps_later_commands_unless_it_is_active)
{
    static const char line[] = "eval \"$(mise activate bash)\" && make && git add -A";
    const char *path = format("%s", getenv("PATH"));
    fixture_write("../tools/bin/mise", "");
    fixture_write("../.local/share/mise/shims/node", "");
    cr_assert_eq(HOST("chmod", "+x", "../tools/bin/mise").status, 0);
    cr_assert_eq(setenv("PATH", format("%s/tools/bin:%s", fixture.home, path), 1), 0);
    cr_expect_str_eq(steps_of(judge(line, "")), "[mise exec -- make always][git add -A success]");
    cr_assert_eq(
        setenv("PATH", format("%s/.local/share/mise/shims:%s/tools/bin:%s", fixture.home, fixture.home, path),
               1),
        0);
    cr_expect_str_eq(steps_of(judge(line, "")), "[make always][git add -A success]");
}

Test(advice, find_deletes_what_rm_would)
{
    static const char make[] = "rm -rf t; mkdir -p t/c/d/c t/e.o t/s; touch t/a.o t/c/x t/c/d/c/y t/s/c "
                               "t/s/b.o t/s/k; ln -s s t/l.o";
    for (const char *const *line =
             ARGV("find t -name '*.o' -exec rm {} +", "find t -name '*.o' -o -name k | xargs rm -f",
                  "find t -name k -o -name '*.o' -print0 | xargs -0 rm", "find t -name c -exec rm -rf {} +",
                  "find t -type d -name c | xargs rm -rf", "find t -type f -name c -exec rm -r {} \\;");
         *line; line++) {
        const char *want = HOST("bash", "-c", format("%s; %s; find t | sort", make, *line)).out;
        HOST("sh", "-c", make);
        const struct result refused = SAFESH("-c", *line);
        const char *advice = strstr(refused.err, "safesh continue ");
        cr_assert_not_null(advice, "%s: %s", *line, refused.err);
        must_run(format("%.*s", (int)strcspn(advice, "`"), advice));
        cr_expect_str_eq(HOST("sh", "-c", "find t | sort").out, want, "%s", *line);
    }
}

Test(advice, knows_what_nproc_prints)
{
    const char *count = must_run("nproc");
    cr_expect_str_eq(steps_of(judge("make -j$(nproc)", "")),
                     format("[make -j%.*s always]", (int)strlen(count) - 1, count));
}

Test(advice, its_text_agrees_with_itself)
{
    cr_expect(strstr(SAFESH("-c", "make | tail -1").err, "send `safesh continue "));
    cr_expect(strstr(SAFESH("-c", "echo $X").err, "at column 6"));
    cr_expect_not(strstr(SAFESH("-c", "make && ls $?").err, "at column"));
}

Test(advice, gives_none_that_mean_something_else)
{
    static const char *const rows[][2] = {
        {"yes | head -1", "never ends"},
        {"ping a.invalid | grep x", "never ends"},
        {"top -b | grep x", "never ends"},
        {"dmesg -w | grep x", "never ends"},
        {"shuf -r a.txt | grep x", "never ends"},
        {"nice tail -f a.txt | grep x", "never ends"},
        {"tr -dc a < /dev/urandom | head -c 4", "never ends"},
        {"cd none; rm a.txt", "cd here may fail"},
        {"(cd none && ls) | sort", "may fail"},
        {"make && cd src; rm a.c", "cd here may fail"},
        {"rm -r src; cd src; ls", "cd here may fail"},
        {"make && (ls || pwd)", "script"},
        {"make & kill $!", "safesh stop ID"},
        {"export OMP_NUM_THREADS=1; make -j$(nproc)", "substitution"},
        {"make & echo $! > pid", "job's id"},
        {"make; echo $!", "job's id"},
        {"make & echo $!; ls", "job's id"},
        {"make; echo $? > status", "exit status"},
        {"make; echo $?; ls", "exit status"},
        {"make; echo $? $(touch x)", "substitution"},
        {"rm -r $BUILD/x", "Variables"},
        {"X=$RANDOM ls ${RANDOM:-1}", "Variables"},
        {"eval \"$(ssh-agent -s)\" && ls", "eval is not run"},
        {". ~/.asdf/asdf.sh && make", "not on PATH"},
        {"find . -name 'b*' -exec rm -r {} +", "cannot be seen"},
        {"find . -path ./src -prune -o -name a -exec rm {} +", "cannot be seen"},
        {"git add -A && (git commit -m x || ls) && pwd || (ls && pwd)",
         "`git add` works only as a command of its own"},
        {"while read f; do git commit -m x \"$f\"; done < a.txt", "`git commit` works only"},
        {"bash -c 'until npm ci; do sleep 1; done'", "`npm ci` works only"},
        {"while git status; do make; done", "bash FILE"},
        {"cat app/(auth)/page.tsx )", "parenthesis"},
        {"ls && cat <<E\n$(date)\nE", "substitution"},
        {"X=1; sh -c 'echo $X'", "Variables"},
        {"umask 077; touch f", "script"},
        {"source other/bin/activate && pytest", "by path"},
        {"touch src/c.c; for f in src/*.c; do cat $f; done", "on its own"},
        {"touch /tmp/c.c; for f in /tmp/*.c; do cat $f; done", "script"},
        {"for f in *; do rm -rf \"$f\"; done", "with no loop"},
        {"for f in ~/photos/*; do cat $f; done", "script"},
        {"cat in/../a.txt", "after a name"},
        {"make\r\nls", "CRLF"},
        {"make && ls &", "one command"},
        {"make | tee log &", "one command"},
        {"make & wait", "safesh jobs"},
        {"echo {1..9}{1..9}{1..9}", "Braces"},
        {"( ( ( ( ( ( ( ( ( ( ( ( ( ( ( ( ( ls ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) )", "script"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const cJSON *verdict = judge(rows[i][0], "");
        const char *reason = json_string(verdict, "reason", "");
        cr_expect_str_empty(steps_of(verdict), "%s", rows[i][0]);
        cr_expect_not_null(strstr(reason, rows[i][1]), "%s: %s", rows[i][0], reason);
    }
}

Test(advice, gives_up_on_a_long_value_named_many_times)
{
    struct text line = {.arena = &fixture.arena};
    text_printf(&line, "X=%020000d; cat", 0);
    for (int i = 0; i < 100; i++)
        text_add(&line, " <<< $X");
    cr_expect_str_empty(steps_of(judge(text_string(&line), "")));
}

Test(advice, gives_none_for_a_line_that_bash_cannot_read)
{
    for (const char *const *line =
             ARGV("ls; cat >", "ls; if ls; then ls", "ls; done", "ls && && ls", "ls; cat <<", "ls; (ls");
         *line; line++)
        cr_expect_str_empty(steps_of(judge(*line, "")), "%s", *line);
}

Test(advice, hands_on_the_fields_of_the_request)
{
    const char *fields = "\"cwd\":\"src\",\"stdin\":\"x\",\"tail\":2,\"timeout\":9,";
    cr_expect_str_eq(
        steps_of(judge("sort | head -5", fields)),
        "[sort > P1 cwd=src stdin=x timeout=9 always][head -5 < P1 cwd=src tail=2 timeout=9 piped]");
    cr_expect_str_empty(steps_of(judge("cat; cat", fields)));
}

Test(advice, names_a_step_that_would_be_refused)
{
    const char *reason = json_string(judge("ls && cat ~/photos/keep.jpg", ""), "reason", "");
    cr_expect_not_null(strstr(reason, "`cat` would be refused (path.outside)"), "%s", reason);
}

Test(advice, spells_each_step_as_one_line)
{
    const struct result result = SAFESH("-c", "cd src && cat - *.c > all <<E || ls\n1\n2\nE");
    cr_expect_eq(result.status, 126);
    cr_expect_not_null(strstr(result.err, "safesh: run: env -C src cat - a.c b.c > src/all <<< "
                                          "$'1\\n2'\nsafesh: if failed: env -C src ls\n"),
                       "%s", result.err);
    cr_expect_not(fixture_exists("src/all"));
}
