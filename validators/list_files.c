#include "validators/list_files.h"

#include "base/folder.h"
#include "base/path.h"

#include <dirent.h>

struct tree_walk {
    const struct check_context *context;
    struct tree tree;
    struct strings folders; /* Each is empty or ends in a slash. */
    size_t entries;
};

static void add_entry(struct tree_walk *listing, const char *folder, DIR *stream, const struct dirent *entry)
{
    struct arena *arena = listing->context->arena;
    const char *name = entry->d_name;
    if (equals(name, ".git"))
        strings_add(arena, &listing->tree.repositories, arena_printf(arena, "%s%s", folder, name));
    else if (!dirent_is_folder(stream, entry))
        strings_add(arena, &listing->tree.files, arena_printf(arena, "%s%s", folder, name));
    else if (!equals(name, ".") && !equals(name, "..") &&
             !strings_contain(&listing->context->config->paths.disposable, name))
        strings_add(arena, &listing->folders, arena_printf(arena, "%s%s/", folder, name));
}

static void add_folder(struct tree_walk *listing, const char *top, const char *folder)
{
    DIR *stream = folder_open(path_join(listing->context->arena, top, folder));
    if (!stream)
        return; /* Nor can the command list it. */
    /* One huge folder must not use up the share of its neighbours. */
    size_t left = *folder ? LIST_MAX_IN_FOLDER : LIST_MAX_ENTRIES;
    const struct dirent *entry;
    for (; (entry = readdir(stream)) && left > 0; left--, listing->entries++)
        add_entry(listing, folder, stream, entry);
    listing->tree.partial |= entry != NULL;
    closedir(stream);
}

struct tree list_files(const struct check_context *context, const char *top)
{
    struct tree_walk listing = {.context = context};
    strings_add(context->arena, &listing.folders, "");
    size_t done = 0;
    while (done < listing.folders.count && listing.entries < LIST_MAX_ENTRIES)
        add_folder(&listing, top, listing.folders.items[done++]);
    listing.tree.partial |= done < listing.folders.count;
    return listing.tree;
}
