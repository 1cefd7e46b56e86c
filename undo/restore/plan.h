/* undo/restore/plan.h: what an undo is to do at each path. The stages below run in this order. */
#ifndef SAFESH_UNDO_RESTORE_PLAN_H
#define SAFESH_UNDO_RESTORE_PLAN_H

#include "base/table.h"
#include "git/disposable.h"
#include "git/refs.h"
#include "undo/journal/recorder.h"
#include "undo/restore/history.h"
#include "undo/restore/scratch.h"

enum restore_task {
    TASK_NONE,
    TASK_REMOVE,
    TASK_MAKE,  /* Anew, in place of whatever is there. */
    TASK_AMEND, /* The file or folder that is there stays, and so do its other names. */
};

enum restore_mtime { MTIME_OLD, MTIME_UNDECIDED, MTIME_NEW };

/* A path that a chosen request changed, a folder above one, or something in a folder that has to go. */
struct item {
    const char *path;
    struct item *parent;                 /* NULL at the top of what the journal covers. */
    const struct saved_version *version; /* What it was. NULL if no chosen request changed it. */
    const struct past *past;             /* The request that saved `version`. */
    const struct state *after;           /* What the chosen requests left. */
    const struct change *last_change;    /* The one that has `after`. */
    const struct state *desired;         /* NULL if it is left as it is. */
    struct state present;
    const char *conflict;
    const char *source;                /* The file that starts with the desired contents. */
    const struct saved_version *saved; /* Whose source that is, unless it is live. */
    const char *copy;                  /* A finished copy of those, under a temporary name. */
    struct item *moves_from;           /* With TASK_MAKE: what is there is renamed to here. */
    enum restore_task task;
    enum restore_mtime mtime;
    int access; /* What the work below a folder needs of it: X_OK, W_OK. */
    bool chosen, disposable;
    bool expired, stuck; /* It cannot be restored, not even by force. */
    bool incidental;     /* A reflog or a cache of git's, which never stands in the way. */
    bool is_ref;         /* A file with refs that comes back by its bytes. */
    bool skipped;        /* It is rebuildable and had a conflict, so it stays as it is. */
    bool source_is_live; /* `source` is no file of the journal. */
    bool keeps_contents; /* The desired contents are the start of the present ones. */
    bool moved;          /* A rename, of it or of a folder above, does its task. */
    bool widened, has_temporary;
};

struct restore_plan {
    struct arena *arena;
    const struct journal *journal;
    const struct restore_options *options;
    struct history history;
    struct restore_scratch *scratch;
    VEC(struct item *) items; /* A folder before what is in it. */
    VEC(struct item *) added; /* The same, never sorted. */
    struct table by_path;     /* Counts in `added`, from 1. */
    struct disposable disposable;
    VEC(struct repository *) repositories;
    VEC(struct ref_move) ref_moves;
    struct table new_mtimes; /* Those that earlier undos gave. Counts in `old_mtimes`, from 1. */
    VEC(struct timespec) old_mtimes;
    bool lacks_space;
};

/* Reads which mtimes earlier undos replaced. */
MUST_CHECK bool plan_read_mtimes(struct restore_plan *plan, struct error *error);
/* From the journal alone: the items, their versions, and conflicts between requests. */
void plan_gather(struct restore_plan *plan);
/* Settles where git's refs go, and takes the files that store them out of the plan. */
MUST_CHECK bool plan_gather_refs(struct restore_plan *plan, struct error *error);
/* Looks at the files, and settles tasks and conflicts. */
MUST_CHECK bool plan_check(struct restore_plan *plan, struct error *error);
/* Finds the files and folders that can simply be renamed back. */
void plan_find_moves(struct restore_plan *plan);
/* Conflicts between git's files and its refs. */
void plan_check_refs(struct restore_plan *plan);
MUST_CHECK bool plan_check_space(struct restore_plan *plan, struct error *error);
MUST_CHECK bool plan_decide_mtimes(struct restore_plan *plan, struct error *error);
MUST_CHECK bool plan_set_new_mtimes(struct restore_plan *plan, struct recorder *recorder,
                                    struct error *error);
/* Has the recorder save all that will be replaced, and readies what needs reading first. Changes nothing that
 * scratch_tidy does not take back. */
MUST_CHECK bool plan_prepare(struct restore_plan *plan, struct recorder *recorder, struct error *error);
MUST_CHECK bool plan_apply(struct restore_plan *plan, struct recorder *recorder, struct error *error);
MUST_CHECK bool plan_apply_refs(struct restore_plan *plan, struct recorder *recorder, struct error *error);

/* These two take an mtime that an undo gave for the one that it replaced. The second goes by size and mtime.
 */
bool plan_states_equal(const struct restore_plan *plan, const struct state *left, const struct state *right);
bool plan_same_contents(const struct restore_plan *plan, const struct state *left, const struct state *right);

/* Whether the undo is to take `path`. */
bool plan_is_chosen(const struct restore_plan *plan, const char *path);
/* NULL if there is none. */
struct item *plan_find(const struct restore_plan *plan, const char *path);
/* Adds the item for `path`, and those of the folders above it, if they are missing. Borrows `path`. */
struct item *plan_item(struct restore_plan *plan, const char *path);
void plan_sort(struct restore_plan *plan);
/* Sets `source`, which stays NULL if the contents of `version` are gone. */
MUST_CHECK bool plan_find_source(struct restore_plan *plan, struct item *item, struct error *error);
/* Whether the file at `path` starts with the item's desired contents. False too if it cannot be read. */
bool plan_source_matches(const struct restore_plan *plan, const struct item *item, const char *path);
/* In a repository that stays: the workspace's, a submodule's or a nested one. */
bool plan_is_git_object(const struct restore_plan *plan, const char *path);
/* In a repository that is removed: an object, or what is left of its refs once it has none. */
bool plan_is_git_residue(struct restore_plan *plan, const struct item *item);
/* Whether leaving the item as it is loses only what can be built again. */
bool plan_may_skip(struct restore_plan *plan, const struct item *item);
/* Sets the error from errno, and is false. */
bool plan_fail(const struct restore_plan *plan, const char *verb, const char *path, struct error *error);

/* These put an item's desired state on disk. On failure errno holds the cause. */
/* Anything but a folder, under a name that is free. */
MUST_CHECK bool write_new(const struct restore_plan *plan, const struct item *item, int folder,
                          const char *name);
/* The contents alone, into the file that is there. */
MUST_CHECK bool write_in_place(const struct restore_plan *plan, const struct item *item);
MUST_CHECK bool write_mode_and_time(const struct restore_plan *plan, const struct item *item);
MUST_CHECK bool write_time(int folder, const char *name, const struct state *desired);

/* Whether `state` is what the chosen requests left. `file` has its contents, or is NULL. */
bool item_is_as_left(const struct restore_plan *plan, const struct item *item, const struct state *state,
                     const char *file);
/* The first cause is kept. */
void item_conflict(struct item *item, const char *why);
/* A conflict that force does not overcome. */
void item_give_up(struct item *item, const char *why);
/* Whether a folder is there once the task is done. */
bool item_ends_as_folder(const struct item *item);
/* The nearest folder above that exists and stays. */
struct item *item_lasting_parent(const struct item *item);

#endif
