/* base/memory.h: the one place where allocation is checked. A failure abandons the work in hand. */
#ifndef SAFESH_BASE_MEMORY_H
#define SAFESH_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Runs `work`. False if memory ran out inside it: the caller must then refuse. Guards nest, per thread. */
__attribute__((warn_unused_result)) bool memory_guard(void (*work)(void *), void *context);

/* Leaves for the innermost guard, or aborts if there is none. For when a library reports no memory. */
_Noreturn void memory_exhausted(void);

/* Does so if errno says that a call lacked memory, or room in the kernel's table of open files. For a caller
 * that would otherwise take the failure for "absent" or "no match". */
void memory_check_errno(void);

/* realloc that never returns NULL. Release with free. */
__attribute__((returns_nonnull, warn_unused_result)) void *memory_resize(void *block, size_t size);

#endif
