/* rules/installer.h: where an install command names its packages. */
#ifndef SAFESH_RULES_INSTALLER_H
#define SAFESH_RULES_INSTALLER_H

#include "config/package_name.h"

struct node;

enum installs {
    INSTALLS_OPTIONS, /* No operand is a package. */
    INSTALLS_OPERANDS,
    INSTALLS_FIRST,
    INSTALLS_PROGRAM,  /* The inner command. */
    INSTALLS_FILES,    /* The operands are files of requirements. */
    INSTALLS_MANIFEST, /* What the project declares. */
};

/* Operands that are not written as their ecosystem's requirements are. Only data/installers.yaml sets it. */
enum spelling { SPELLING_USUAL, SPELLING_NPM_INITIALISER, SPELLING_CARGO_PROGRAM, SPELLING_MAVEN_GOAL };

/* Lists of options have spaces between, or are NULL. */
struct installer {
    const char *name;
    const char *after;        /* A pattern: only the operands after one that matches count. */
    const char *instead;      /* Options that name the packages in place of the operands. */
    const char *also;         /* Options that name more. */
    const char *requirements; /* Options that name a file of requirements. */
    const char *constraints;  /* The same, but its names are not installed. */
    const char *project;      /* Options that name a manifest or its folder, which is then read instead. */
    const char *version;      /* The option that gives the operands' version. */
    const char *by_default;   /* A file that it installs from, unless an operand names one. */
    bool versioned_only;      /* An operand without `@` is the project's own. */
    bool version_apart;       /* Only that option can. */
    enum ecosystem ecosystem;
    enum installs packages;
    enum spelling spelling;
};

/* One of data/installers.yaml, or NULL. */
const struct installer *installer_named(const char *name);
/* Reads the value of a rule's `installs`. */
MUST_CHECK bool installer_load(struct arena *arena, const struct node *map, struct installer *installer,
                               struct error *error);

#endif
