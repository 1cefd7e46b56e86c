/* tests/view/views.h: builds the view of the fixture, in the test's own process. */
#ifndef SAFESH_TESTS_VIEW_VIEWS_H
#define SAFESH_TESTS_VIEW_VIEWS_H

#include "tests/support/fixture.h"
#include "view/view.h"

/* What the command line would say. */
extern struct config_options view_options;

const struct view *must_view(const char *workspace);
void expect_no_view(const char *workspace, const char *words);
void expect_place(const struct view *view, const char *path, enum place place);

const char *in_home(const char *name);
const char *in_root(const char *name);
const char *in_workspace(const char *name);
void must_link(const char *target, const char *path);

#endif
