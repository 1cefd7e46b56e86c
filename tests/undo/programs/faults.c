/* Linked with safesh's own objects, this makes safesh-faulty. Its functions take the place of libc's, the
 * allocators in every library too. Unlike LD_PRELOAD, that also works beside ASan's static runtime, and
 * leaves bwrap, git and the command alone. */
#include "tests/undo/programs/faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ASan allocates before it can check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

enum { PAGE = 4096 };

static struct faults *faults;
static _Thread_local bool spared;

/* A fork shares the count. A program that is started afresh has no faults. */
__attribute__((constructor)) static void map_faults(void)
{
    const char *path = getenv(FAULTS_VARIABLE);
    if (!path)
        return;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (faults == MAP_FAILED || close(fd) != 0 || unsetenv(FAULTS_VARIABLE) != 0)
        _exit(EXIT_FAILURE);
}

void faults_end(void)
{
    faults = NULL;
}

UNCHECKED static bool fails(enum shortage shortage, uint64_t place)
{
    if (!faults || spared || faults->fault.shortage != shortage)
        return false;
    const struct fault *fault = &faults->fault;
    const unsigned call = faults->calls++;
    if (call < FAULTS_MAX_CALLS)
        faults->places[call] = place;
    const bool begins = place == fault->place && faults->calls_from_place++ == fault->earlier;
    if (!begins && !(fault->lasts && faults->calls_from_place > fault->earlier))
        return false;
    errno = shortage == SHORTAGE_MEMORY ? ENOMEM : ENOSPC;
    return true;
}

UNCHECKED static uint64_t depth_of(uintptr_t frame)
{
    static _Thread_local uintptr_t first;
    first = first ? first : frame;
    return first - frame;
}

/* Only its offset in a page is the same in every run. */
#define CALLER (PAGE + (uintptr_t)__builtin_return_address(0) % PAGE)
/* Calls on files are few, so those from one helper are also told apart by the depth of the stack. */
#define LACKS(shortage) fails(shortage, CALLER + 2 * depth_of((uintptr_t)__builtin_frame_address(0)) * PAGE)

/* These functions take only integers and pointers, so the ABI lets one signature stand for all. */
typedef long function(long a, long b, long c, long d, long e, long f);

/* `name` gives `failure` if `condition` holds, and otherwise is ASan's function or `original`. */
#define REPLACE(name, original, failure, condition)                                                  \
    function faulty_##name __asm__(#name);                                                           \
    __attribute__((weak)) function asan_##name __asm__("__interceptor_" #name);                      \
    UNCHECKED long faulty_##name(long a, long b, long c, long d, long e, long f)                     \
    {                                                                                                \
        return (condition) ? (failure) : (asan_##name ? asan_##name : (original))(a, b, c, d, e, f); \
    }

/* dlsym may allocate, so the allocators go by glibc's other names for them. */
#define ALLOCATOR(name)                            \
    function libc_##name __asm__("__libc_" #name); \
    REPLACE(name, libc_##name, 0, fails(SHORTAGE_MEMORY, CALLER))
#define CALL(name, condition) REPLACE(name, (function *)dlsym(RTLD_NEXT, #name), -1, condition)
#define WRITER(name) CALL(name, LACKS(SHORTAGE_DISK))

/* To open a file for reading, the kernel needs only memory. */
static enum shortage need_of(long flags)
{
    return flags & (O_WRONLY | O_RDWR | O_CREAT) ? SHORTAGE_DISK : SHORTAGE_MEMORY;
}

static long flags_of(long how)
{
    return (long)((const struct open_how *)how)->flags; /* NOLINT(performance-no-int-to-ptr) */
}

ALLOCATOR(malloc)
ALLOCATOR(calloc)
ALLOCATOR(realloc)

CALL(open, LACKS(need_of(b)))
CALL(openat, LACKS(need_of(c)))
CALL(syscall, a == SYS_openat2 && d && LACKS(need_of(flags_of(d))))
/* safesh must be able to say what went wrong. */
CALL(write, (int)a != STDERR_FILENO && LACKS(SHORTAGE_DISK))

WRITER(pwrite)
WRITER(copy_file_range)
WRITER(sendfile)
WRITER(ftruncate)
WRITER(mkostemp)
WRITER(mkdir)
WRITER(mkdirat)
WRITER(linkat)
WRITER(symlinkat)
WRITER(rename)
WRITER(renameat)

/* ASan calls this when a thread starts, and gives up if it cannot allocate. */
function spare __asm__("pthread_getattr_np");
UNCHECKED long spare(long a, long b, long c, long d, long e, long f)
{
    spared = true;
    const long cause = ((function *)dlsym(RTLD_NEXT, "pthread_getattr_np"))(a, b, c, d, e, f);
    spared = false;
    return cause;
}
