/* run/packages/resolver.h: has the installer itself say which versions it would install.
 *
 * It runs in the sandbox as data/resolvers.yaml describes, with the registry grant alone. So the workspace is
 * read-only, and what it writes goes to a scratch copy (project_copy.h). No package's code runs. */
#ifndef SAFESH_RUN_PACKAGES_RESOLVER_H
#define SAFESH_RUN_PACKAGES_RESOLVER_H

#include "run/packages/seed.h"
#include "run/types.h"
#include "validators/packages/locks.h"

struct resolution {
    enum {
        RESOLUTION_FAILED,
        RESOLUTION_UNSUPPORTED, /* This version of the tool cannot tell. */
        RESOLUTION_NEEDS_BUILD, /* It stopped before it built `source`. `chosen` has that, then what its build
                                   needs. */
        RESOLUTION_DONE,
    } status;
    struct lock chosen;
    struct packages written; /* The requirements that it added to the manifests, if its row has `writes`. */
    const struct seed *seed; /* NULL unless its row has `seeds`, and it changed the lock file. */
    bool interrupted;        /* safesh was told to end meanwhile. */
    bool only_changes;       /* `chosen` leaves out what is installed already. */
    const char *source;      /* NAME@VERSION, as the package itself claims. */
    const char *failure;     /* Why it is not done. */
    const char *output;      /* What the tool printed, if it failed. */
};

/* For a verdict whose install has a resolver. It may build the source packages in `sources`. */
struct resolution resolver_run(struct arena *arena, const struct run *run, const struct strings *sources);
/* If its row has `imports`: the `output` lists the paths that the project's code imports. */
struct resolution resolver_imports(struct arena *arena, const struct run *run);

#endif
