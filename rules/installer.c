#include "rules/installer.h"

#include "base/text.h"
#include "config/yaml.h"
#include "data/installers.h"

const struct installer *installer_named(const char *name)
{
    static const struct installer installers[] = DATA_INSTALLERS;
    for (size_t i = 0; i < COUNT_OF(installers); i++)
        if (equals(installers[i].name, name))
            return &installers[i];
    return NULL;
}

static bool load_key(struct arena *arena, const struct node *node, struct installer *installer,
                     struct error *error)
{
    enum { ECOSYSTEM, PACKAGES, VERSIONED_ONLY, VERSION_APART, FIRST_LIST };
    static const char *const keys[] = {
        "ecosystem",    "packages",    "versioned_only", "version_apart", "after",      "instead", "also",
        "requirements", "constraints", "project",        "version",       "by_default", NULL};
    static const char *const kinds[] = {"options", "operands", "first", "program", "files", "manifest", NULL};
    const char **const lists[] = {&installer->after,        &installer->instead,     &installer->also,
                                  &installer->requirements, &installer->constraints, &installer->project,
                                  &installer->version,      &installer->by_default};
    size_t key, choice;
    struct strings words = {0};
    if (!node_choose(node, "key", node->key, keys, &key, error))
        return false;
    if (key == VERSIONED_ONLY || key == VERSION_APART)
        return node_bool(node, key == VERSION_APART ? &installer->version_apart : &installer->versioned_only,
                         error);
    if (!node_strings(arena, node, &words, error))
        return false;
    const char *text = strings_join(arena, &words, " ");
    if (key >= FIRST_LIST)
        *lists[key - FIRST_LIST] = text;
    else if (!node_choose(node, keys[key], text, key == ECOSYSTEM ? ecosystem_names : kinds, &choice, error))
        return false;
    else if (key == ECOSYSTEM)
        installer->ecosystem = (enum ecosystem)choice;
    else
        installer->packages = (enum installs)choice;
    return true;
}

bool installer_load(struct arena *arena, const struct node *map, struct installer *installer,
                    struct error *error)
{
    *installer = (struct installer){.ecosystem = ECOSYSTEM_COUNT, .packages = INSTALLS_OPERANDS};
    if (!node_expect_map(map, error))
        return false;
    VEC_EACH (child, &map->children)
        if (!load_key(arena, child, installer, error))
            return false;
    if (installer->version_apart && !installer->version)
        return node_fail(map, error, "`version_apart` needs `version`, to say which option");
    return installer->ecosystem != ECOSYSTEM_COUNT ||
           node_fail(map, error, "`installs` needs an `ecosystem`");
}
