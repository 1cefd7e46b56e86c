/* The part of fixture.h that checks tables of verdicts. */
#include "tests/support/fixture.h"

#include "base/text.h"

#include <cjson/cJSON.h>
#include <criterion/criterion.h>

static const char *requests_for(const struct verdict_row *rows, size_t count)
{
    struct text lines = {.arena = &fixture.arena};
    for (size_t i = 0; i < count; i++) {
        cJSON *command = cJSON_CreateString(rows[i].command);
        char *quoted = cJSON_PrintUnformatted(command);
        cr_assert_not_null(quoted);
        text_printf(&lines, "{\"command\": %s}\n", quoted);
        cJSON_free(quoted);
        cJSON_Delete(command);
    }
    return text_string(&lines);
}

static const char *field(const cJSON *verdict, const char *name)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(verdict, name));
    return value ? value : "";
}

static void expect_verdict(const struct verdict_row *row, const char *line)
{
    cJSON *verdict = cJSON_Parse(line);
    const char *decision = field(verdict, "decision");
    const bool refused = equals(decision, "deny") || equals(decision, "ask");
    cr_expect(equals(decision, row->want) || (refused && starts_with(field(verdict, "code"), row->want)),
              "`%s`: wanted %s, got %s", row->command, row->want, line);
    cJSON_Delete(verdict);
}

void expect_verdicts(const char *profile, const struct verdict_row *rows, size_t count)
{
    const char *const *argv =
        ARGV(fixture.program, "check", "--batch", profile ? "--profile" : NULL, profile);
    const struct result result = child_finish(child_start(argv, requests_for(rows, count)));
    const struct strings lines = strings_split(&fixture.arena, result.out, "\n");
    cr_assert_eq(lines.count, count, "%zu verdicts for %zu requests, exit %d: %s", lines.count, count,
                 result.status, result.err);
    for (size_t i = 0; i < count; i++)
        expect_verdict(&rows[i], lines.items[i]);
}
