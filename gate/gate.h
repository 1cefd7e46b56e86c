/* gate/gate.h: a request in, a verdict and a plan out. Runs nothing and changes nothing.
 *
 * gate_judge works in this order, and the strictest finding is the verdict:
 *  1. The parser accepts one simple command, or the request is refused.
 *  2. expand.c expands `~` and globs in the sandbox's view. No shell ever sees the line.
 *  3. commands.c finds the program's rule (program.c), has each path judged by its role, and calls the rule's
 *     named checks (checks.c). It recurses into the commands that a wrapper such as `env` or `xargs` runs.
 *  4. builtin.c reads safesh's own commands.
 *  5. runners.c looks for installers in the recipes that make and its like would run.
 *  6. stages.h looks at the whole line: git's aliases, packages, secret files, databases and the profile.
 *
 * The plan holds the expanded argv and the grants that the rules gave. exec/ runs that and nothing else, so
 * the argv that runs is the argv that was judged, and a wrong rule can give no more than its grants. */
#ifndef SAFESH_GATE_GATE_H
#define SAFESH_GATE_GATE_H

#include "gate/builtin.h"
#include "gate/commands.h"
#include "gate/plan.h"
#include "gate/request.h"
#include "validators/context.h"

struct gate {
    const struct config *config;
    const struct view *view;
    struct rulebook *rulebook;
    struct facts facts;
    struct packages discovered; /* What the request's resolver showed that it would add by itself. */
    /* The NAME=value that project code starts with, for a refusal's steps. May be NULL. */
    struct strings (*environment)(struct arena *arena, const struct gate *gate);
    const char *cwd; /* safesh's own folder if that is in the workspace, else the workspace. */
};

/* Where in the line an element of the argv came from. */
struct origin {
    const char *text;
    struct span span;
};

struct verdict {
    struct finding finding;          /* Code and reason are always set. */
    struct span span;                /* The refused part of the line; empty if no one part is at fault. */
    struct plan plan;                /* Whole unless denied; then argv may still be set. */
    struct judged_commands commands; /* How each program in it was read. */
    struct builtin_call builtin;     /* If it is a command of safesh's own. */
    struct steps next;               /* Requests that together do what a refused line meant, or none. */
    struct steps next_lines;  /* The same with commands alone, to be sent with the request's own options. */
    struct packages packages; /* Those that are not recognised, and so need a review. */
    struct package_refs package_refs;
    VEC(struct origin) origins;
    struct {
        struct secret_uses files; /* It reads a masked copy of each. */
        bool all;                 /* And of every other secret file, since it searches folders. */
        const char *written;      /* A secret file that it writes, or NULL. */
    } masked;
};

/* `arena`, `config` and `view` must outlive the gate, which can judge any number of requests. */
MUST_CHECK bool gate_open(struct arena *arena, const struct config *config, const struct view *view,
                          struct facts facts, struct gate *gate, struct error *error);

/* False only if safesh cannot judge, as when the rule that it needs is broken. */
MUST_CHECK bool gate_judge(struct arena *arena, const struct gate *gate, const struct request *request,
                           struct verdict *verdict, struct error *error);

/* Steps that do `request` with `use` (a name, and a version as its range) in place of `refused`, one of the
 * verdict's packages. None if a manifest names that, and no one command can change it there. */
struct steps gate_steps_with_package(struct arena *arena, const struct request *request,
                                     const struct verdict *verdict, const struct package *refused,
                                     const struct package *use);

/* A context with no finding yet. gate_enter moves it to the request's `cwd`, and may refuse that. */
struct check_context gate_context(struct arena *arena, const struct gate *gate);
void gate_enter(struct check_context *context, const struct request *request);

#endif
