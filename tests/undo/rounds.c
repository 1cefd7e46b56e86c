#include "tests/undo/rounds.h"

#include "base/path.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TREE_DEPTH = 3, ROUNDS_PER_JOURNAL = 50, ROUNDS_PER_REPORT = 250 };

unsigned random_below(unsigned limit)
{
    return (unsigned)random() % limit;
}

const char *random_script(unsigned operations, unsigned threads, unsigned peers)
{
    return format(PYTHON " operations.py %ld %u %u %u", random(), operations, threads, peers);
}

static bool plant_file(const char *path)
{
    static const int sizes[] = {0, 8, 8, 30, 5000, 70000};
    static const mode_t modes[] = {0644, 0644, 0644, 0755, 0600, 0444};
    const int size = sizes[random_below(COUNT_OF(sizes))];
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, modes[random_below(COUNT_OF(modes))]);
    const bool written = fd >= 0 && (size == 0 || dprintf(fd, "%-*ld", size, random()) > 0);
    return close(fd) == 0 && written;
}

/* `last_file` is what a hard link leads to. */
static bool plant(struct arena *arena, const char *folder, unsigned depth, const char **last_file)
{
    static const char *const names[] = {"a", "b", "c", "new\nline", "\xff\xfe"};
    bool planted = mkdir(folder, 0755) == 0;
    for (size_t i = 0; planted && i < COUNT_OF(names); i++) {
        const char *path = path_join(arena, folder, names[i]);
        const unsigned kind = random_below(16);
        if (kind < 2 * depth)
            planted = plant(arena, path, depth - 1, last_file);
        else if (kind == 15)
            planted = symlink(names[random_below(COUNT_OF(names))], path) == 0;
        else if (kind == 14 && *last_file)
            planted = link(*last_file, path) == 0;
        else if (kind < 12)
            planted = plant_file(*last_file = path);
    }
    return planted;
}

static bool play_round(unsigned long seed, bool (*play)(struct round *))
{
    struct round round = {.seed = seed};
    const char *last_file = NULL;
    srandom((unsigned)seed);
    cr_assert(scratch_remove("tree") && plant(&round.arena, "tree", TREE_DEPTH, &last_file));
    round.before = snapshot_take(&round.arena, fixture.workspace);
    const bool outcome = play(&round);
    arena_release(&round.arena);
    return outcome;
}

void rounds_play(const char *variable, unsigned long otherwise, bool (*play)(struct round *),
                 const char *outcome)
{
    const unsigned long count = number_from_environment(variable, otherwise);
    const unsigned long first = number_from_environment("SAFESH_TEST_SEED", 1);
    fixture_open();
    fixture_write("operations.py", fixture_read(format("%s/tests/undo/operations.py", fixture.source)));
    unsigned long tally = 0;
    for (unsigned long played = 1; played <= count; played++) {
        tally += play_round(first + played - 1, play);
        if (played % ROUNDS_PER_JOURNAL == 0)
            cr_assert(scratch_remove(format("%s/.local/state", fixture.home)));
        if (count > otherwise && (played % ROUNDS_PER_REPORT == 0 || played == count))
            fprintf(stderr, "%s: %lu rounds, %lu %s\n", criterion_current_test->name, played, tally, outcome);
    }
    cr_expect(tally > 0 || count < otherwise, "no round was %s", outcome);
}

void round_expect(struct round *round, const struct snapshot *snapshot, struct result cause)
{
    const char *difference = snapshot_difference(&round->arena, snapshot);
    cr_expect(!*difference, "SAFESH_TEST_SEED=%lu: safesh exited with %d:\n%.600s%.600s%s", round->seed,
              cause.status, cause.out, cause.err, difference);
}
