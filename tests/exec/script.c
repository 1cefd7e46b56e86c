#include "tests/exec/script.h"

#include "base/text.h"

#include <errno.h>
#include <seccomp.h>

struct child script_start(const char *script)
{
    fixture_write("script.sh", script);
    return child_start(ARGV(fixture.program, "-c", "sh script.sh"), NULL);
}

struct result script_run(const char *script)
{
    return child_finish(script_start(script));
}

void expect_each_to_fail(const char *cause, const char *const *lines)
{
    struct text script = {.arena = &fixture.arena};
    text_printf(&script, "cause='%s'\n", cause);
    for (size_t i = 0; lines[i]; i++)
        text_printf(&script,
                    "if said=$( (%s) 2>&1 ); then echo 'line %zu worked'\n"
                    "elif ! echo \"$said\" | grep -qE \"$cause\"; then echo \"line %zu said: $said\"; fi\n",
                    lines[i], i + 1, i + 1);
    text_add(&script, "echo done\n");
    const struct result result = script_run(text_string(&script));
    cr_expect_str_eq(result.out, "done\n", "each of `%s`... must fail with `%s`, but\n%s%s", *lines, cause,
                     result.out, result.err);
}

void expect_output(const char *command, const char *want)
{
    const char *out = must_run(command);
    cr_expect_str_eq(out, want, "`%s` printed:\n%s", command, out);
}

void refuse_call(int call)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    cr_assert(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), call, 0) == 0 && seccomp_load(filter) == 0);
    seccomp_release(filter);
}
