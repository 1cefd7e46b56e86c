/* validators/wanted.h: a package that a command would download, and how the command spells it. */
#ifndef SAFESH_WANTED_H
#define SAFESH_WANTED_H

#include "rules/invocation.h"
#include "rules/package.h"

/* The word that holds it reads: `before` `name` `joint` VERSION `after`. */
struct wanted {
    struct package package;
    const struct arg *arg; /* NULL if a manifest names it, or the command has no place for a version. */
    const char *before, *name, *joint, *after;
    const struct argument *version_option; /* If not NULL, the version is this option's value instead. */
    bool version_apart;                    /* `joint` starts a word of its own. */
    bool declared;                         /* By a manifest, not by the command. */
};

struct wanted_packages {
    VEC_FIELDS(struct wanted);
    unsigned ecosystems; /* A bit for each whose registry the command may use. */
};

#endif
