/* vet/prompt.h: what the reviewer is asked, and how its answer is read. */
#ifndef SAFESH_VET_PROMPT_H
#define SAFESH_VET_PROMPT_H

#include "vet/reviewer.h"

extern const char prompt_instructions[];

/* The evidence as one line of JSON between tags. No line of it is a verdict, even once decoded. */
const char *prompt_question(struct arena *arena, const cJSON *evidence);
struct opinion prompt_read_answer(struct arena *arena, const char *answer);

#endif
