/* validators/outputs.h: builds that empty their output folder first. */
#ifndef SAFESH_VALIDATORS_OUTPUTS_H
#define SAFESH_VALIDATORS_OUTPUTS_H

#include "validators/context.h"

/* The check `empties-outputs`: each folder that an option writes is judged as if it lost all that it holds.
 */
check_function outputs_emptied_check;

#endif
