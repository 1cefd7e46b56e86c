/* The throughput of `check --batch`. */
#include "base/file.h"
#include "base/json.h"
#include "bench/bench.h"
#include "bench/sample.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GENERATED_ROWS = 20000, ROWS_MAX_BYTES = 1 << 30 };

const char *batch_rows_file;

/* About half are compound, as agents' commands are. `@` becomes the row's number. */
static const char *const shapes[] = {
    "ls -la src",
    "cat /WORKSPACE/src/main.c",
    "grep -rn 'name_@' src --include='*.c'",
    "sed -n '1,@p' src/main.c",
    "git status --short",
    "git diff HEAD -- src/main.c",
    "git commit -m 'Fix bug @'",
    "find . -name '*.c' -newer src/main.c",
    "python3 -m pytest tests/test_@.py -x -q",
    "mkdir -p build/out@",
    "rm -f build/out@.o",
    "wc -l src/*.c",
    "cd /WORKSPACE && make test 2>&1 | tail -20",
    "cd src && grep -n 'case @' main.c | head -5",
    "git log --oneline | head -@",
    "git add -A && git commit -m 'Step @'",
    "npm run build 2>&1 | grep -i error",
    "cat > src/new@.c <<'EOF'\nint f(void) { return @; }\nEOF",
    "ls build; echo ---; cat src/main.c",
    "export RUST_LOG=debug && cargo test case_@",
    "for f in src/*.c; do wc -l $f; done",
    "test -f build/@.o || echo missing",
};

static const char *replace(struct arena *arena, const char *string, const char *mark, const char *with)
{
    struct text text = {.arena = arena};
    for (const char *found; (found = strstr(string, mark)); string = found + strlen(mark))
        text_printf(&text, "%.*s%s", (int)(found - string), string, with);
    text_add(&text, string);
    return text_string(&text);
}

static void generate_commands(struct arena *arena, struct strings *commands)
{
    for (size_t i = 0; i < GENERATED_ROWS; i++)
        strings_add(arena, commands,
                    replace(arena, shapes[i % COUNT_OF(shapes)], "@", arena_printf(arena, "%zu", i + 1)));
}

static bool read_commands(struct arena *arena, struct strings *commands, struct error *error)
{
    struct text file = {.arena = arena};
    if (!file_read(batch_rows_file, ROWS_MAX_BYTES, &file, error))
        return false;
    const struct strings rows = strings_split(arena, text_string(&file), "\r\n");
    VEC_EACH (row, &rows) {
        ARENA_SCOPED(scratch);
        const char *command =
            json_string(json_parse_object(&scratch, *row, strlen(*row), error), "cmd", NULL);
        if (!command)
            return fail(error, "row %td of %s is no JSON object with a `cmd`", row - rows.items + 1,
                        batch_rows_file);
        strings_add(arena, commands, arena_string(arena, command));
    }
    return commands->count > 0 || fail(error, "%s has no rows", batch_rows_file);
}

static bool write_requests(struct arena *arena, const struct strings *commands, const char *path,
                           struct error *error)
{
    char workspace[PATH_MAX];
    if (!getcwd(workspace, sizeof workspace))
        return fail_errno(error, "cannot name the workspace");
    struct text requests = {.arena = arena};
    VEC_EACH (command, commands) {
        ARENA_SCOPED(scratch);
        cJSON *request = json_object(&scratch);
        json_add_string(request, "command", replace(&scratch, *command, "/WORKSPACE", workspace));
        text_printf(&requests, "%s\n", json_print(&scratch, request));
    }
    return file_replace(path, requests.bytes, requests.length, error);
}

bool measure_batch(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    ARENA_SCOPED(arena);
    struct strings commands = {0};
    if (!batch_rows_file)
        generate_commands(&arena, &commands);
    else if (!read_commands(&arena, &commands, error))
        return false;
    if (!write_requests(&arena, &commands, "../requests", error))
        return false;
    const char *const argv[] = {"sh", "-c", "exec \"$0\" check --batch <../requests", sample_program, NULL};
    double *rates = arena_alloc(&arena, benchmark->rounds, sizeof *rates);
    for (size_t round = 0; round < benchmark->rounds; round++) {
        struct sample sample;
        if (!sample_take(argv, &sample, error))
            return false;
        rates[round] = (double)commands.count * 1e3 / sample.milliseconds;
    }
    figure->value = measure_median(rates, benchmark->rounds);
    snprintf(figure->shown, sizeof figure->shown, "%.0f rows a second (%zu rows)", figure->value,
             commands.count);
    return true;
}
