#include "view/workspace.h"

#include "base/path.h"
#include "base/text.h"
#include "view/gitdir.h"
#include "view/state_folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define HOW_TO_NAME "name the project's folder with --workspace DIR or SAFESH_WORKSPACE"

/* None of these can be a workspace. The first row that holds a folder says whether that one can. */
static const struct {
    const char *path;
    bool holds_projects;
} system_folders[] = {
    {"/usr/src", true}, {"/usr/local/src", true}, {"/usr", false},      {"/etc", false},
    {"/bin", false},    {"/sbin", false},         {"/lib", false},      {"/lib32", false},
    {"/lib64", false},  {"/libx32", false},       {"/boot", false},     {"/dev", false},
    {"/proc", false},   {"/sys", false},          {"/nix", false},      {"/gnu", false},
    {"/safesh", false}, {"/run/media", true},     {"/run", false},      {"/var/tmp", true},
    {"/var/lib", true}, {"/var/log", false},      {"/var/cache", true}, {"/var/spool", false},
    {"/var", true},     {"/opt", true},           {"/tmp", true},       {"/home", true},
    {"/root", true},    {"/mnt", true},           {"/media", true},     {"/srv", true},
};

bool workspace_is_system_folder(const char *folder, const char *home)
{
    for (size_t i = 0; i < COUNT_OF(system_folders); i++) {
        const char *rest = path_below(folder, system_folders[i].path);
        if (!rest)
            continue;
        const char *home_rest = path_below(home, system_folders[i].path);
        const bool in_home = home_rest && *home_rest && path_within(folder, home);
        return !*rest || !(system_folders[i].holds_projects || in_home);
    }
    return equals(folder, "/");
}

/* What rules the folder out, or NULL. */
static const char *objection(const char *folder, const char *home)
{
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return "is not a folder";
    if (equals(folder, home))
        return "is the home folder";
    if (workspace_is_system_folder(folder, home))
        return "is a system folder";
    return path_within(home, folder) ? "contains the home folder" : NULL;
}

bool workspace_spares_own(const struct view_builder *builder, const char *what, const char *path)
{
    VEC_EACH (own, &builder->own) {
        const bool contains = path_within(*own, path);
        if (contains || path_within(path, *own))
            return fail(builder->error, "the %s %s %s safesh's own %s, which no command may change", what,
                        path, contains ? "contains" : "lies in", *own);
    }
    return true;
}

const char *workspace_named(const char *option)
{
    if (option)
        return option;
    const char *variable = getenv("SAFESH_WORKSPACE");
    /* Some clients pass a placeholder such as ${workspaceFolder} on as it is. */
    return variable && *variable && !strstr(variable, "${") ? variable : NULL;
}

static bool locate(struct view_builder *builder, const char *named, const char **folder)
{
    if (named) {
        /* A client's settings file passes `~/` on as it is. */
        named = path_expand_home(builder->arena, builder->view->home, named);
        *folder = host_real(builder, named);
        return *folder || fail_errno(builder->error, "cannot use the workspace '%s'", named);
    }
    const char *current = host_real(builder, ".");
    if (!current)
        return fail_errno(builder->error, "cannot find the current folder");
    *folder = gitdir_work_tree(builder->arena, current);
    return *folder || fail(builder->error, "%s is not in a git work tree: " HOW_TO_NAME, current);
}

bool workspace_find(struct view_builder *builder, const char *named)
{
    const char *folder = NULL;
    if (!locate(builder, named, &folder))
        return false;
    const char *why = objection(folder, builder->view->home);
    if (why)
        return fail(builder->error, "%s %s, so it cannot be the workspace: " HOW_TO_NAME, folder, why);
    builder->view->workspace = folder;
    builder->view->state =
        state_folder_find(builder->arena, builder->state_folder, folder, &builder->view->state_is_bound);
    return workspace_spares_own(builder, "workspace", folder);
}
