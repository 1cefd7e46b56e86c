/* exec/sandbox/syscalls.h: the system calls that can change a file, and where each keeps its arguments. */
#ifndef SAFESH_EXEC_SANDBOX_SYSCALLS_H
#define SAFESH_EXEC_SANDBOX_SYSCALLS_H

#include <stddef.h>

enum call_kind {
    CALL_OPEN,
    CALL_OPEN_HOW, /* `flags` points to a struct open_how. */
    CALL_WRITE,
    CALL_ALLOCATE,
    CALL_SET_FLAGS, /* May take O_APPEND away. */
    CALL_METADATA,
    CALL_LINK_METADATA, /* Of a last symlink itself. */
    CALL_NAME,          /* Makes or removes one. */
    CALL_MKDIR,
    CALL_SYMLINK,
    CALL_LINK,
    CALL_RENAME,
    CALL_BIND,
    CALL_CONNECT, /* Changes no file, but may reach a server of the host. */
    CALL_SOCKETCALL,
    CALL_SET_IDS, /* Trapped only to give the same errno as outside. */
    CALL_MOUNT,   /* Changes no file, but what paths mean. */
};

/* Arguments are counted from 1, and 0 is none. With no `path`, the call is about `fd` itself. */
struct call_operand {
    unsigned char fd, path;
};

struct call {
    const char *name;
    enum call_kind kind;
    struct call_operand first, second;
    unsigned char flags;
    /* For a call that libseccomp may not know. Since Linux 5.1, a new call has one number in every ABI. */
    unsigned short number;
    const char *ids; /* For each argument in turn: `u` for a user id, `g` for a group id, or `-`. */
};

/* No later call has been examined, so those are answered as by a kernel that lacks them. */
enum { CALLS_LAST_KNOWN = 469 };

extern const struct call calls[];
extern const size_t calls_count;

#endif
