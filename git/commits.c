#include "git/commits.h"

#include "git/query.h"

#include <stdlib.h>

bool git_commits_list(struct arena *arena, const struct view *view, const char *folder, const char *options,
                      const char *revisions, struct git_commits *commits)
{
    const struct strings arguments = strings_split(
        arena,
        arena_printf(arena, "rev-list --ignore-missing --stdin --date-order --encoding=UTF-8 %s %s --",
                     "--format=%H%x09%P%x09%ct%x09%at,%ae%x09%s", options),
        " ");
    struct text output = {.arena = arena};
    if (git_run(view, folder, &arguments, revisions, &output) != 0)
        return false;
    for (char *rest = output.bytes, *line; (line = strsep(&rest, "\n"));) {
        const char *id = strsep(&line, "\t"), *parents = strsep(&line, "\t"), *time = strsep(&line, "\t"),
                   *author = strsep(&line, "\t");
        if (line)
            VEC_PUSH(arena, commits,
                     (struct git_commit){id, line, strings_split(arena, parents, " "), author,
                                         strtol(time, NULL, 10)});
    }
    return true;
}
