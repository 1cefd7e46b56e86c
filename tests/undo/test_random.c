/* Random scripts are undone exactly. Only those that race may be refused, and then nothing changes. */
#include "tests/undo/rounds.h"

#include <stdlib.h>
#include <string.h>

TestSuite(undo_random, .fini = fixture_close);

enum { MAX_OPERATIONS = 40, MAX_COMMANDS = 3, ROUNDS = 40 };

/* A long script touches nearly everything, and so takes none of the recorder's short cuts. */
static const char *serial_script(void)
{
    return random_script(1 + random_below(random_below(3) ? MAX_OPERATIONS : 4), 1, 1);
}

static const char *run_serial_script(void)
{
    return trial_run(serial_script());
}

/* A script that happened to change nothing leaves nothing to undo. */
static bool undo_exactly(struct round *round, const struct snapshot *wanted, const char *option,
                         const char *id)
{
    const bool changed = *snapshot_difference_after_undo(&round->arena, wanted);
    const struct result undo = option ? SAFESH("undo", option, id) : SAFESH("undo", id);
    round_expect(round, wanted, undo);
    cr_expect(undo.status == 0 || !changed, "SAFESH_TEST_SEED=%lu: %s", round->seed, undo.err);
    return changed;
}

static bool undo_one_by_one(struct round *round, unsigned commands)
{
    const struct snapshot before = round_snapshot(round);
    const char *id = run_serial_script();
    const bool later = commands > 1 && undo_one_by_one(round, commands - 1);
    return undo_exactly(round, &before, NULL, id) || later;
}

static bool undo_all_at_once(struct round *round, unsigned commands)
{
    const char *first = run_serial_script();
    for (unsigned i = 1; i < commands; i++)
        run_serial_script();
    return undo_exactly(round, &round->before, "--since", first);
}

static bool undo_the_undo(struct round *round)
{
    const char *id = run_serial_script();
    if (!*snapshot_difference(&round->arena, &round->before))
        return false;
    const struct snapshot after = round_snapshot(round);
    id = trial_undo(id);
    round_expect(round, &round->before, (struct result){.out = "", .err = ""});
    return undo_exactly(round, &after, NULL, id);
}

static bool play_serial(struct round *round)
{
    switch (random_below(8)) {
    case 0:
        return undo_one_by_one(round, MAX_COMMANDS);
    case 1:
        return undo_all_at_once(round, MAX_COMMANDS);
    case 2:
        return undo_the_undo(round);
    default:
        return undo_one_by_one(round, 1);
    }
}

static bool undo_or_refuse(struct round *round, const char *first)
{
    const struct snapshot after = round_snapshot(round);
    const struct result undo = SAFESH("undo", "--since", first);
    const bool answered = undo.status == 0 || undo.status == UNDO_REFUSED;
    /* Scripts that changed nothing leave nothing to undo. */
    cr_expect(answered || !*snapshot_difference_after_undo(&round->arena, &round->before),
              "SAFESH_TEST_SEED=%lu: %s", round->seed, undo.err);
    round_expect(round, undo.status == 0 ? &round->before : &after, undo);
    return undo.status == 0;
}

static bool play_threads(struct round *round)
{
    return undo_or_refuse(round, trial_run(random_script(MAX_OPERATIONS, 2 + random_below(3), 1)));
}

/* Two long scripts nearly always meet at some path, and are then refused. So most are short. */
static const char *overlapping_script(void)
{
    return random_script(1 + random_below(random_below(3) ? 4 : MAX_OPERATIONS), 1, 2);
}

static bool play_overlap(struct round *round)
{
    const struct child one = trial_start(overlapping_script());
    const char *other_id = trial_run(overlapping_script());
    const char *one_id = trial_finish(one);
    const bool in_order = strtoul(one_id, NULL, 10) < strtoul(other_id, NULL, 10);
    return undo_or_refuse(round, in_order ? one_id : other_id);
}

static const char *start_job(const char *script)
{
    return trial_finish(
        child_start(ARGV(fixture.program, "--json", "--background", "-c", format("%s 1", script)), NULL));
}

/* Waits until the job has made its changes. It then runs on, with no file open. */
static void await_job(void)
{
    must_run(PYTHON " operations.py 0 0 0");
}

static void stop_job(const char *job)
{
    cr_assert_eq(SAFESH("stop", job).status, 0);
}

/* What a job wrote earlier blocks no undo. The job's own undo may meet the times that the others left. */
static bool play_after_job(struct round *round)
{
    const char *job = start_job(serial_script());
    await_job();
    const bool restored = undo_one_by_one(round, 1 + random_below(2));
    stop_job(job);
    undo_or_refuse(round, job);
    return restored;
}

static bool play_beside_job(struct round *round)
{
    const char *job = start_job(overlapping_script());
    trial_run(overlapping_script());
    await_job();
    stop_job(job);
    return undo_or_refuse(round, job);
}

Test(undo_random, serial_scripts)
{
    const struct round_counts counts = rounds_play("SAFESH_TEST_SERIAL", ROUNDS, play_serial, "restored");
    cr_expect(counts.rounds < ROUNDS || (counts.in_blocks && counts.archived && counts.hard_linked),
              "the scripts miss a kind of change");
    /* About one round in 25 renames a large folder. */
    cr_expect(counts.rounds < 250 || counts.folder_moves, "the scripts rename no large folder");
}

Test(undo_random, racing_threads)
{
    rounds_play("SAFESH_TEST_RACES", 10, play_threads, "restored");
}

Test(undo_random, overlapping_commands)
{
    rounds_play("SAFESH_TEST_RACES", 10, play_overlap, "restored");
}

Test(undo_random, after_a_running_job)
{
    rounds_play("SAFESH_TEST_RACES", 10, play_after_job, "restored");
}

Test(undo_random, beside_a_running_job)
{
    rounds_play("SAFESH_TEST_RACES", 10, play_beside_job, "restored");
}
