/* run/packages/vet_process.h: one run of safesh-vet, the program that reviews a package. */
#ifndef SAFESH_RUN_PACKAGES_VET_PROCESS_H
#define SAFESH_RUN_PACKAGES_VET_PROCESS_H

#include "base/finding.h"
#include "base/json.h"
#include "base/text.h"
#include "config/package_name.h"
#include "exec/exec.h"
#include "run/packages/vet_result.h"

#include <poll.h>
#include <sys/types.h>

enum { VETTER_STREAMS = 2, VETTER_TICK_MS = 100 };

struct vetter {
    /* The caller sets these. */
    const struct config *config;
    struct package package;
    const char *project; /* What the reviewer is told of the project, or NULL. */
    struct sink progress;

    pid_t pid;
    int out_fd, err_fd;
    struct text out, line;
    size_t lines_shown;
    uint64_t deadline_ms;
    const char *failure;
};

/* NULL if it is not installed. */
const char *vetter_program(struct arena *arena, struct error *error);
/* The longest that one review may take. */
uint64_t vetter_seconds(const struct config *config);

/* None of these can fail: whatever goes wrong makes the verdict `ask`. The program dies with safesh. */
void vetter_start(struct arena *arena, struct vetter *vetter);
/* Fills VETTER_STREAMS entries with what to wait for, for at most VETTER_TICK_MS. */
void vetter_watch(const struct vetter *vetter, struct pollfd *events);
/* Takes in what has come, without waiting. True once it is time for vetter_finish. */
bool vetter_advance(struct vetter *vetter);
struct review vetter_finish(struct arena *arena, struct vetter *vetter);
/* All of the above. */
struct review vetter_run(struct arena *arena, struct vetter *vetter);

#endif
