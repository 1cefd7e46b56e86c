/* view/view.h: what the sandbox sees. One table serves the gate's path checks and the mounts alike.
 *
 * The table has a region for each folder or file whose treatment differs from what surrounds it. The
 * innermost region decides, and a path in none is hidden. view_build adds, in this order:
 *   1. the system folders, read-only, and a private /tmp, /var/tmp and home folder;
 *   2. the workspace (workspace.c) and the user's grants;
 *   3. the git folders (gitdir.c) and the protected names (protect.c);
 *   4. what the user's shell would give the project: toolchains.c, variables.c and caches.c;
 *   5. granted devices and sockets (devices.c).
 * Last, it hides safesh's own state and configuration. resolve.c follows a path through the result.
 *
 * Why that is safe: the view is an allowlist, so the home folder is hidden by being left out. What a command
 * can write widens it only with evidence from elsewhere: a .git file needs a pointer back, and a virtualenv
 * shows only a real Python. No writable region may hold safesh's state or configuration. */
#ifndef SAFESH_VIEW_VIEW_H
#define SAFESH_VIEW_VIEW_H

#include "config/config.h"

/* Where the sandbox has the workspace's private home folder. The user's own is never mounted. */
#define VIEW_PRIVATE_HOME "/safesh/home"

enum place {
    PLACE_OUTSIDE, /* As a region: hidden, though it lies within a visible one. */
    PLACE_SYSTEM,  /* System folders and toolchains. */
    PLACE_KERNEL,  /* /proc and /dev, which the sandbox has its own of. */
    PLACE_READ_GRANT,
    PLACE_DEVICE, /* Granted, or a folder in /dev whose devices have regions of their own. */
    PLACE_SOCKET,
    PLACE_CACHE,   /* One of the user's download caches. Commands write to a private layer over it. */
    PLACE_SCRATCH, /* The private /tmp, /var/tmp and home folder. */
    PLACE_WRITE_GRANT,
    PLACE_WORKSPACE,
    PLACE_GIT,       /* Writable under GRANT_GIT alone. May lie outside the workspace, or not exist yet. */
    PLACE_PROTECTED, /* Need not exist, and may be a symlink, whose target then has a region of its own. */
};

struct region {
    const char *path; /* In the sandbox. */
    const char *host; /* The same, unless region_is_private. */
    const char *link; /* If not NULL the region is only a symlink with this target, like /bin. */
    enum place place;
    bool of_worktree; /* Protected in a linked worktree, which git may move or remove whole. */
};

/* A read-only file that safesh supplies. */
struct view_file {
    const char *path, *contents;
};

struct view {
    const char *workspace; /* These three have no symlinks in them. */
    const char *home;
    const char *state;            /* This workspace's state folder, which need not exist yet. */
    bool state_is_bound;          /* See state_folder_find. */
    const char *git_dir;          /* NULL outside a repository. */
    const char *git_common_dir;   /* Differs from git_dir in a linked worktree. */
    const char *repository_above; /* A work tree around the workspace that git cannot see, or NULL. */
    VEC(struct region) regions;   /* A folder before anything within it. */
    struct strings trusted_path;  /* The visible, read-only folders of the user's PATH. */
    struct strings project_path;  /* What project code has before those: .venv/bin and the like. */
    struct strings toolchain_env; /* NAME=value, so that toolchains find themselves from the private home. */
    struct strings project_env;   /* NAME=value: what the user's shell has set up for this project. */
    struct strings withheld_env;  /* The names that it leaves out, since they look like secrets. */
    struct strings hidden_programs; /* On PATH, but not to be shown. A stub that fails stands in for each. */
    VEC(struct view_file) files;
};

/* `workspace` is what the user named, or NULL to find it. Its .safesh.yaml tightens `config`, before that
 * shapes the view. Changes nothing on disk. */
MUST_CHECK bool view_build(struct arena *arena, struct config *config, const char *workspace,
                           struct view *view, struct error *error);

/* Only the places that commands write, for a program that runs no command and may have no workspace. */
struct view view_of_writable(struct arena *arena, const struct config *config);

/* The innermost region around a resolved path. Never NULL: the last resort is PLACE_OUTSIDE. */
const struct region *view_region(const struct view *view, const char *path);
/* Whether commands write there without changing the user's files. */
bool region_is_private(const struct region *region);
/* Where the host keeps what the sandbox sees at a resolved path. */
const char *view_host_path(struct arena *arena, const struct view *view, const char *path);

/* Who can change a file. Worst first, so that zero trusts nothing. */
enum file_writer {
    WRITER_ANY, /* Any command that may write, and so the project's own code. */
    WRITER_GIT, /* Only git, run directly. Its checkouts write protected names too. */
    WRITER_NONE,
};

/* Of what the sandbox sees in a region. */
enum file_writer region_writer(const struct region *region);
/* Of what the host finds at `path`, which need not exist. Every symlink on the way counts, since a command
 * that can replace one chooses the file. Ask this before trusting a file or a program of the host. */
enum file_writer view_writer(const struct view *view, const char *path);

#endif
