/* git/refs.h: reads and moves a repository's refs through git, however it stores them. */
#ifndef SAFESH_GIT_REFS_H
#define SAFESH_GIT_REFS_H

#include "base/text.h"
#include "view/view.h"

#define GIT_STASH "refs/stash"
#define GIT_SYMBOLIC "ref: "

struct git_ref {
    const char *name;
    /* An object id, or GIT_SYMBOLIC and a name. For GIT_STASH, a line "ID MESSAGE" a stash, newest first.
     * NULL if there is no such ref. */
    const char *value;
    const char *worktree; /* Another worktree that has it checked out, or NULL. */
};

struct git_refs {
    VEC_FIELDS(struct git_ref);
};

/* Asks git at most once, so what it has not seen in a loose file is as of then. */
struct git_ref_reader {
    struct arena *arena;
    const struct view *view;
    const char *git_dir;
    struct git_refs refs; /* HEAD and all others, sorted by name, once `loaded`. */
    bool loaded;
    bool failed; /* git could not tell, so no answer counts. */
};

struct git_ref_reader git_ref_reader_of(struct arena *arena, const struct view *view, const char *git_dir);
void git_ref_reader_load(struct git_ref_reader *reader);
/* A loose ref is one line that overrides all else, so that is read without starting git. */
const char *git_ref_value(struct git_ref_reader *reader, const char *name);
/* HEAD's value and its commit, as one text. */
const char *git_head_position(struct git_ref_reader *reader);

const struct git_ref *git_refs_find(const struct git_refs *refs, const char *name);
bool git_ref_values_equal(const char *left, const char *right);
/* The name that a symbolic ref's value holds, or NULL. */
const char *git_ref_target(const char *value);
/* Neither missing nor symbolic. */
bool git_ref_is_direct(const char *value);
/* Whether it is a copy of a remote's ref, which a fetch in the background may move. */
bool git_ref_is_fetched(const char *name);

/* Whether the repository has all the commits that these values reach. */
bool git_refs_are_complete(const struct git_ref_reader *reader, const struct git_refs *refs);
/* Packs the objects that only the `gone` values reach. False if there are none, or they take over
 * `max_bytes`. */
MUST_CHECK bool git_refs_pack_orphans(struct git_ref_reader *reader, const struct git_refs *gone,
                                      uint64_t max_bytes, struct text *pack);
MUST_CHECK bool git_refs_add_pack(const struct git_ref_reader *reader, const struct text *pack);
/* Gives each ref its value. Branches and tags move in one transaction, and only from the values that the
 * loaded `reader` has. */
MUST_CHECK bool git_refs_write(const struct git_ref_reader *reader, const struct git_refs *refs,
                               const char *reason);

#endif
