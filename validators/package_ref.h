/* validators/package_ref.h: a package that a command would download, and how the command spells it. */
#ifndef SAFESH_VALIDATORS_PACKAGE_REF_H
#define SAFESH_VALIDATORS_PACKAGE_REF_H

#include "config/package_name.h"
#include "rules/invocation.h"

struct package_manager;

/* The word that holds it reads: `before` `name` `joint` VERSION `after`. */
struct package_ref {
    struct package package;
    const struct arg *arg; /* NULL if a manifest names it, or the command has no place for a version. */
    const char *before, *name, *joint, *after;
    const struct argument *version_option; /* If not NULL, the version is this option's value instead. */
    bool version_apart;                    /* `joint` starts a word of its own. */
    bool declared;                         /* By a manifest, not by the command. The rest is set only then. */
    bool replaceable;    /* Adding it in the command's folder would rewrite that very entry. */
    bool renews_lock;    /* The command does not keep what is locked. */
    bool constrained;    /* The plan holds the installer to the reviewed version. */
    const char *project; /* The folder in which its lock file belongs. */
    const struct package_manager *package_manager; /* NULL if the command goes by no lock file. */
};

struct package_refs {
    VEC_FIELDS(struct package_ref);
    unsigned ecosystems; /* A bit for each whose registry the command may use. */
};

#endif
