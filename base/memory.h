/* base/memory.h: the one place where allocation is checked, and how all of safesh handles memory and failure.
 *
 * Memory comes from arenas (arena.h), one for a request and short-lived ones within it. Strings (text.h) and
 * vectors (vec.h) grow in an arena, and fds and library objects can be tied to one, so little is freed by
 * hand.
 *
 * No allocator returns NULL. When memory runs out, it longjmps to the innermost memory_guard, whose caller
 * refuses the request. So a failed allocation cannot be mistaken for "no match" or "no such file".
 *
 * Any other failure is a false or negative result that the compiler makes callers check (MUST_CHECK), with
 * the words for the user in a struct error (error.h), or the cause in errno where the header says so.
 */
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
