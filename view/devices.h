/* view/devices.h: adds the devices and sockets that the user grants to the view. */
#ifndef SAFESH_VIEW_DEVICES_H
#define SAFESH_VIEW_DEVICES_H

#include "view/regions.h"

/* One that is missing, as when it is unplugged or its agent is not running, is left out. */
MUST_CHECK bool devices_add(struct view_builder *builder);

#endif
