#include "view/user_command.h"

#include "base/path.h"
#include "base/subprocess.h"
#include "view/view.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ANSWER_MAX_BYTES = 1 << 20 };

static bool agent_can_change(struct arena *arena, const struct config *config, const char *path)
{
    const struct view view = view_of_writable(arena, config);
    return path[0] == '/' && view_writer(&view, path) != WRITER_NONE;
}

/* Not the caller's PATH, which often leads into a project. An interpreter may lie beside its script. */
static struct strings search_path(struct arena *arena, const struct config *config, const char *program)
{
    struct strings usual =
        strings_split(arena, "/usr/local/bin /usr/bin /bin /run/current-system/sw/bin", " ");
    strings_add(arena, &usual, path_join(arena, config->home, ".local/bin"));
    struct strings folders = {0};
    if (*program == '/')
        strings_add(arena, &folders, path_parent(arena, program));
    VEC_EACH (folder, &usual)
        if (!agent_can_change(arena, config, *folder))
            strings_add(arena, &folders, *folder);
    return folders;
}

static const char *find_program(struct arena *arena, const struct strings *folders, const char *name)
{
    VEC_EACH (folder, folders) {
        const char *path = path_join(arena, *folder, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* Such as PYTHONPATH or NODE_OPTIONS, which would load the agent's code. */
static bool leads_to_agent(struct arena *arena, const struct config *config, const char *text)
{
    const struct strings parts = strings_split(arena, text, "=: ");
    VEC_EACH (part, &parts)
        if (agent_can_change(arena, config, *part))
            return true;
    return agent_can_change(arena, config, strchrnul(text, '/'));
}

static struct strings environment_for(struct arena *arena, const struct config *config,
                                      const struct strings *folders)
{
    struct strings variables = {0};
    strings_add(arena, &variables, arena_printf(arena, "PATH=%s", strings_join(arena, folders, ":")));
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "PATH=") && !leads_to_agent(arena, config, *variable))
            strings_add(arena, &variables, *variable);
    return variables;
}

static bool is_beyond_agent(struct arena *arena, const struct config *config, const struct strings *words,
                            const char *program)
{
    VEC_EACH (word, words)
        if (leads_to_agent(arena, config, *word))
            return false;
    return !agent_can_change(arena, config, program);
}

bool user_command_run(const struct config *config, struct user_command command, const char *input,
                      struct text *answer, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *name = command.words->items[0];
    const struct strings folders = search_path(&arena, config, name);
    const char *program = find_program(&arena, &folders, name);
    if (!program)
        return fail(error, "cannot find %s; give %s.command a program's absolute path", name,
                    command.section);
    if (!is_beyond_agent(&arena, config, command.words, program))
        return fail(error,
                    "its command uses a file that commands can change; move that out of the workspace");
    const struct strings environment = environment_for(&arena, config, &folders);
    const int status =
        subprocess_run(&(struct subprocess){program, command.words->items, environment.items, input,
                                            command.seconds, .max_bytes = ANSWER_MAX_BYTES},
                       answer);
    if (status < 0 && errno == ETIMEDOUT)
        return fail(error, "its command outran %s.timeout", command.section);
    if (status < 0 && errno == EFBIG)
        return fail(error, "its command printed over %d MiB", ANSWER_MAX_BYTES >> 20);
    if (status < 0)
        return fail_errno(error, "its command did not finish");
    if (status != 0)
        return fail(error, "its command ended with status %d", status);
    return strlen(text_string(answer)) == answer->length || fail(error, "its command printed a NUL byte");
}
