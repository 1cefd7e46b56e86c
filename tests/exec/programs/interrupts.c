/* Counts the calls that fail with EINTR under a timer whose handler lacks SA_RESTART, for docs/figures.md.
 * Usage: interrupts FOLDER HERTZ */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum { CALLS = 40000, US_PER_SECOND = 1000000 };

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    (void)number;
    signals++;
}

int main(int argc, char **argv)
{
    const long hertz = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    const struct timeval period = {.tv_usec = hertz > 1 ? US_PER_SECOND / hertz : 0};
    if (!period.tv_usec || chdir(argv[1]) != 0 ||
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL) != 0 ||
        setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) != 0)
        return 2;
    int interrupted = 0;
    for (int i = 0; i < CALLS; i++)
        while ((i % 2 ? rmdir("interrupted") : mkdir("interrupted", S_IRWXU)) != 0) {
            if (errno != EINTR)
                return 1;
            interrupted++;
        }
    return printf("%d of %d calls failed, under %d signals\n", interrupted, CALLS, signals) < 0;
}
