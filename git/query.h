/* git/query.h: asks git about a repository.
 *
 * git owns the facts about a repository, so safesh asks instead of reading its files. It asks the git that
 * commands run, the first on the trusted PATH, so that both read the same formats and settings.
 *
 * That git runs on the host, in a repository whose settings a command may have written. So a question must
 * be plumbing that starts no other program. Hooks, the fsmonitor, the pager and every transport are turned
 * off; filters and diff drivers cannot be, so never ask what reads the contents of the work tree (status,
 * diff, add). Each question costs a process, about 2 ms: ask only when the answer is needed. Where there is
 * no answer, the caller takes the safe one. */
#ifndef SAFESH_GIT_QUERY_H
#define SAFESH_GIT_QUERY_H

#include "base/text.h"
#include "view/view.h"

/* Runs `git -C folder arguments...` with `input`, which may be NULL, and adds its stdout to `output`.
 * Returns git's exit status, or -1 if it is missing, was killed or took too long. */
MUST_CHECK int git_run(const struct view *view, const char *folder, const struct strings *arguments,
                       const char *input, struct text *output);
/* The same with the file `index`, unless that is NULL, in place of the repository's own. */
MUST_CHECK int git_run_on_index(const struct view *view, const char *folder, const struct strings *arguments,
                                const char *input, const char *index, struct text *output);
/* The same with no input. True if the status is 0. */
MUST_CHECK bool git_query(const struct view *view, const char *folder, const struct strings *arguments,
                          struct text *output);

/* Adds the absolute paths of the tracked files below `folder` that match `pathspecs`. */
MUST_CHECK bool git_tracked_files(struct arena *arena, const struct view *view, const char *folder,
                                  const struct strings *pathspecs, struct strings *files);
/* A hash of what the file `index` stages in the workspace's repository. Unlike the file's bytes, it stays
 * the same when `git status` refreshes it. 0 if git cannot read it. */
uint64_t git_index_digest(const struct view *view, const char *index);

#endif
