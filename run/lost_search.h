/* run/lost_search.h: the inside of lost.h, for the files that make it up. */
#ifndef SAFESH_RUN_LOST_SEARCH_H
#define SAFESH_RUN_LOST_SEARCH_H

#include "run/types.h"

enum loss { LOSS_DELETED, LOSS_DISCARDED, LOSS_REPLACED, LOSS_COUNT };

/* Contents that are lost unless git holds them. */
struct suspect {
    const char *path;
    enum loss loss;
    struct saved_version version;
    bool tracked, held;
};

struct suspects {
    VEC_FIELDS(struct suspect);
};

struct loss_search {
    struct arena *arena;
    const struct run *run;
    const struct journal *journal;
    struct change_reader *changes; /* The request's own. */
    bool discards;                 /* It ran a command that puts earlier versions in place. */
    bool discards_tracked;         /* It did so only if the file is tracked. */
    bool is_build;
    size_t widely_sought; /* Files that were looked for on other branches. */
    /* The journal's entries, read as they are needed. */
    struct strings ids;
    struct entry_summary *summaries;
    struct open_writer {
        struct arena arena;
        const char *id;
        struct change_reader *reader;
    } writers[8];
    size_t writers_opened;
};

/* In lost_authors.c. */

/* Whether `new` is empty, or lacks most of the words of `old`. */
bool lost_is_replaced(const struct saved_version *old, const struct saved_version *new);
/* Follows `*version` back through the agent's edits to the user's own, which it then is. False if the agent
 * made the file, or had replaced its contents before. */
bool lost_trace_to_user(struct arena *arena, struct loss_search *search, const char *path,
                        struct saved_version *version);
/* Whether a request that stopped in a merge left `path` in `state`. */
bool lost_left_by_merge(struct loss_search *search, const char *git_dir, const char *path,
                        const struct state *state);

/* In lost_held.c. */

/* Sets `tracked` and `held` where git confirms them. The suspects are sorted by path. */
void lost_find_held(struct loss_search *search, struct suspects *suspects);

/* In lost_commits.c. */

/* Whether the request ran one of these commands of data/report.yaml. */
bool lost_ran(const struct run *run, const char *const *names, size_t count);
/* Whether it was a branch, a tag or a detached HEAD, and so held commits before. */
bool lost_commits_is_tip(const struct ref_change *ref);
/* Adds to `run->lost.commits`, and a phrase for each ref to `parts`. */
void lost_commits_find(struct arena *arena, struct run *run, struct strings *parts);

#endif
