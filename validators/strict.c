#include "validators/strict.h"

#include "base/path.h"
#include "base/quote.h"
#include "validators/list_files.h"
#include "view/patterns.h"

#include <fnmatch.h>
#include <sys/stat.h>

/* The path as the patterns see it, with the workspace as the root. NULL if it needs no look. */
static const char *guarded_name(const struct inquiry *inquiry, const char *path)
{
    if (inquiry->config->profile != PROFILE_STRICT || inquiry->finding.decision != DECISION_ALLOW)
        return NULL;
    const char *below = path_below(path, inquiry->view->workspace);
    if (!below || inquiry_is_disposable(inquiry, below))
        return NULL;
    return path_join(inquiry->arena, "/", below);
}

static void check_file(struct inquiry *inquiry, const char *path, bool removed)
{
    const char *name = guarded_name(inquiry, path);
    if (!name)
        return;
    if (patterns_match(&inquiry->config->paths.build, name))
        inquiry_ask(inquiry, "rule.strict",
                    "%s is a build script: the strict profile leaves changing it to the user",
                    quote_word(inquiry->arena, name + 1));
    else if (removed && patterns_match(&inquiry->config->paths.tests, name))
        inquiry_ask(inquiry, "rule.strict", "%s is a test: the strict profile leaves removing it to the user",
                    quote_word(inquiry->arena, name + 1));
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
static void check_whole(struct inquiry *inquiry, const struct resolved *at, const char *path, bool removed,
                        const struct invocation *find)
{
    if (!S_ISDIR(at->mode)) {
        check_file(inquiry, path, removed);
    } else if (guarded_name(inquiry, path)) {
        const struct tree tree = tree_list(inquiry, at->host);
        VEC_EACH (file, &tree.files)
            if (!find || !find_spares(find, *file))
                check_file(inquiry, path_join(inquiry->arena, path, *file), removed);
        if (tree.partial)
            inquiry_ask(inquiry, "rule.strict", "%s is too large to search for tests and build scripts",
                        quote_word(inquiry->arena, at->path));
    }
}

void strict_check_write(struct inquiry *inquiry, const struct resolved *at)
{
    if (!S_ISDIR(at->mode))
        check_file(inquiry, at->path, false);
}

void strict_check_removal(struct inquiry *inquiry, const struct resolved *at)
{
    if (at->mode)
        check_whole(inquiry, at, at->path, true, NULL);
}

void strict_check_copy(struct inquiry *inquiry, const char *cwd, const struct invocation *invocation)
{
    struct strings sources = invocation_operands(inquiry->arena, invocation);
    const struct argument *option = invocation_option(invocation, "--target-directory");
    const char *destination = option && option->text ? option->text
                              : sources.count > 1    ? sources.items[--sources.count]
                                                     : ".";
    struct resolved target, source;
    if (!inquiry_resolve_in(inquiry, cwd, destination, LAST_LINK_FOLLOW, &target))
        return;
    const bool inside = S_ISDIR(target.mode) && !invocation_option(invocation, "--no-target-directory");
    VEC_EACH (typed, &sources) {
        if (!inquiry_resolve_in(inquiry, cwd, *typed, LAST_LINK_FOLLOW, &source))
            continue;
        const char *name = *path_name(*typed) ? path_name(*typed) : path_name(source.path);
        const bool keeps_name = inside && !equals(name, ".");
        check_whole(inquiry, &source, keeps_name ? path_join(inquiry->arena, target.path, name) : target.path,
                    false, NULL);
    }
}

void strict_check_find(struct inquiry *inquiry, const char *cwd, const struct invocation *invocation)
{
    struct strings starts = invocation_operands(inquiry->arena, invocation);
    if (!starts.count)
        strings_add(inquiry->arena, &starts, ".");
    struct resolved at;
    VEC_EACH (start, &starts)
        if (inquiry_resolve_in(inquiry, cwd, *start, LAST_LINK_FOLLOW, &at))
            check_whole(inquiry, &at, at.path, true, invocation);
}
