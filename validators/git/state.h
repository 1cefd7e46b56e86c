/* validators/git/state.h: a repository's settings and refs, as git itself reports them. */
#ifndef SAFESH_VALIDATORS_GIT_STATE_H
#define SAFESH_VALIDATORS_GIT_STATE_H

#include "validators/context.h"

#define GIT_BRANCHES "refs/heads/"
#define GIT_TAGS "refs/tags/"
#define GIT_SETTINGS_QUERY "--git-dir=. config --list --show-scope --show-origin -z"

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

/* `folder` is a git folder on the host. Asks git twice. */
MUST_CHECK bool git_state_read(const struct check_context *context, const char *folder,
                               struct git_state *state);

/* Adds the answer to GIT_SETTINGS_QUERY in `folder`, less what comes from exposed files. */
void git_state_parse(struct git_state *state, const struct view *view, const char *folder,
                     const struct text *list);
/* Whether any command that may write can change the host's `path`. */
bool git_is_exposed(const struct view *view, const char *path);

/* Every value of `section`.`subsection`.`key`. The subsection may be NULL; the others are in lower case. */
struct strings git_values(const struct git_state *state, const char *section, const char *subsection,
                          const char *key);
/* The one that counts, or NULL. */
const char *git_value(const struct git_state *state, const char *section, const char *subsection,
                      const char *key);
/* Whether a value is given and is none of git's spellings of false. */
bool git_is_on(const char *value);
/* The subsections of `section` that have a `url`: the remotes, or the submodules. */
struct strings git_named_urls(const struct git_state *state, const char *section);

/* The remote of a command that names none. */
const char *git_default_remote(const struct git_state *state, bool pushes);

/* Whether `name` is a way to write the ref `full`: main, heads/main or refs/heads/main. */
bool git_abbreviates(const char *name, const char *full);

#endif
