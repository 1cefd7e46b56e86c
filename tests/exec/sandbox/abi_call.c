/* A file of its own, since it is also built as a library for scripts in the sandbox. */
#include "tests/exec/sandbox/abi.h"

#include <errno.h>
#include <unistd.h>

long abi_call(enum abi abi, long number, const long words[ABI_ARGUMENTS])
{
    long result = -ENOSYS;
    if (abi == ABI_NATIVE) {
        result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
        return result < 0 ? -errno : result;
    }
#ifdef __x86_64__
    /* The sixth argument goes in the frame pointer, which no constraint can name. */
    register long last __asm__("r12") = words[5];
    __asm__ volatile("xchg %1, %%rbp; int $0x80; xchg %1, %%rbp"
                     : "=a"(result), "+r"(last)
                     : "a"(number), "b"(words[0]), "c"(words[1]), "d"(words[2]), "S"(words[3]), "D"(words[4])
                     : "r8", "r9", "r10", "r11", "memory");
#endif
    return (int)result;
}
