/* Every reader takes any text, or any JSON as its tree, and declares only packages with proper names.
 * Every lock file's reader gives only proper versions, and a recipe only lines of its file. */
#include "gate/recipes.h"
#include "validators/packages/lock_read.h"
#include "validators/packages/manifest_read.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct error error;
    const char *text = manifest_text(&arena, size ? (const char *)data : "", size);
    const cJSON *tree = text ? json_parse_object(&arena, (const char *)data, size, &error) : NULL;
    for (const struct manifest_format *format = manifest_formats; text && format->name; format++) {
        struct manifest manifest = {
            .arena = &arena, .ecosystem = format->ecosystem, .text = text, .tree = tree};
        if (tree || format->syntax == SYNTAX_TEXT)
            format->read(&manifest);
        VEC_EACH (declared, &manifest.declarations)
            if (declared->kind == DECLARED_PACKAGE &&
                !package_name(&arena, format->ecosystem, declared->text))
                abort();
    }
    if (text)
        manifest_of_script(&arena, text);
    const bool is_yaml = text && strstr(text, "tasks:");
    const struct recipes recipes = recipes_reached(&arena, text ? text : "", is_yaml, &(struct strings){0});
    VEC_EACH (line, &recipes.lines)
        if (!text || (!is_yaml && !strstr(text, *line)))
            abort();
    const struct recipe_commands commands = recipes_commands(&arena, &recipes, SIZE_MAX);
    VEC_EACH (command, &commands)
        if (!command->words.count)
            abort();
    for (const struct lock_format *format = lock_formats; text && format->name; format++) {
        struct lock lock;
        (void)!lock_parse(&arena, format, text, &lock);
        VEC_EACH (entry, &lock)
            if (!package_is_version(entry->version) || !package_name(&arena, lock.ecosystem, entry->listed) ||
                !lock_find(&lock, entry->name).count)
                abort();
    }
    return 0;
}
