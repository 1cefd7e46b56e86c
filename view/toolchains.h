/* view/toolchains.h: shows the toolchains that PATH leads to, and nothing else of their homes. */
#ifndef SAFESH_VIEW_TOOLCHAINS_H
#define SAFESH_VIEW_TOOLCHAINS_H

#include "view/regions.h"

/* Adds their regions and sets the view's two PATHs and toolchain_env. Needs every writable region. */
void toolchains_add(struct view_builder *builder);
/* Shows the Python that a virtualenv's `link` leads to. */
void toolchains_show_python(struct view_builder *builder, const char *link);

#endif
