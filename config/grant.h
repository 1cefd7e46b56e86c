/* config/grant.h: what a command gets beyond a read-only view with no network. */
#ifndef SAFESH_CONFIG_GRANT_H
#define SAFESH_CONFIG_GRANT_H

enum grant {
    GRANT_WORKSPACE = 1 << 0, /* The workspace and the write grants are writable. */
    GRANT_GIT = 1 << 1,       /* So are the git folders, but for their hooks. */
    GRANT_REGISTRY = 1 << 2,  /* Package registries can be reached. */
    GRANT_REMOTE = 1 << 3,    /* Remote hosts can be reached, with the user's git credentials. */
    GRANT_TURN = 1 << 4,      /* It has the workspace's turn, as with GRANT_GIT. */
    GRANT_SWAP = 1 << 5,      /* The files that it deletes are in git, so nobody is urged to undo it. */
    GRANT_HOOKS = 1 << 6,     /* It may set up git's hooks and change any setting of a repository. */
    /* These go only to programs from read-only folders that read no settings the agent can write. */
    GRANTS_TRUSTED = GRANT_GIT | GRANT_REMOTE,
};

/* By bit, then NULL. */
extern const char *const grant_names[];

#endif
