/* steps/fields.h: a script's word to the arguments it stands for, spelled as the grammar accepts them.
 * Expands braces and what is known without running anything; leaves globs to the gate. Pure. */
#ifndef SAFESH_STEPS_FIELDS_H
#define SAFESH_STEPS_FIELDS_H

#include "steps/script.h"

#define ADVICE_JOB "A job's id is printed when it starts, and `safesh stop ID` ends it: leave out the $!."
#define ADVICE_STATUS "Each call reports its exit status: leave out the $?."

enum { FIELDS_MAX = 256 }; /* From one word. */

struct field {
    const char *text;    /* With no quotes. */
    const char *spelled; /* On one line and in one piece. */
    bool glob;
};

struct fields {
    VEC_FIELDS(struct field);
};

struct expander {
    struct arena *arena;
    /* NULL if the value is unknown. An unset variable is empty if `may_be_unset`, and otherwise unknown. */
    const char *(*lookup)(const void *context, const char *name, bool may_be_unset);
    int (*count_processors)(const void *context); /* What `nproc` prints, or 0. */
    const void *context;
    const char *assigning; /* The variable whose new value this is, or NULL. */
    const char *home;      /* What the gate takes `~` for. */
    bool posix;            /* The shell may not be bash. */
    const char *obstacle;  /* After a failure: what to tell the agent, if there is anything particular. */
    size_t *bytes_left;    /* For values, over all words: a short line can name a long value many times. */
    unsigned depth;
};

/* Adds none, one or several. */
MUST_CHECK bool fields_expand(struct expander *expander, const struct script_word *word,
                              struct fields *fields);
/* For an assignment or a here-document, where nothing is split or matched. NULL on failure. */
const char *fields_text(struct expander *expander, const struct script_word *word);
struct field field_of(struct arena *arena, const char *text);

#endif
