#include "git/query.h"

#include "base/path.h"
#include "base/subprocess.h"
#include "view/programs.h"

#include <stdlib.h>

/* Room for the refs or the index of the largest repositories. */
enum { QUERY_SECONDS = 30, QUERY_MAX_BYTES = 512 << 20 };

/* Enough to find the user's settings. With no protocol allowed, a partial clone fetches nothing. */
static struct strings environment_for(struct arena *arena, const struct view *view)
{
    static const char *const passed[] = {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"};
    struct strings environment = strings_split(arena, "GIT_ALLOW_PROTOCOL= GIT_OPTIONAL_LOCKS=0", " ");
    strings_add(arena, &environment, view_trusted_path_variable(arena, view));
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        const char *value = getenv(passed[i]);
        if (value)
            strings_add(arena, &environment, arena_printf(arena, "%s=%s", passed[i], value));
    }
    return environment;
}

int git_run_on_index(const struct view *view, const char *folder, const struct strings *arguments,
                     const char *input, const char *index, struct text *output)
{
    ARENA_SCOPED(arena);
    struct strings argv = strings_split(
        &arena, "git --no-pager -c core.fsmonitor=false -c core.hooksPath=/dev/null -c safe.directory=* -C",
        " ");
    strings_add(&arena, &argv, folder);
    strings_extend(&arena, &argv, arguments);
    struct strings environment = environment_for(&arena, view);
    if (index)
        strings_add(&arena, &environment, arena_printf(&arena, "GIT_INDEX_FILE=%s", index));
    const struct subprocess git = {.program = view_find_program(&arena, view, "git"),
                                   .argv = argv.items,
                                   .environment = environment.items,
                                   .input = input,
                                   .seconds = QUERY_SECONDS,
                                   .max_bytes = QUERY_MAX_BYTES};
    return subprocess_run(&git, output);
}

int git_run(const struct view *view, const char *folder, const struct strings *arguments, const char *input,
            struct text *output)
{
    return git_run_on_index(view, folder, arguments, input, NULL, output);
}

bool git_query(const struct view *view, const char *folder, const struct strings *arguments,
               struct text *output)
{
    return git_run(view, folder, arguments, NULL, output) == 0;
}

bool git_tracked_files(struct arena *arena, const struct view *view, const char *folder,
                       const struct strings *pathspecs, struct strings *files)
{
    struct strings arguments = strings_split(arena, "ls-files -z --", " ");
    strings_extend(arena, &arguments, pathspecs);
    struct text output = {.arena = arena};
    if (!git_query(view, folder, &arguments, &output))
        return false;
    for (size_t at = 0; at < output.length; at += strlen(output.bytes + at) + 1)
        strings_add(arena, files, path_join(arena, folder, output.bytes + at));
    return true;
}

uint64_t git_index_digest(const struct view *view, const char *index)
{
    ARENA_SCOPED(arena);
    const struct strings arguments = strings_split(&arena, "ls-files --stage -v --sparse", " ");
    struct text output = {.arena = &arena};
    return git_run_on_index(view, view->workspace, &arguments, NULL, index, &output) == 0
               ? stable_hash(text_string(&output)) | 1
               : 0;
}
