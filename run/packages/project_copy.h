/* run/packages/project_copy.h: a scratch folder in which a resolver can rewrite a project's manifests and
 * lock files, while the project itself stays as it is.
 *
 * The copy lies in the sandbox's /tmp, and repeats the project's absolute path, so that relative paths lead
 * where they did. Only the folders that hold manifests are real. Manifests and lock files are copied, and all
 * else is a symlink to the original, so the sandbox still decides what can be read, and nothing can be
 * written through it. */
#ifndef SAFESH_RUN_PACKAGES_PROJECT_COPY_H
#define SAFESH_RUN_PACKAGES_PROJECT_COPY_H

#include "validators/packages/locks.h"

struct project_copy {
    const struct check_context *context;
    const char *path, *host; /* Of the scratch folder. */
};

/* It is removed with the context's arena. `cwd` is where the resolver will start. */
MUST_CHECK bool project_copy_make(const struct check_context *context, const struct install_command *install,
                                  const char *cwd, struct project_copy *copy, struct error *error);
/* Where the copy has the absolute `path`. */
const char *project_copy_of(const struct project_copy *copy, const char *path);

#endif
