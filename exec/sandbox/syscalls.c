#include "exec/sandbox/syscalls.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/vec.h"

#include <errno.h>
#include <seccomp.h>
#include <stdlib.h>

/* Writing, mapping and cloning into a file need a descriptor that one of these has opened. */
const struct call calls[] = {
    {"open", CALL_OPEN, .first = {0, 1}, .flags = 2},
    {"openat", CALL_OPEN, .first = {1, 2}, .flags = 3},
    {"openat2", CALL_OPEN_HOW, .first = {1, 2}, .flags = 3, .number = 437},
    {"creat", CALL_OPEN, .first = {0, 1}},

    {"truncate", CALL_WRITE, .first = {0, 1}},
    {"truncate64", CALL_WRITE, .first = {0, 1}},
    {"ftruncate", CALL_WRITE, .first = {1, 0}},
    {"ftruncate64", CALL_WRITE, .first = {1, 0}},
    {"fallocate", CALL_WRITE, .first = {1, 0}},
    {"pwritev2", CALL_WRITE, .first = {1, 0}, .flags = 6},
    {"fcntl", CALL_SET_FLAGS, .first = {1, 0}},
    {"fcntl64", CALL_SET_FLAGS, .first = {1, 0}},

    {"chmod", CALL_METADATA, .first = {0, 1}},
    {"fchmod", CALL_METADATA, .first = {1, 0}},
    {"fchmodat", CALL_METADATA, .first = {1, 2}},
    {"fchmodat2", CALL_METADATA, .first = {1, 2}, .flags = 4, .number = 452},
    {"chown", CALL_METADATA, .first = {0, 1}, .ids = "-ug"},
    {"chown32", CALL_METADATA, .first = {0, 1}, .ids = "-ug"},
    {"lchown", CALL_LINK_METADATA, .first = {0, 1}, .ids = "-ug"},
    {"lchown32", CALL_LINK_METADATA, .first = {0, 1}, .ids = "-ug"},
    {"fchown", CALL_METADATA, .first = {1, 0}, .ids = "-ug"},
    {"fchown32", CALL_METADATA, .first = {1, 0}, .ids = "-ug"},
    {"fchownat", CALL_METADATA, .first = {1, 2}, .flags = 5, .ids = "--ug"},
    {"utime", CALL_METADATA, .first = {0, 1}},
    {"utimes", CALL_METADATA, .first = {0, 1}},
    {"futimesat", CALL_METADATA, .first = {1, 2}},
    {"utimensat", CALL_METADATA, .first = {1, 2}, .flags = 4},
    {"utimensat_time64", CALL_METADATA, .first = {1, 2}, .flags = 4},
    {"setxattr", CALL_METADATA, .first = {0, 1}},
    {"lsetxattr", CALL_LINK_METADATA, .first = {0, 1}},
    {"fsetxattr", CALL_METADATA, .first = {1, 0}},
    {"setxattrat", CALL_METADATA, .first = {1, 2}, .flags = 3, .number = 463},
    {"removexattr", CALL_METADATA, .first = {0, 1}},
    {"lremovexattr", CALL_LINK_METADATA, .first = {0, 1}},
    {"fremovexattr", CALL_METADATA, .first = {1, 0}},
    {"removexattrat", CALL_METADATA, .first = {1, 2}, .flags = 3, .number = 466},
    {"file_setattr", CALL_METADATA, .first = {1, 2}, .flags = 5, .number = 469},

    {"unlink", CALL_NAME, .first = {0, 1}},
    {"unlinkat", CALL_NAME, .first = {1, 2}},
    {"rmdir", CALL_NAME, .first = {0, 1}},
    {"mknod", CALL_NAME, .first = {0, 1}},
    {"mknodat", CALL_NAME, .first = {1, 2}},
    {"mkdir", CALL_MKDIR, .first = {0, 1}},
    {"mkdirat", CALL_MKDIR, .first = {1, 2}},
    {"symlink", CALL_SYMLINK, .first = {0, 2}},
    {"symlinkat", CALL_SYMLINK, .first = {2, 3}},
    {"link", CALL_LINK, .first = {0, 1}, .second = {0, 2}},
    {"linkat", CALL_LINK, .first = {1, 2}, .second = {3, 4}, .flags = 5},
    {"rename", CALL_RENAME, .first = {0, 1}, .second = {0, 2}},
    {"renameat", CALL_RENAME, .first = {1, 2}, .second = {3, 4}},
    {"renameat2", CALL_RENAME, .first = {1, 2}, .second = {3, 4}, .flags = 5},
    {"bind", CALL_BIND, .first = {0, 2}},
    {"connect", CALL_CONNECT, .first = {0, 2}},
    {"socketcall", CALL_SOCKETCALL, .first = {0, 2}},

    {"setuid", CALL_SET_IDS, .ids = "u"},
    {"setreuid", CALL_SET_IDS, .ids = "uu"},
    {"setresuid", CALL_SET_IDS, .ids = "uuu"},
    {"setgid", CALL_SET_IDS, .ids = "g"},
    {"setregid", CALL_SET_IDS, .ids = "gg"},
    {"setresgid", CALL_SET_IDS, .ids = "ggg"},

    {"mount", CALL_MOUNT, .first = {0, 1}},
    {"chroot", CALL_MOUNT, .first = {0, 1}},
    {"pivot_root", CALL_MOUNT, .first = {0, 1}},
    {"open_tree", CALL_MOUNT, .first = {1, 2}, .flags = 3, .number = 428},
    {"open_tree_attr", CALL_MOUNT, .first = {1, 2}, .flags = 3, .number = 467},
    {"move_mount", CALL_MOUNT, .first = {1, 2}, .number = 429},
};
const size_t calls_count = COUNT_OF(calls);

static const struct call *search(uint32_t abi, int number)
{
    errno = 0;
    char *name = seccomp_syscall_resolve_num_arch(abi, number);
    if (!name)
        memory_check_errno();
    const struct call *found = NULL;
    for (const struct call *call = calls; call < calls + calls_count && !found; call++)
        if (call->number ? call->number == number : name && equals(call->name, name))
            found = call;
    free(name);
    return found;
}

const struct call *calls_find(uint32_t abi, int number)
{
    /* The filter admits the native ABI and one other. */
    static _Thread_local const struct call *known[2][CALLS_LAST_KNOWN + 1];
    if (number < 0 || number > CALLS_LAST_KNOWN)
        return NULL;
    const struct call **slot = &known[abi == seccomp_arch_native()][number];
    if (!*slot)
        *slot = search(abi, number);
    return *slot;
}
