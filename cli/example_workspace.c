#include "cli/example_workspace.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "run/git_queries.h"

#include <stdlib.h>
#include <string.h>

/* The empty tree: the one object that git knows without storing it. */
#define KNOWN_OBJECT "4b825dc642cb6eb9a060e54bf8d69288fbee4904\n"

static const struct {
    const char *path, *text;
} files[] = {
    {"photos/keep.jpg", ""},
    {"project/a.txt", ""},
    {"project/src/a.c", ""},
    {"project/.env", ""},
    {"project/.git/HEAD", "ref: refs/heads/main\n"},
    {"project/.git/config", "[remote \"origin\"]\nurl = https://example.invalid/project.git\n"},
    {"project/.git/objects/info/packs", ""},
    {"project/.git/refs/heads/main", KNOWN_OBJECT},
    {"project/.git/refs/heads/topic", KNOWN_OBJECT},
};

static bool write_files(struct arena *arena, const char *home, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = path_join(arena, home, files[i].path);
        if (!folder_make(path_parent(arena, path), error) ||
            !file_replace(path, files[i].text, strlen(files[i].text), error))
            return false;
    }
    return true;
}

bool example_workspace_open(struct arena *arena, const char *rules_folder, struct session *session,
                            struct error *error)
{
    const char *home = folder_make_scratch(arena, "examples", error);
    if (!home)
        return false;
    if (setenv("HOME", home, 1) != 0 || unsetenv("XDG_CONFIG_HOME") != 0)
        return fail_errno(error, "cannot set HOME");
    if (!write_files(arena, home, error) ||
        !config_load(arena, &(struct config_options){0}, &session->config, error))
        return false;
    session->config.rules_folder = rules_folder;
    /* An example that names .env then shows whether the rule reads that argument. */
    session->config.secrets.mask = false;
    return view_build(arena, &session->config, path_join(arena, home, "project"), &session->view, error) &&
           gate_open(arena, &session->config, &session->view, facts_of_host(), &session->gate, error);
}
