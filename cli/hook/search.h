/* cli/hook/search.h: the files that a client's search of a folder reads. All of them follow ripgrep. */
#ifndef SAFESH_CLI_HOOK_SEARCH_H
#define SAFESH_CLI_HOOK_SEARCH_H

#include "cli/hook/message.h"
#include "view/view.h"

/* Regular files, by absolute path. Where clients differ, or git gives no answer, it has too many. */
struct strings hook_searched_files(struct arena *arena, const struct view *view,
                                   const struct hook_search *search, const char *folder);

#endif
