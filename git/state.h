/* git/state.h: a repository's settings and refs, as git itself reports them. */
#ifndef SAFESH_GIT_STATE_H
#define SAFESH_GIT_STATE_H

#include "git/config_file.h"
#include "git/query.h"

#define GIT_BRANCHES "refs/heads/"
#define GIT_TAGS "refs/tags/"

struct git_named_ref {
    const char *name, *id;
    const char *target; /* The same, unless the ref is symbolic. */
};

struct git_state {
    struct arena *arena;
    struct git_variables settings; /* Those that a git command reads in the sandbox. */
    struct git_variables global;   /* The user's and the system's, also where the repository includes them. */
    VEC(struct git_named_ref) refs;
    const char *branch; /* Without refs/heads/. NULL if HEAD is detached or has no commit. */
};

/* git_query, or what stands in for it. */
typedef bool git_asker(const struct view *view, const char *folder, const struct strings *arguments,
                       struct text *output);

/* What git prints for `words`, which spaces separate, less the last newline. NULL if it fails. */
const char *git_answer(struct arena *arena, git_asker *ask, const struct view *view, const char *folder,
                       const char *words);
/* The id of the object that `revision` names, or NULL. */
const char *git_commit_of(struct arena *arena, git_asker *ask, const struct view *view, const char *folder,
                          const char *revision);
/* Where the remote's `ref` was when it was last fetched or pushed, or NULL. */
const char *git_tracked_commit(struct arena *arena, git_asker *ask, const struct view *view,
                               const char *folder, const char *remote, const char *ref);

/* Each asks git once. `folder` is a git folder on the host, and `state` starts with only its arena. */
/* Leaves out what comes from a file that project code can write. */
MUST_CHECK bool git_state_read_settings(struct git_state *state, git_asker *ask, const struct view *view,
                                        const char *folder);
/* `branch`, and of the refs the branches, the tags and each remote's HEAD. */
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
/* Whether a value is given and is none of git's spellings of false. */
bool git_is_on(const char *value);
/* The subsections of `section` that have a `url`: the remotes, or the submodules. */
struct strings git_named_urls(const struct git_state *state, const char *section);

/* The remote of a command that names none. */
const char *git_default_remote(const struct git_state *state, bool pushes);
/* The remote whose repository gh works on. */
const char *git_base_remote(const struct git_state *state);
/* Where pushes to `remote` go, before insteadOf. That is `remote` itself if it is not a remote's name. */
const char *git_push_url(const struct git_state *state, const char *remote);
/* The ref of the remote's default branch, as the clone last heard it, or "". Needs the refs. */
const char *git_default_branch(const struct git_state *state, const char *remote);
/* For showing and logging, since a URL may hold a password. */
const char *git_url_without_login(struct arena *arena, const char *url);

/* Whether `name` is a way to write the ref `full`: main, heads/main or refs/heads/main. */
bool git_abbreviates(const char *name, const char *full);
/* Whether gh's [HOST/]OWNER/NAME is the repository at `url`. */
bool git_url_is_repository(struct arena *arena, const char *url, const char *name);

#endif
