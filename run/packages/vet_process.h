/* run/packages/vet_process.h: one run of safesh-vet, the program that reviews a package. */
#ifndef SAFESH_RUN_PACKAGES_VET_PROCESS_H
#define SAFESH_RUN_PACKAGES_VET_PROCESS_H

#include "base/finding.h"
#include "base/json.h"
#include "base/text.h"
#include "config/package_name.h"
#include "exec/exec.h"
#include "run/types.h"

#include <poll.h>
#include <sys/types.h>

enum {
    VET_PROCESS_STREAMS = 2,
    VET_PROCESS_TICK_MS = 100,
    VET_FACTS_SECONDS = 180 /* On top of the reviewer's own time. */
};

struct vet_process {
    /* The caller sets these. */
    const struct config *config;
    struct package package;
    const char *project; /* What the reviewer is told of the project, or NULL. */
    bool name_only;      /* Only what holds for every version is judged, and no reviewer is asked. */
    struct sink progress;

    pid_t pid;
    int out_fd, err_fd;
    struct text out, line;
    size_t lines_shown;
    uint64_t deadline_ms;
    const char *failure;
};

/* NULL if it is not installed. */
const char *vet_process_program(struct arena *arena, struct error *error);
/* The program and the options that give it these settings. Empty if it is not installed. */
struct strings vet_process_argv(struct arena *arena, const struct config *config, struct error *error);
/* The longest that one review may take. */
uint64_t vet_process_seconds(const struct config *config);

/* None of these can fail: whatever goes wrong makes the verdict `ask`. The program dies with safesh. */
void vet_process_start(struct arena *arena, struct vet_process *process);
/* Fills VET_PROCESS_STREAMS entries with what to wait for, for at most VET_PROCESS_TICK_MS. */
void vet_process_watch(const struct vet_process *process, struct pollfd *events);
/* Takes in what has come, without waiting. True once it is time for vet_process_finish. */
bool vet_process_advance(struct vet_process *process);
struct review vet_process_finish(struct arena *arena, struct vet_process *process);
/* All of the above. */
struct review vet_process_run(struct arena *arena, struct vet_process *process);

/* What safesh-vet printed counts only if it is a consistent verdict on that very package. */
struct review review_of_answer(struct arena *arena, const struct vet_process *process, const char *answer);
struct review review_undecided(struct arena *arena, const struct package *package, const char *cause);
/* As the audit log has it. */
void review_describe(const struct review *review, cJSON *object);

#endif
