#include "tests/undo/rounds.h"

#include "base/path.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TREE_DEPTH = 3, ROUNDS_PER_JOURNAL = 50, ROUNDS_PER_REPORT = 250 };
/* Past the sizes from which the journal stores blocks, and records a rename as one move. */
enum { BIG_FILE = 400000, LARGE_FOLDER = 130 };

static struct round_counts counts;

unsigned random_below(unsigned limit)
{
    return (unsigned)random() % limit;
}

const char *random_script(unsigned operations, unsigned threads, unsigned peers)
{
    counts.scripts++;
    return format(PYTHON " operations.py %ld %u %u %u", random(), operations, threads, peers);
}

/* Random bytes, perhaps with a hole in the middle. */
static bool fill_big(int fd)
{
    static long words[BIG_FILE / 2 / sizeof(long)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = random();
    return write(fd, words, sizeof words) == sizeof words &&
           pwrite(fd, words + 1, sizeof words - 100,
                  (off_t)sizeof words + (off_t)random_below(2) * BIG_FILE) > 0;
}

static bool plant_file(const char *path)
{
    static const int sizes[] = {0, 8, 8, 30, 5000, 70000, BIG_FILE};
    static const mode_t modes[] = {0644, 0644, 0644, 0755, 0600, 0444};
    const int size = sizes[random_below(COUNT_OF(sizes))];
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, modes[random_below(COUNT_OF(modes))]);
    const bool written =
        fd >= 0 && (size == BIG_FILE ? fill_big(fd) : size == 0 || dprintf(fd, "%-*ld", size, random()) > 0);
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

/* Under a name that the scripts use and `plant` does not. */
static bool plant_large_folder(struct arena *arena)
{
    const char *last_file = NULL;
    bool planted = plant(arena, "tree/d", 1, &last_file) && mkdir("tree/d/d", 0755) == 0;
    for (unsigned i = 0; planted && i < LARGE_FOLDER; i++) {
        const int fd = open(arena_printf(arena, "tree/d/d/%u", i), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
        planted = dprintf(fd, "%u", i) > 0 && close(fd) == 0;
    }
    return planted;
}

struct snapshot round_snapshot(struct round *round)
{
    return snapshot_take(&round->arena, "tree");
}

static bool play_round(unsigned long seed, bool (*play)(struct round *))
{
    struct round round = {.seed = seed};
    const char *last_file = NULL;
    srandom((unsigned)seed);
    cr_assert(scratch_remove("tree") && plant(&round.arena, "tree", TREE_DEPTH, &last_file));
    if (random_below(3) == 0)
        cr_assert(plant_large_folder(&round.arena));
    cr_assert(scratch_remove("../backup") && mkdir("../backup", 0755) == 0);
    if (last_file && random_below(3) == 0)
        cr_assert_eq(link(last_file, "../backup/file"), 0);
    const struct snapshot backup = snapshot_take(&round.arena, "../backup");
    round.before = round_snapshot(&round);
    const bool outcome = play(&round);
    const char *difference = snapshot_difference(&round.arena, &backup);
    cr_expect(!*difference, "SAFESH_TEST_SEED=%lu: a file outside changed:\n%s", seed, difference);
    arena_release(&round.arena);
    return outcome;
}

static unsigned long count_records(const char *condition)
{
    static const char script[] =
        "cat ~/.local/state/safesh/*/journal/*/changes | tr '\\0' ' ' | awk \"$0\" | wc -l";
    return strtoul(HOST("sh", "-c", script, condition).out, NULL, 10);
}

static void count_and_clear_journal(void)
{
    counts.in_blocks += count_records("$1 == \"B\" && $4 == 5");
    counts.archived += count_records("$1 == \"B\" && $4 == 6 && $17 % 131072");
    counts.hard_linked += count_records("$1 == \"B\" && int($5 / 4096) == 8 && $7 > 1");
    counts.folder_moves += count_records("$1 == \"M\"");
    cr_assert(scratch_remove(format("%s/.local/state", fixture.home)));
}

struct round_counts rounds_play(const char *variable, unsigned long otherwise, bool (*play)(struct round *),
                                const char *outcome)
{
    const unsigned long count = number_from_environment(variable, otherwise);
    const unsigned long first = number_from_environment("SAFESH_TEST_SEED", 1);
    fixture_open();
    fixture_write("operations.py", fixture_read(format("%s/tests/undo/operations.py", fixture.source)));
    unsigned long tally = 0;
    while (counts.rounds < count) {
        tally += play_round(first + counts.rounds++, play);
        const bool is_last = counts.rounds == count;
        if (counts.rounds % ROUNDS_PER_JOURNAL == 0 || is_last)
            count_and_clear_journal();
        if (count > otherwise && (counts.rounds % ROUNDS_PER_REPORT == 0 || is_last))
            fprintf(stderr,
                    "%s: %lu rounds, %lu %s, %lu scripts, %lu versions in blocks, %lu hard-linked, %lu "
                    "folder moves\n",
                    criterion_current_test->name, counts.rounds, tally, outcome, counts.scripts,
                    counts.in_blocks, counts.hard_linked, counts.folder_moves);
    }
    cr_expect(tally > 0 || count < otherwise, "no round was %s", outcome);
    return counts;
}

void round_expect(struct round *round, const struct snapshot *snapshot, struct result cause)
{
    const char *difference = cause.status == UNDO_REFUSED
                                 ? snapshot_difference(&round->arena, snapshot)
                                 : snapshot_difference_after_undo(&round->arena, snapshot);
    cr_expect(!*difference, "SAFESH_TEST_SEED=%lu: safesh exited with %d:\n%.600s%.600s%s", round->seed,
              cause.status, cause.out, cause.err, difference);
}
