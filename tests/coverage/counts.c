/* Linked only by `make coverage`, with --wrap. A process that ends with _exit saves its counts too, and one
 * that cannot reach the build folder, as in the sandbox, ends without gcov's complaints on standard error. */
#include "tests/undo/programs/faults.h"

#include <unistd.h>

void gcov_save(void) __asm__("__real___gcov_exit");
void save_if_possible(void) __asm__("__wrap___gcov_exit");
_Noreturn void exit_at_once(int status) __asm__("__real__exit");
_Noreturn void save_and_exit(int status) __asm__("__wrap__exit");

#ifndef COUNTS_FOLDER
#define COUNTS_FOLDER "build/coverage"
#endif

void save_if_possible(void)
{
    if (faults_end) /* gcov does not check its allocations. */
        faults_end();
    if (access(COUNTS_FOLDER, W_OK) == 0)
        gcov_save();
}

void save_and_exit(int status)
{
    save_if_possible();
    exit_at_once(status);
}
