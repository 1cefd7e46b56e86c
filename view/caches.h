/* view/caches.h: lets the user's download caches serve. exec/sandbox/overlays.c keeps them unchanged. */
#ifndef SAFESH_VIEW_CACHES_H
#define SAFESH_VIEW_CACHES_H

#include "view/regions.h"

/* Adds their regions, and what points each tool there. Needs every writable region. */
void caches_add(struct view_builder *builder);

#endif
