/* go.mod and go.work. */
#include "validators/packages/manifest_read.h"

#include <string.h>

/* OLD [VERSION] => NEW [VERSION]. Only a folder has no version. */
static void read_replacement(struct manifest *manifest, const char *const *words)
{
    const char *const *arrow = words;
    while (*arrow && !equals(*arrow, "=>"))
        arrow++;
    if (!*arrow || !arrow[1])
        return;
    if (arrow[2])
        manifest_package(manifest, arrow[1], arrow[2]);
    else
        manifest_declare(manifest, DECLARED_INCLUDE, arrow[1]);
    if (!arrow[2] || !equals(words[0], arrow[1]))
        manifest_declare(manifest, DECLARED_LOCAL, words[0]);
}

static void read_directive(struct manifest *manifest, const char *verb, const char *const *words,
                           bool indirect)
{
    if (equals(verb, "require") && !indirect)
        manifest_package(manifest, words[0], words[1]);
    else if (equals(verb, "require"))
        VEC_PUSH(manifest->arena, &manifest->declarations,
                 (struct declaration){DECLARED_INDIRECT, words[0], .detail = words[1]});
    else if (equals(verb, "replace"))
        read_replacement(manifest, words);
    else if (equals(verb, "module"))
        manifest_declare(manifest, DECLARED_LOCAL, words[0]);
    else if (equals(verb, "use"))
        manifest_declare(manifest, DECLARED_MEMBERS, words[0]);
}

void manifest_read_go(struct manifest *manifest)
{
    struct arena *arena = manifest->arena;
    const struct strings lines = strings_split(arena, manifest->text, "\n");
    const char *block = NULL;
    VEC_EACH (line, &lines) {
        const char *comment = strstr(*line, "//");
        const char *code = comment ? arena_copy(arena, *line, (size_t)(comment - *line)) : *line;
        const char *remark = comment ? comment + 2 + strspn(comment + 2, " \t") : "";
        const struct strings words = strings_split(arena, code, " \t\"`()");
        if (!block && words.count && strchr(code, '('))
            block = words.items[0];
        else if (words.count > (block ? 0U : 1U))
            read_directive(manifest, block ? block : words.items[0], words.items + !block,
                           starts_with(remark, "indirect"));
        if (strchr(code, ')'))
            block = NULL;
    }
}
