#include "view/programs.h"

#include "base/path.h"

#include <sys/stat.h>
#include <unistd.h>

const char *view_find_program(struct arena *arena, const struct view *view, const char *name)
{
    VEC_EACH (folder, &view->trusted_path) {
        const char *program = path_join(arena, *folder, name);
        struct stat status;
        if (stat(program, &status) == 0 && S_ISREG(status.st_mode) && access(program, X_OK) == 0 &&
            view_writer(view, program) == WRITER_NONE)
            return program;
    }
    return NULL;
}

const char *view_trusted_path_variable(struct arena *arena, const struct view *view)
{
    return arena_printf(arena, "PATH=%s", strings_join(arena, &view->trusted_path, ":"));
}
