/* validators/packages/manifest_read.h: what one manifest declares, from its text. No I/O. */
#ifndef SAFESH_VALIDATORS_PACKAGES_MANIFEST_READ_H
#define SAFESH_VALIDATORS_PACKAGES_MANIFEST_READ_H

#include "base/json.h"
#include "base/text.h"
#include "validators/packages/spec.h"

enum declared {
    DECLARED_UNREADABLE, /* The whole file. The text is the cause. */
    DECLARED_OBSCURE,    /* An entry that names no package for certain. */
    DECLARED_SOURCE,     /* A URL, git source or registry. */
    DECLARED_PACKAGE,    /* The detail is its range, or NULL. */
    DECLARED_INDIRECT,   /* The same, for a dependency's dependency in go.mod. */
    DECLARED_LOCAL,      /* A name that the project supplies itself. */
    DECLARED_OWN_NAME,   /* The same, but only if this manifest is a workspace's member. */
    DECLARED_INCLUDE,    /* A file or folder that is read too, from the manifest's folder. */
    DECLARED_PROJECT,    /* The same, from the command's folder. */
    DECLARED_MEMBERS,    /* A pattern for the folders of a workspace's members. */
};

struct declaration {
    enum declared kind;
    const char *text, *detail;
    bool for_build; /* See struct package_ref. */
};

struct manifest {
    struct arena *arena;
    enum ecosystem ecosystem;
    const char *text;  /* With no byte order mark, NUL or carriage return. */
    const cJSON *tree; /* Unless the syntax is SYNTAX_TEXT. */
    VEC(struct declaration) declarations;
};

/* SYNTAX_DECODED is TOML or XML, which `struct facts` turns into JSON. */
enum manifest_syntax { SYNTAX_TEXT, SYNTAX_JSON, SYNTAX_DECODED };

struct manifest_format {
    const char *name; /* From the project's folder. A pattern if `only_named`. */
    enum ecosystem ecosystem;
    enum manifest_syntax syntax;
    void (*read)(struct manifest *manifest);
    bool only_named; /* No tool reads it unless told to. */
};

/* Ends with a NULL name. */
extern const struct manifest_format manifest_formats[];
/* The format that a file of that name has, or NULL. */
const struct manifest_format *manifest_format_of(const char *path);
/* Bytes as `struct manifest` wants them, from UTF-8 or marked UTF-16. NULL if they are not text. */
const char *manifest_text(struct arena *arena, const char *bytes, size_t length);
/* Whether it is at the top of a workspace. */
bool manifest_has_members(const struct manifest *manifest);

/* For the readers. A NULL `text` or `name` declares nothing. */

void manifest_declare(struct manifest *manifest, enum declared kind, const char *text);
void manifest_package(struct manifest *manifest, const char *name, const char *range);
/* What a reader of spec.h made of an npm or Python requirement. */
void manifest_requirement(struct manifest *manifest, enum spec spec, const struct package_ref *ref);
/* The declarations from index `first` on. */
void manifest_mark_for_build(struct manifest *manifest, size_t first);
/* Passes over the ecosystem's own registry. */
void manifest_registry(struct manifest *manifest, const char *url);
/* The member at a path such as "tool.uv.sources", or NULL. */
const cJSON *manifest_at(const cJSON *tree, const char *path);

/* One line of a requirements file. */
void manifest_requirement_line(struct manifest *manifest, const char *line);
/* Declares, as `kind`, the files that can make `folder` a Python package. */
void manifest_python_project(struct manifest *manifest, enum declared kind, const char *folder);

/* For Gradle scripts and catalogs. Plugins come from a registry of their own. */
void manifest_coordinates(struct manifest *manifest, const char *text);
void manifest_gradle_plugin(struct manifest *manifest, const char *id);

/* A Python script's inline metadata (PEP 723) as the text of a pyproject.toml, or NULL if it has none. */
const char *manifest_of_script(struct arena *arena, const char *script);

void manifest_read_npm(struct manifest *manifest);
void manifest_read_npm_settings(struct manifest *manifest);
void manifest_read_yarn_settings(struct manifest *manifest);
void manifest_read_pnpm_workspace(struct manifest *manifest);
void manifest_read_requirements(struct manifest *manifest);
void manifest_read_pyproject(struct manifest *manifest);
void manifest_read_pipfile(struct manifest *manifest);
void manifest_read_setup_script(struct manifest *manifest);
void manifest_read_setup_settings(struct manifest *manifest);
void manifest_read_tox(struct manifest *manifest);
void manifest_read_noxfile(struct manifest *manifest);
void manifest_read_cargo(struct manifest *manifest);
void manifest_read_cargo_settings(struct manifest *manifest);
void manifest_read_go(struct manifest *manifest);
void manifest_read_ruby(struct manifest *manifest);
void manifest_read_pom(struct manifest *manifest);
void manifest_read_gradle(struct manifest *manifest);
void manifest_read_catalog(struct manifest *manifest);

#endif
