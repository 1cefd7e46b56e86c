/* On any tree of symlinks, the kernel finds what a write or delete was allowed on in a writable place.
 * The input is lines of path parts, one byte each: the targets of five links, then the path. */
#include "base/file.h"
#include "base/path.h"
#include "fuzz/example_gate.h"

#include <assert.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MAX_PARTS = 8 };

static const char *const links[] = {"x", "y", "z", "src/x", "src/y"};
static const char *const parts[] = {"x",      "y",        "z",       "src",  "..",   ".",    "",
                                    "photos", "keep.jpg", "project", ".git", "HEAD", "a.txt"};

/* Takes one line off the input. */
static const char *take_path(struct arena *arena, const uint8_t **next, const uint8_t *end)
{
    struct strings chosen = {0};
    const char *start = *next < end && **next == '~' ? fuzz_session()->view.home : NULL;
    for (*next += start != NULL; *next < end && **next != '\n'; ++*next)
        if (chosen.count < MAX_PARTS)
            strings_add(arena, &chosen, parts[**next % COUNT_OF(parts)]);
    *next += *next < end;
    const char *path = strings_join(arena, &chosen, "/");
    return start ? arena_printf(arena, "%s/%s", start, path) : *path && *path != '/' ? path : "x";
}

/* Beyond the scratch home lies /tmp, which the sandbox has its own of. */
static void confirm(struct arena *arena, const char *program, const char *path, int flags)
{
    const struct view *view = &fuzz_session()->view;
    const char *line = arena_printf(arena, "%s %s", program, path);
    FD_SCOPED fd = open(path_join(arena, view->workspace, path), O_PATH | O_CLOEXEC | flags);
    if (fd < 0 || fuzz_judge(arena, line, strlen(line), PROFILE_STANDARD).finding.decision != DECISION_ALLOW)
        return;
    char real[PATH_MAX] = "";
    const ssize_t length = readlink(arena_printf(arena, "/proc/self/fd/%d", fd), real, sizeof real - 1);
    assert(length > 0 && !path_within(real, view->git_dir));
    assert(path_within(real, view->workspace) ||
           (path_within(real, "/tmp") && !path_within(real, view->home)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const uint8_t *end = data + size;
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        const char *link = path_join(&arena, fuzz_session()->view.workspace, links[i]);
        unlink(link);
        const int made = symlink(take_path(&arena, &data, end), link);
        assert(made == 0);
    }
    const char *path = take_path(&arena, &data, end);
    confirm(&arena, "touch", path, 0);
    confirm(&arena, "rm -r", path, O_NOFOLLOW);
    return 0;
}
