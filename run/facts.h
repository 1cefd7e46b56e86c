/* run/facts.h: answers the gate's questions by asking programs on the host. */
#ifndef SAFESH_FACTS_H
#define SAFESH_FACTS_H

#include "validators/inquiry.h"

struct facts facts_of_host(void);

#endif
