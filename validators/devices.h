/* validators/devices.h: adds the devices and sockets that the user grants to the view. */
#ifndef SAFESH_VALIDATORS_DEVICES_H
#define SAFESH_VALIDATORS_DEVICES_H

#include "validators/regions.h"

/* One that is missing, as when it is unplugged or its agent is not running, is left out. */
MUST_CHECK bool devices_add(struct survey *survey);

#endif
