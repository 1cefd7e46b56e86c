/* view/installations.h: shows what a program needs around it, and nothing else of the folder that it is in.
 */
#ifndef SAFESH_VIEW_INSTALLATIONS_H
#define SAFESH_VIEW_INSTALLATIONS_H

#include "view/regions.h"

enum program_folder {
    FOLDER_UNMANAGED,
    FOLDER_MANAGED,       /* It belongs to a version manager. */
    FOLDER_OF_SHIM_LINKS, /* The same, and its shims are symlinks to the manager's program. */
};

/* For a folder of programs, as it is spelled and as it really is. */
enum program_folder installation_show_around(struct view_builder *builder, const char *folder,
                                             const char *real);
/* For the executable file at `path`, which may lead through symlinks. False if it is none, or stays hidden.
 */
bool installation_show_program(struct view_builder *builder, const char *path);
/* The folders of `prefix` that hold headers, libraries and their data. */
void installation_show_libraries(struct view_builder *builder, const char *prefix);
/* What conda and the version managers keep off PATH: named environments, and global versions. */
void installation_show_settings(struct view_builder *builder);

#endif
