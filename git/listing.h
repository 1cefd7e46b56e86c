/* git/listing.h: reads what git prints about many files at once. No I/O.
 *
 * Each function takes the next item off the front of `listing`. It is false at the end, and at anything that
 * is not in git's form. */
#ifndef SAFESH_GIT_LISTING_H
#define SAFESH_GIT_LISTING_H

#include <stdbool.h>
#include <stddef.h>

enum { GIT_ID_MAX_DIGITS = 64 };

/* What is left to read. A NUL follows git's whole output. */
struct git_listing {
    const char *at, *end;
    size_t id_digits; /* Of the object that these are the contents of. */
};

struct git_entry {
    const char *name;
    char id[GIT_ID_MAX_DIGITS + 1];
    bool is_blob;       /* No folder or submodule, and no side of a conflict. */
    const char *cached; /* In the index: the lines with its cached stat, which run on into the next entry. */
};

/* From `git ls-files -z --stage --debug`. */
bool git_next_index_entry(struct git_listing *listing, struct git_entry *entry);
/* From `git cat-file --batch`. A missing object has empty contents. */
bool git_next_object(struct git_listing *listing, struct git_listing *contents);
/* From the contents of a tree. */
bool git_next_tree_entry(struct git_listing *listing, struct git_entry *entry);

#endif
