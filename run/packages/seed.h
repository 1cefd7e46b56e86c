/* run/packages/seed.h: holds an install to what was reviewed, by giving the project the lock file that its
 * resolver wrote. The installer keeps what is locked, so a release that came out meanwhile is not taken. */
#ifndef SAFESH_RUN_PACKAGES_SEED_H
#define SAFESH_RUN_PACKAGES_SEED_H

#include "run/types.h"
#include "undo/journal/recorder.h"

struct seed {
    const char *path;           /* Of the project's lock file, in the sandbox. */
    const char *before, *after; /* The resolver's input and output. `before` is NULL if there was no file. */
};

/* What seed_take_back needs. Zeroed if nothing was written. */
struct seeded {
    const char *host;      /* The lock file. */
    const char *manifests; /* A digest. */
};

/* npm and pnpm take no seed. Variables have them reuse the metadata that their resolver cached instead. */
void seed_add_variables(struct arena *arena, const struct run *run, struct plan *plan);
/* Before the command. Does nothing if the run has no seed, or another command has changed the lock file. */
MUST_CHECK bool seed_write(struct arena *arena, const struct run *run, struct recorder *recorder,
                           struct seeded *seeded, struct error *error);
/* If the command failed. An `add` that left the manifests alone must leave the lock file alone too. */
void seed_take_back(struct arena *arena, struct run *run, struct recorder *recorder,
                    const struct seeded *seeded);

#endif
