/* Every confinement also holds in the tree that bwrap builds alone. */
#define confinement confinement_by_bwrap
#include "tests/exec/sandbox/test_confinement.c" /* NOLINT(bugprone-suspicious-include) */
