/* view/gitdir.h: finds the workspace's git folders without running git. */
#ifndef SAFESH_VIEW_GITDIR_H
#define SAFESH_VIEW_GITDIR_H

#include "view/regions.h"

/* Sets the view's git folders and adds their regions. Needs the workspace's and the grants' regions. */
MUST_CHECK bool gitdir_add(struct survey *survey);

#endif
