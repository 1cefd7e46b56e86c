/* tests/undo/rounds.h: seeded rounds of random changes to a random tree. A round depends on its seed alone,
 * so SAFESH_TEST_SEED repeats one. */
#ifndef SAFESH_TESTS_UNDO_ROUNDS_H
#define SAFESH_TESTS_UNDO_ROUNDS_H

#include "tests/undo/trial.h"

struct round {
    struct arena arena;
    unsigned long seed;
    struct snapshot before;
};

struct round_counts {
    unsigned long rounds, scripts;
    /* What the journal had of them: large files, small ones behind another in an archive, files with several
     * names, and folders that moved whole. */
    unsigned long in_blocks, archived, hard_linked, folder_moves;
};

/* Opens the fixture, and plays as many rounds as the variable says. Says how many gave true, as `outcome`. */
struct round_counts rounds_play(const char *variable, unsigned long otherwise, bool (*play)(struct round *),
                                const char *outcome);

unsigned random_below(unsigned limit);
/* A command for operations.py. */
const char *random_script(unsigned operations, unsigned threads, unsigned peers);
struct snapshot round_snapshot(struct round *round);
/* `cause` is the safesh that should have left the tree as in `snapshot`. */
void round_expect(struct round *round, const struct snapshot *snapshot, struct result cause);

#endif
