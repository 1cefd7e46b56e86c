/* validators/packages/spec.h: parses one requirement, from a command or a manifest. No I/O. */
#ifndef SAFESH_VALIDATORS_PACKAGES_SPEC_H
#define SAFESH_VALIDATORS_PACKAGES_SPEC_H

#include "validators/package_ref.h"

enum spec {
    SPEC_INVALID, /* No package can have that name. */
    SPEC_FOREIGN, /* `name` is a URL or a repository. */
    SPEC_PACKAGE,
    SPEC_LOCAL, /* `name` is the path. */
    SPEC_NOTHING,
};

/* Fills in the package's name and range, and how `text` spells them. `ref` has its ecosystem already. */
typedef enum spec spec_reader(struct arena *arena, const char *text, struct package_ref *ref);

spec_reader spec_npm, spec_pypi, spec_cargo, spec_go, spec_rubygems, spec_maven;
/* `vite` in `npm create vite`, which runs create-vite. */
spec_reader spec_npm_initialiser;
/* An operand of `cargo install`, where a bare version is exact. */
spec_reader spec_cargo_program;
/* GROUP:ARTIFACT[:VERSION]:GOAL. Other goals are nothing. */
spec_reader spec_maven_goal;
/* A path or URL, as after pip's `-e`. */
spec_reader spec_pypi_location;
/* An entry of package.json. */
enum spec spec_npm_dependency(struct arena *arena, const char *name, const char *target,
                              struct package_ref *ref);
/* As pip tells a URL from a path. */
bool spec_is_url(const char *location);

/* To Go, a module's name also stands for the packages in its folders. This gives the name one folder up, or
 * NULL. */
const char *spec_parent(struct arena *arena, const struct package *package);

#endif
