/* safesh beside the other sandboxes that are on PATH. */
#include "base/path.h"
#include "base/text.h"
#include "base/vec.h"
#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* firejail cannot work inside a user namespace, and makes a private network itself. */
static const struct side peers[] = {
    {.argv = ARGV("firejail", "--quiet", "--noprofile", "--net=none", "--private", "true")},
    {.argv = ARGV("codex", "sandbox", "--", "true"), .offline = true},
    {.argv = ARGV("srt", "true"), .offline = true},
};

static bool is_installed(const char *program)
{
    ARENA_SCOPED(arena);
    const char *path = getenv("PATH");
    const struct strings folders = strings_split(&arena, path ? path : "", ":");
    VEC_EACH (folder, &folders)
        if (access(path_join(&arena, *folder, program), X_OK) == 0)
            return true;
    return false;
}

bool measure_peers(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    enum { REFERENCE, SUBJECT, FIRST_PEER };
    struct side sides[FIRST_PEER + COUNT_OF(peers)] = {{.argv = benchmark->reference},
                                                       {.argv = benchmark->subject}};
    size_t count = FIRST_PEER;
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        if (is_installed(peers[i].argv[0]))
            sides[count++] = peers[i];
    if (!measure_in_turns(benchmark, sides, count, error))
        return false;
    double quickest = INFINITY;
    for (size_t i = SUBJECT; i < count; i++) {
        printf("  %-34s %.2f x bwrap (%.2f / %.2f ms)\n", sides[i].argv[0],
               sides[i].median / sides[REFERENCE].median, sides[i].median, sides[REFERENCE].median);
        quickest = i < FIRST_PEER ? quickest : fmin(quickest, sides[i].median);
    }
    figure->value = quickest / sides[SUBJECT].median;
    figure->is_skipped = count == FIRST_PEER;
    snprintf(figure->shown, sizeof figure->shown,
             figure->is_skipped ? "no peer is on PATH" : "%.2f times as fast as the quickest peer",
             figure->value);
    return true;
}
