/* view/regions.h: fills in the view's table of regions. For view.c and its parts. */
#ifndef SAFESH_VIEW_REGIONS_H
#define SAFESH_VIEW_REGIONS_H

#include "view/view.h"

/* What view_build and its parts share while they fill in one view. */
struct view_builder {
    struct arena *arena;
    const struct config *config;
    struct view *view;
    struct error *error;
    const char *state_folder; /* With no symlink in it. */
    struct strings own;       /* safesh's state and configuration, with symlinks resolved and not. */
};

/* The host's `path` with no symlink in it. NULL, with errno set, if it does not exist. */
const char *host_real(const struct view_builder *builder, const char *path);
/* The same for an absolute path whose tail may be missing. */
const char *host_real_or_missing(const struct view_builder *builder, const char *path);
/* An absolute path without `.` or spare slashes, and with the home folder under its real name.
 * NULL if it is relative or has `..`, which only the file system can resolve. */
const char *host_spelling(const struct view_builder *builder, const char *path);
/* A place as data/ writes it: `~/rest` or `$VARIABLE/rest`. NULL unless the variable is an absolute path. */
const char *host_place(const struct view_builder *builder, const char *place);
/* The first of `places`, which end in NULL, for which that gives a path. */
const char *host_first_place(const struct view_builder *builder, const char *const *places);
/* The contents of a regular file, or "". `path` may be NULL. */
const char *host_text(const struct view_builder *builder, const char *path);

/* Adds to toolchain_env. The first value given for a name stands, as the first folder on PATH does. */
void builder_set(struct view_builder *builder, const char *name, const char *value);
void builder_add_file(struct view_builder *builder, const char *path, const char *contents);

/* Takes the place of a region with the same path. */
void regions_put(struct view_builder *builder, struct region region);
void regions_add(struct view_builder *builder, const char *path, enum place place);
/* Makes `spelling`, which leads to `real` on the host, do so in the sandbox too. */
void regions_alias(struct view_builder *builder, const char *spelling, const char *real);
/* False for what would show too much, such as the home folder, or would cover a writable place. */
bool regions_may_show(const struct view_builder *builder, const char *real);
/* Shows `path` if it may be shown. Gives the real path if it is now visible and read-only, else NULL. */
const char *regions_show(struct view_builder *builder, const char *path);
/* Hides `path` if it exists in a read-only folder of the host. */
void regions_hide(struct view_builder *builder, const char *path);
/* Drops the read-only folders that an outer one already shows, since each costs a mount. */
void regions_merge(struct view_builder *builder);

/* Whether the sandbox has the host's own file at `path`: read-only for every command, or not. */
bool regions_read_only(const struct view *view, const char *path);
bool regions_writable(const struct view *view, const char *path);

#endif
