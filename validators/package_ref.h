/* validators/package_ref.h: a package that a command would download, and how the command spells it. */
#ifndef SAFESH_VALIDATORS_PACKAGE_REF_H
#define SAFESH_VALIDATORS_PACKAGE_REF_H

#include "config/package_name.h"
#include "rules/invocation.h"

struct package_manager;
struct resolver;

/* The word that holds it reads: `before` `name` `joint` VERSION `after`. */
struct package_ref {
    struct package package;
    const struct arg *arg; /* NULL if a manifest names it, or the command has no place for a version. */
    const char *before, *name, *joint, *after;
    const struct argument *version_option; /* If not NULL, the version is this option's value instead. */
    bool version_apart;                    /* `joint` starts a word of its own. */
    bool declared;                         /* By a manifest, not by the command. */
    bool for_build;   /* Only the project's build backend needs it, so no resolver lists it. */
    bool replaceable; /* Adding it in the command's folder would rewrite that very entry. */
};

/* The one of a request's programs that installs. */
struct install_command {
    struct invocation invocation; /* Its `program` is NULL if there is none. */
    const char *cwd;
    const char *project;         /* Where its lock file belongs. NULL if it reads no manifest of a project. */
    const char *manifest_folder; /* The same, or a member of that workspace. */
    const char *last_project;    /* That of the manifests that were read last. */
    struct strings manifests;    /* The paths of all that it reads. */
    struct strings digests;      /* One for what each of those declares, if it declares a package. */
    bool has_ranges;             /* Not every declared version is exact. */
    bool names_packages;         /* In the command itself. */
    bool one_of_several;         /* Another program of the request installs too, or is needed to start it. */

    /* gate/packages.c sets these. */
    size_t command,
        first_command;          /* Among the verdict's: itself, and itself or the launcher that it needs. */
    struct strings assignments; /* The request's, and those of wrappers such as `env`. */
    /* Those, and its own words up to `--` or an inner command. A rule lists only the flags that matter to it.
     */
    struct strings words;
    const struct package_manager *manager; /* NULL if it goes by no lock file. */
    const struct resolver *resolver;       /* NULL if it cannot be asked what it would install. */
    bool renews;                           /* It does not keep what is locked. */
};

struct package_refs {
    VEC_FIELDS(struct package_ref);
    unsigned ecosystems; /* A bit for each whose registry the command may use. */
    struct install_command install;
};

#endif
