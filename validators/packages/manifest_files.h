/* validators/packages/manifest_files.h: finds and reads manifests, and those that they lead to, at a bounded
 * cost. */
#ifndef SAFESH_VALIDATORS_PACKAGES_MANIFEST_FILES_H
#define SAFESH_VALIDATORS_PACKAGES_MANIFEST_FILES_H

#include "validators/context.h"
#include "validators/packages/manifest_read.h"

enum { MANIFEST_MAX_BYTES = 2 << 20, MANIFEST_MAX_FILES = 4000, MANIFEST_MAX_TOTAL_BYTES = 32 << 20 };

struct manifest_file {
    const char *path, *host; /* The first as it was reached in the sandbox, the second with no symlink. */
    const struct manifest_format *format;
    const char *identity; /* Changes with its contents. */
    bool is_member;
    struct manifest manifest;
};

/* Start with `{.context = context}`. */
struct manifest_files {
    const struct check_context *context;
    VEC_FIELDS(struct manifest_file *);
    size_t read_count, bytes;
    bool partial; /* There was more than the limits let it read. */
};

/* False for a secret, and for what the sandbox does not see. */
bool manifest_may_read(const struct check_context *context, const struct resolved *found);

/* One file or the manifests of one folder. What does not exist is passed over. */
void manifest_files_add(struct manifest_files *files, enum ecosystem ecosystem, const char *path);
/* The nearest project from `folder` upwards, and any workspace around it. */
void manifest_files_add_around(struct manifest_files *files, enum ecosystem ecosystem, const char *folder);
/* All in the workspace that a bounded search finds. ECOSYSTEM_COUNT stands for every ecosystem. */
void manifest_files_add_all(struct manifest_files *files, enum ecosystem ecosystem);
/* Reads what was added, and adds and reads what that leads to. */
void manifest_files_read(struct manifest_files *files);

#endif
