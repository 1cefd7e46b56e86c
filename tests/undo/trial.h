/* tests/undo/trial.h: runs requests through the real program, takes them back, and judges the tree. */
#ifndef SAFESH_TESTS_UNDO_TRIAL_H
#define SAFESH_TESTS_UNDO_TRIAL_H

#include "tests/support/fixture.h"
#include "tests/undo/snapshot.h"

#include <criterion/criterion.h>

/* The system's own, which starts much sooner than a version manager's. */
#define PYTHON "/usr/bin/python3 -S"

enum { UNDO_REFUSED = 126 };

/* Lines of shell, run outside any sandbox, which must succeed. */
void as_user(const char *lines);
/* Of the workspace. */
struct snapshot trial_snapshot(void);

struct child trial_start(const char *command);
/* Waits for a safesh that was given --json, which must succeed, and gives its request's id. */
const char *trial_finish(struct child child);
const char *trial_run(const char *command);
/* Gives the undo's own id. */
const char *trial_undo(const char *id);

void expect_as_before(const struct snapshot *snapshot);
void expect_changed_since(const struct snapshot *snapshot);
/* The command must change the workspace, and its undo must bring all of it back. */
void expect_undone_exactly(const char *command);
/* The undo must fail, say `words` and leave the workspace alone. */
void expect_undo_refused(const char *id, const char *words);
/* Moves each file of from/ into to/, while another thread truncates that name. */
void expect_racing_renames_undone(void);

#endif
