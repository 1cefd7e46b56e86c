/* validators/toolchains.h: shows the toolchains that PATH leads to, and nothing else of their homes. */
#ifndef SAFESH_VALIDATORS_TOOLCHAINS_H
#define SAFESH_VALIDATORS_TOOLCHAINS_H

#include "validators/regions.h"

/* Adds their regions and sets the view's two PATHs and toolchain_env. Needs every writable region. */
void toolchains_add(struct survey *survey);

#endif
