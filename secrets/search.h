/* secrets/search.h: which files in the workspace and the write grants have the name of a secret.
 *
 * The tree is walked once. The state folder then keeps each folder's ctime, and only a folder whose ctime has
 * moved is listed again. The nearest folders are checked each time; in a large tree the others are checked
 * after a command has made files, and otherwise so seldom that it takes about a hundredth of the time.
 * On its way it notes the nested repositories for git/protection.h. */
#ifndef SAFESH_SECRETS_SEARCH_H
#define SAFESH_SECRETS_SEARCH_H

#include "view/view.h"

/* Absolute paths, some of which may be gone. Searches only if it never has. */
struct strings search_last_found(struct arena *arena, const struct config *config, const struct view *view);
struct strings search_again(struct arena *arena, const struct config *config, const struct view *view);
/* Walks any other folder, and remembers nothing. */
struct strings search_below(struct arena *arena, const struct config *config, const char *folder);
/* Makes the next search check every folder. */
void search_expire(const struct view *view);

#endif
