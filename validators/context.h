/* validators/context.h: what a validator is told, and where it answers.
 *
 * A validator is a check that a rule cannot state, because it depends on the disk or on how a program reads
 * its arguments together. The gate matches a command to its rule, which gives each argument a role, and then
 * calls paths_check_all and the checks that the rule names under `check:`.
 *
 *   paths.c       resolves each path as the sandbox would, and judges its spelling
 *   places.c      what may be read, written or removed in each region of the view
 *   rm.c          what a delete takes: sweeps, nested repositories, mounts, too many files
 *   strict.c      the strict profile's extra questions
 *   copy.c, find.c, tar.c, file_url.c    programs whose paths have no fixed role
 *   git/, packages/                      git's commands, and installers
 *
 * All of them share one check_context. A finding only ever gets stricter, so the order of the checks decides
 * which reason is given, never the verdict. A validator changes nothing on disk. It is not the boundary
 * either: the sandbox and the journal hold even where a validator is wrong. */
#ifndef SAFESH_VALIDATORS_CONTEXT_H
#define SAFESH_VALIDATORS_CONTEXT_H

#include "base/finding.h"
#include "base/text.h"
#include "gate/plan.h"
#include "rules/invocation.h"
#include "validators/package_ref.h"
#include "view/resolve.h"

/* The gate runs nothing, so its caller supplies what only a program can tell. */
struct facts {
    /* Adds the output of a git query that changes nothing, made in the host's `folder`. False if it failed.
     */
    bool (*git)(const struct view *view, const char *folder, const struct strings *arguments,
                struct text *output);
    /* For each TOML or XML document, one line of JSON: {"tree": ...} or {"error": ...}. */
    struct strings (*decode)(struct arena *arena, const char *state, const struct strings *documents);
    /* Whether the undo journal has room for a delete of `paths`, which hold at most `bytes`. NULL says yes.
     */
    bool (*can_keep)(const struct config *config, const struct view *view, const struct strings *paths,
                     uint64_t bytes);
    struct strings approved_programs; /* Those with no rule that the user allows, by program_full_name. */
    /* Whether it was approved. Sets `*version`, which the gate then pins, only if that was for this very
     * request. NULL approves none. */
    bool (*package_approved)(void *context, const struct package *package, const char **version);
    void *package_context;
};

/* A secret file that a command names. */
struct secret_use {
    const char *typed;
    const char *named_as; /* The path that is a secret's: the typed one, or the one that it resolves to. */
    enum role role;
    struct resolved at;
};

struct secret_uses {
    VEC_FIELDS(struct secret_use);
};

struct check_context {
    struct arena *arena;
    const struct config *config;
    const struct view *view;
    const struct facts *facts;
    const char *cwd;        /* Resolved, after any `-C`. */
    struct finding finding; /* Validators can only make it stricter. */
    /* If set, reads and writes of secrets are listed here, to be decided once the whole command is known. */
    struct secret_uses *secrets;
    unsigned grants; /* enum grant: what the command turned out to need. */
    struct package_refs package_refs;
    struct strings deleted_worktrees; /* These two are for the plan. */
    bool cannot_keep;
    struct push_permits permits; /* These two are for the plan. */
    const char *meaning;
};

/* resolve_path, from the context's folder or from `cwd`. False, with no finding, for a loop or too long a
 * path. */
MUST_CHECK bool check_resolve(const struct check_context *context, const char *path, enum last_link last,
                              struct resolved *at);
MUST_CHECK bool check_resolve_in(const struct check_context *context, const char *cwd, const char *path,
                                 enum last_link last, struct resolved *at);
/* The paths that `arguments`, a `git ls-files -z`, lists in the workspace: none if git cannot tell. */
struct strings check_tracked(const struct check_context *context, const struct strings *arguments);

#define check_deny(context, ...) \
    finding_raise((context)->arena, &(context)->finding, DECISION_DENY, __VA_ARGS__)
#define check_ask(context, ...) \
    finding_raise((context)->arena, &(context)->finding, DECISION_ASK, __VA_ARGS__)

/* Runs after the paths were judged, so `context->cwd` is where the program will work. */
typedef void check_function(struct check_context *context, const struct invocation *invocation);

#endif
