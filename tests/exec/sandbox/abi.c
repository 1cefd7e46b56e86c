#include "tests/exec/sandbox/abi.h"

#include "base/text.h"
#include "base/vec.h"
#include "exec/sandbox/syscalls.h"

#include <criterion/criterion.h>
#include <seccomp.h>
#include <stdlib.h>

/* Newer than some versions of libseccomp, and the same in every ABI. */
static const struct {
    const char *name;
    int number;
} recent_calls[] = {{"fchmodat2", 452},     {"setxattrat", 463},
                    {"removexattrat", 466}, {"open_tree_attr", 467},
                    {"file_setattr", 469},  {"the next new call", CALLS_LAST_KNOWN + 1}};

int abi_number(enum abi abi, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(recent_calls); i++)
        if (equals(name, recent_calls[i].name))
            return recent_calls[i].number;
    cr_assert_neq(seccomp_syscall_resolve_name(name), __NR_SCMP_ERROR, "there is no call %s", name);
    /* Asked by name, libseccomp hides the numbers of i386's socket calls. */
    for (int number = 0; number <= CALLS_LAST_KNOWN; number++) {
        char *known =
            seccomp_syscall_resolve_num_arch(abi == ABI_NATIVE ? SCMP_ARCH_NATIVE : SCMP_ARCH_X86, number);
        const bool found = known && equals(known, name);
        free(known);
        if (found)
            return number;
    }
    return -1;
}
