/* git/state.h: a repository's settings and refs, as git itself reports them. */
#ifndef SAFESH_GIT_STATE_H
#define SAFESH_GIT_STATE_H

#include "git/query.h"

#define GIT_BRANCHES "refs/heads/"
#define GIT_TAGS "refs/tags/"

struct git_variable {
    const char *name, *value;
    const char *file; /* Where it is set. */
};

struct git_variables {
    VEC_FIELDS(struct git_variable);
};

struct git_ref {
    const char *name;
    const char *target; /* The same, unless the ref is symbolic. */
};

struct git_state {
    struct arena *arena;
    struct git_variables settings; /* Those that git reads in the sandbox. */
    struct git_variables global;   /* The user's and the system's. */
    VEC(struct git_ref) refs;
    const char *branch; /* Without refs/heads/. NULL if HEAD is detached or has no commit. */
};

/* git_query, or what stands in for it. */
typedef bool git_asker(const struct view *view, const char *folder, const struct strings *arguments,
                       struct text *output);

/* Each asks git once. `folder` is a git folder on the host, and `state` starts with only its arena. */
/* Leaves out what comes from a file that project code can write. */
MUST_CHECK bool git_state_read_settings(struct git_state *state, git_asker *ask, const struct view *view,
                                        const char *folder);
/* The refs and `branch`. */
MUST_CHECK bool git_state_read_refs(struct git_state *state, git_asker *ask, const struct view *view,
                                    const char *folder);
/* Only `branch`, which may then have no commit yet. */
void git_state_read_branch(struct git_state *state, git_asker *ask, const struct view *view,
                           const char *folder);

/* Every value of `section`.`subsection`.`key`. The subsection may be NULL; the others are in lower case. */
struct strings git_values(const struct git_state *state, const char *section, const char *subsection,
                          const char *key);
/* The one that counts, or NULL. */
const char *git_value(const struct git_state *state, const char *section, const char *subsection,
                      const char *key);
/* Whether a setting matches one of `patterns`, which spaces separate. Each is an fnmatch pattern for NAME, or
 * NAME=VALUE where only that value will do. */
bool git_setting_among(const char *name, const char *value, const char *patterns);
/* Whether a value is given and is none of git's spellings of false. */
bool git_is_on(const char *value);
/* The subsections of `section` that have a `url`: the remotes, or the submodules. */
struct strings git_named_urls(const struct git_state *state, const char *section);

/* The remote of a command that names none. */
const char *git_default_remote(const struct git_state *state, bool pushes);

/* Whether `name` is a way to write the ref `full`: main, heads/main or refs/heads/main. */
bool git_abbreviates(const char *name, const char *full);

#endif
