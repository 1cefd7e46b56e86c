#include "tests/undo/trial.h"

#include "base/json.h"

#include <string.h>

void as_user(const char *lines)
{
    const struct result result = HOST("sh", "-ec", lines);
    cr_assert_eq(result.status, 0, "`%s` exited with %d:\n%s%s", lines, result.status, result.out,
                 result.err);
}

struct snapshot trial_snapshot(void)
{
    return snapshot_take(&fixture.arena, fixture.workspace);
}

struct child trial_start(const char *command)
{
    return child_start(ARGV(fixture.program, "--json", "-c", command), NULL);
}

const char *trial_finish(struct child child)
{
    const struct result result = child_finish(child);
    cJSON *answer = cJSON_Parse(result.out);
    const char *id = format("%s", json_string(answer, "id", ""));
    cJSON_Delete(answer);
    cr_assert(result.status == 0 && *id, "safesh exited with %d:\n%s%s", result.status, result.out,
              result.err);
    return id;
}

const char *trial_run(const char *command)
{
    return trial_finish(trial_start(command));
}

const char *trial_undo(const char *id)
{
    return trial_finish(child_start(ARGV(fixture.program, "undo", "--json", id), NULL));
}

void expect_as_before(const struct snapshot *snapshot)
{
    const char *difference = snapshot_difference_after_undo(&fixture.arena, snapshot);
    cr_expect(!*difference, "the tree is not as it was:\n%s", difference);
}

void expect_changed_since(const struct snapshot *snapshot)
{
    const char *difference = snapshot_difference(&fixture.arena, snapshot);
    cr_expect(*difference, "nothing changed, so the test shows nothing");
}

void expect_undone_exactly(const char *command)
{
    const struct snapshot before = trial_snapshot();
    const char *id = trial_run(command);
    expect_changed_since(&before);
    trial_undo(id);
    expect_as_before(&before);
}

void expect_undo_refused(const char *id, const char *words)
{
    const struct snapshot before = trial_snapshot();
    const struct result result = SAFESH("undo", id);
    const char *said = format("%s%s", result.out, result.err);
    cr_expect(result.status == UNDO_REFUSED && strstr(said, words), "wanted a refusal with `%s`, got %d:\n%s",
              words, result.status, said);
    cr_expect_str_empty(snapshot_difference(&fixture.arena, &before));
}

void expect_racing_renames_undone(void)
{
    fixture_write("race.py",
                  "import os, threading\n"
                  "names, both = sorted(os.listdir('from')), threading.Barrier(2)\n"
                  "def truncate():\n"
                  "    for name in names:\n"
                  "        both.wait()\n"
                  "        os.close(os.open('to/' + name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))\n"
                  "threading.Thread(target=truncate).start()\n"
                  "for name in names:\n"
                  "    both.wait()\n"
                  "    os.rename('from/' + name, 'to/' + name)\n");
    expect_undone_exactly(PYTHON " race.py");
}
