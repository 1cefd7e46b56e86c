/* validators/find.h: what `find -delete` would take. */
#ifndef SAFESH_VALIDATORS_FIND_H
#define SAFESH_VALIDATORS_FIND_H

#include "validators/context.h"

/* A delete that no filter narrows is judged as `rm -r` of each starting point. */
check_function find_delete_check;

#endif
