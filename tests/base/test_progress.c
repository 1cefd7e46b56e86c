#include "base/progress.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What a job of four steps writes to `to` in its first two. */
static const char *written(int from, int to)
{
    static char bytes[256];
    const int saved = dup(STDERR_FILENO);
    dup2(to, STDERR_FILENO);
    struct progress progress = {"undoing", .total = 4};
    progress_step(&progress);
    usleep(1100 * 1000);
    progress_step(&progress);
    progress_end(&progress);
    dup2(saved, STDERR_FILENO);
    cr_assert_eq(write(to, "$", 1), 1);
    for (size_t length = 0; !strchr(bytes, '$') && length < sizeof bytes - 1; length++)
        cr_assert_eq(read(from, bytes + length, 1), 1);
    return bytes;
}

Test(progress, shows_on_a_terminal_and_is_erased)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && unlockpt(terminal) == 0);
    cr_expect_str_eq(written(terminal, open(ptsname(terminal), O_WRONLY | O_NOCTTY)),
                     "\r\033[Ksafesh: undoing: 50%\r\033[K$");
}

Test(progress, is_silent_elsewhere)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_expect_str_eq(written(ends[0], ends[1]), "$");
}
