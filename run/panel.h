/* run/panel.h: has several packages reviewed at once, and shares each review with other calls. */
#ifndef SAFESH_RUN_PANEL_H
#define SAFESH_RUN_PANEL_H

#include "run/session.h"
#include "run/vetter.h"

/* One review for each package, in their order. */
struct reviews panel_review(struct arena *arena, const struct session *session,
                            const struct packages *packages, struct sink progress);

#endif
