/* validators/rm.h: what a delete must pass, beyond being allowed to write there. */
#ifndef SAFESH_RM_H
#define SAFESH_RM_H

#include "rules/invocation.h"
#include "validators/inquiry.h"

enum { RM_MAX_FILES = 1000 };

/* Denies spellings that take more than they seem to: `.`, `..`, and `link/`. */
void rm_check_spelling(struct inquiry *inquiry, const char *typed);

/* Judges all ROLE_DELETE arguments together: sweeping globs, nested repositories, and the number of files. */
void rm_check_extent(struct inquiry *inquiry, const struct invocation *invocation);

#endif
