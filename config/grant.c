#include "config/grant.h"

#include <stddef.h>

const char *const grant_names[] = {"workspace", "git", "registry", "remote", "turn", "swap", "hooks", NULL};
