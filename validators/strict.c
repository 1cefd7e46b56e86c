#include "validators/strict.h"

#include "base/path.h"
#include "base/quote.h"
#include "git/disposable.h"
#include "validators/list_files.h"
#include "view/patterns.h"

#include <fnmatch.h>
#include <sys/stat.h>

/* The path as the patterns see it, with the workspace as the root. NULL if it needs no look. */
static const char *judged_name(const struct check_context *context, const char *path)
{
    if (context->config->profile != PROFILE_STRICT || context->finding.decision != DECISION_ALLOW)
        return NULL;
    const char *below = path_below(path, context->view->workspace);
    if (!below || disposable_is_named(context->config, below))
        return NULL;
    return path_join(context->arena, "/", below);
}

static void check_file(struct check_context *context, const char *path, bool removed)
{
    const char *name = judged_name(context, path);
    if (!name)
        return;
    if (patterns_match(&context->config->paths.build, name))
        check_ask(context, "rule.strict",
                  "%s is a build script: the strict profile leaves changing it to the user",
                  quote_word(context->arena, name + 1));
    else if (removed && patterns_match(&context->config->paths.tests, name))
        check_ask(context, "rule.strict", "%s is a test: the strict profile leaves removing it to the user",
                  quote_word(context->arena, name + 1));
}

/* Whether a plain `-name` or `-type d` keeps the file from -delete. Other expressions are taken to spare
 * nothing. */
static bool find_spares(const struct invocation *find, const char *file)
{
    bool spared = false, deleted = false;
    VEC_EACH (term, &find->arguments) {
        if (argument_is_any(term, "-o , ! -not"))
            return false;
        deleted = deleted || argument_is(term, "-delete");
        if (deleted || !term->text)
            continue;
        if (argument_is(term, "-name"))
            spared = spared || (fnmatch(term->text, path_name(file), 0) != 0 &&
                                fnmatch(term->text, path_name(file), FNM_CASEFOLD) != 0);
        spared = spared || (argument_is(term, "-type") && equals(term->text, "d"));
    }
    return spared;
}

/* Judges what `at` is or holds as if it lay at `path`. `find`, if not NULL, picks among its files. */
static void check_whole(struct check_context *context, const struct resolved *at, const char *path,
                        bool removed, const struct invocation *find)
{
    if (!S_ISDIR(at->mode)) {
        check_file(context, path, removed);
    } else if (judged_name(context, path)) {
        const struct tree tree = list_files(context, at->host);
        VEC_EACH (file, &tree.files)
            if (!find || !find_spares(find, *file))
                check_file(context, path_join(context->arena, path, *file), removed);
        if (tree.partial)
            check_ask(context, "rule.strict", "%s is too large to search for tests and build scripts",
                      quote_word(context->arena, at->path));
    }
}

void strict_check_write(struct check_context *context, const struct resolved *at)
{
    if (!S_ISDIR(at->mode))
        check_file(context, at->path, false);
}

void strict_check_removal(struct check_context *context, const struct resolved *at)
{
    if (at->mode)
        check_whole(context, at, at->path, true, NULL);
}

void strict_check_copy(struct check_context *context, const char *cwd, const struct invocation *invocation)
{
    struct strings sources = invocation_operands(context->arena, invocation);
    const struct argument *option = invocation_option(invocation, "--target-directory");
    const char *destination = option && option->text ? option->text
                              : sources.count > 1    ? sources.items[--sources.count]
                                                     : ".";
    struct resolved target, source;
    if (!check_resolve_in(context, cwd, destination, LAST_LINK_FOLLOW, &target))
        return;
    const bool inside = S_ISDIR(target.mode) && !invocation_option(invocation, "--no-target-directory");
    VEC_EACH (typed, &sources) {
        if (!check_resolve_in(context, cwd, *typed, LAST_LINK_FOLLOW, &source))
            continue;
        const char *name = *path_name(*typed) ? path_name(*typed) : path_name(source.path);
        const bool keeps_name = inside && !equals(name, ".");
        check_whole(context, &source, keeps_name ? path_join(context->arena, target.path, name) : target.path,
                    false, NULL);
    }
}

void strict_check_find(struct check_context *context, const char *cwd, const struct invocation *invocation)
{
    struct strings starts = invocation_operands(context->arena, invocation);
    if (!starts.count)
        strings_add(context->arena, &starts, ".");
    struct resolved at;
    VEC_EACH (start, &starts)
        if (check_resolve_in(context, cwd, *start, LAST_LINK_FOLLOW, &at))
            check_whole(context, &at, at.path, true, invocation);
}
