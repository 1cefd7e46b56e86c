#include "validators/packages/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "validators/packages/locks.h"
#include "validators/packages/manifest_files.h"
#include "validators/packages/source.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* After this line, a baseline has one line for each thing declared, in strcmp's order. */
static const char HEADING[] = "safesh baseline 1\n";
enum { BASELINE_MAX_BYTES = 64 << 20 };

const char *manifests_baseline_path(struct arena *arena, const struct view *view)
{
    return path_join(arena, view->state, "baseline");
}

static const char *label(struct arena *arena, enum ecosystem ecosystem, const char *name)
{
    return package_label(arena, &(struct package){.ecosystem = ecosystem, .name = name});
}

/* Its line in a baseline, or NULL if it needs none. */
static const char *line_of(struct arena *arena, const struct manifest_file *file,
                           const struct declaration *declared)
{
    const enum ecosystem ecosystem = file->format->ecosystem;
    if (declared->kind == DECLARED_PACKAGE)
        return label(arena, ecosystem, declared->text);
    if (declared->kind == DECLARED_UNREADABLE)
        return arena_printf(arena, "unreadable %s", quote_visible(arena, file->identity));
    if (declared->kind != DECLARED_SOURCE && declared->kind != DECLARED_OBSCURE)
        return NULL;
    return arena_printf(arena, "entry %s", quote_word(arena, label(arena, ecosystem, declared->text)));
}

/* Names that the project supplies itself, which no registry is asked for. */
static struct strings local_labels(struct arena *arena, const struct manifest_files *files)
{
    struct strings labels = {0};
    VEC_EACH (file, files)
        VEC_EACH (declared, &(*file)->manifest.declarations)
            if (declared->kind == DECLARED_LOCAL ||
                (declared->kind == DECLARED_OWN_NAME && (*file)->is_member))
                strings_add(arena, &labels, label(arena, (*file)->format->ecosystem, declared->text));
    strings_sort(&labels);
    return labels;
}

/* Adds the digest of the packages that the file declares, if any. */
static void add_digest(struct arena *arena, const struct manifest_file *file, struct install_command *install)
{
    struct text packages = {.arena = arena};
    VEC_EACH (declared, &file->manifest.declarations) {
        if (declared->kind != DECLARED_PACKAGE)
            continue;
        const char *range = declared->detail ? declared->detail : "";
        text_printf(&packages, "%s@%s\n", label(arena, file->format->ecosystem, declared->text), range);
        install->has_ranges |= !starts_with(range, "==") || strchr(range, '*');
    }
    if (packages.length)
        strings_add(arena, &install->digests, locks_digest(arena, text_string(&packages)));
}

static void add_lock_digests(const struct check_context *context, const struct manifest_file *file,
                             struct strings *digests)
{
    struct arena *arena = context->arena;
    for (const struct lock_format *format = lock_formats; format->name && !file->format->only_named;
         format++) {
        const char *path = path_join(arena, path_parent(arena, file->path), format->name);
        const char *text = format->ecosystem == file->format->ecosystem && !format->report
                               ? locks_file_text(context, path)
                               : NULL;
        if (text)
            strings_add(arena, digests, locks_digest(arena, text));
    }
}

/* Also adds the digests of the manifests and lock files to `whole`, unless that is NULL. */
static struct strings declared_lines(const struct check_context *context, enum ecosystem ecosystem,
                                     struct install_command *whole)
{
    struct check_context from_top = *context;
    from_top.cwd = context->view->workspace;
    struct manifest_files files = {.context = &from_top};
    manifest_files_add_all(&files, ecosystem);
    manifest_files_read(&files);
    struct strings lines = {0};
    VEC_EACH (file, &files)
        VEC_EACH (declared, &(*file)->manifest.declarations) {
            const char *line = line_of(context->arena, *file, declared);
            if (line)
                strings_add(context->arena, &lines, line);
        }
    for (size_t i = 0; whole && i < files.count; i++) {
        add_digest(context->arena, files.items[i], whole);
        add_lock_digests(context, files.items[i], &whole->digests);
    }
    strings_sort(&lines);
    return lines;
}

const char *manifests_baseline(const struct check_context *context, struct strings *digests)
{
    struct install_command whole = {0};
    const struct strings lines = declared_lines(context, ECOSYSTEM_COUNT, &whole);
    *digests = whole.digests;
    struct text text = {.arena = context->arena};
    text_add(&text, HEADING);
    VEC_EACH (line, &lines)
        if (line == lines.items || !equals(line[0], line[-1]))
            text_printf(&text, "%s\n", *line);
    return text_string(&text);
}

static bool has_baseline(const struct check_context *context)
{
    return access(manifests_baseline_path(context->arena, context->view), F_OK) == 0 || errno != ENOENT;
}

/* A baseline that is damaged, or of another version, recognises nothing. */
static struct strings known_lines(const struct check_context *context, enum ecosystem ecosystem)
{
    if (!has_baseline(context))
        return declared_lines(context, ecosystem, NULL);
    struct text text = {.arena = context->arena};
    struct error error;
    if (!file_read(manifests_baseline_path(context->arena, context->view), BASELINE_MAX_BYTES, &text,
                   &error) ||
        !starts_with(text_string(&text), HEADING))
        return (struct strings){0};
    return strings_split(context->arena, text.bytes + strlen(HEADING), "\n");
}

/* The first manifest's folder, or that of the nearest workspace around it. Each Go module locks by itself. */
static const char *project_of(struct arena *arena, const struct manifest_files *files)
{
    const struct manifest_file *first = files->items[0];
    if (first->is_member && first->format->ecosystem != ECOSYSTEM_GO)
        VEC_EACH (file, files)
            if (manifest_has_members(&(*file)->manifest) &&
                path_within(first->path, path_parent(arena, (*file)->path)))
                return path_parent(arena, (*file)->path);
    return path_parent(arena, first->path);
}

/* The names that stand as themselves in a list in which a tool's `add` would look for them. Sorted. */
static struct strings replaceable_names(const struct check_context *context, const struct manifest_file *file)
{
    static const struct {
        const char *manifest, *list;
    } lists[] = {{"package.json", "dependencies"},
                 {"package.json", "devDependencies"},
                 {"Cargo.toml", "dependencies"},
                 {"pyproject.toml", "project.dependencies"}};
    struct arena *arena = context->arena;
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!equals(file->path, path_join(arena, context->cwd, lists[i].manifest)))
            continue;
        JSON_EACH (entry, manifest_at(file->manifest.tree, lists[i].list)) {
            const char *text = entry->string ? entry->string : cJSON_GetStringValue(entry);
            const char *key = text ? arena_copy(arena, text, strcspn(text, " [(<>=!~;")) : "";
            const char *name = package_name(arena, file->format->ecosystem, key);
            if (name)
                strings_add(arena, &names, name);
        }
    }
    strings_sort(&names);
    return names;
}

/* For the packages from `first` on, which `file` declares. */
static void mark_replaceable(const struct check_context *context, const struct manifest_file *file,
                             struct package_refs *packages, size_t first)
{
    const struct strings names = replaceable_names(context, file);
    for (size_t i = first; i < packages->count; i++)
        packages->items[i].replaceable = strings_sorted_contain(&names, packages->items[i].package.name);
}

static void report(struct check_context *context, const struct manifest_file *file,
                   const struct declaration *declared, struct package_refs *packages)
{
    if (declared->kind == DECLARED_SOURCE &&
        install_source_is_usual(context, file->format->ecosystem, declared->text))
        return;
    struct arena *arena = context->arena;
    const char *below = path_below(file->path, context->view->workspace);
    const char *path = quote_word(arena, below ? below : file->path);
    const char *text = quote_visible(arena, arena_printf(arena, "%.200s", declared->text));
    if (declared->kind == DECLARED_PACKAGE)
        VEC_PUSH(arena, packages,
                 (struct package_ref){{file->format->ecosystem, declared->text, declared->detail},
                                      .declared = true,
                                      .for_build = declared->for_build});
    else if (declared->kind == DECLARED_SOURCE)
        check_ask(context, "package.source",
                  "%s now names %s, which cannot be reviewed: use a package from the usual registry", path,
                  text);
    else if (declared->kind == DECLARED_OBSCURE)
        check_ask(context, "package.manifest", "cannot tell which package `%s` in %s is: write out its name",
                  text, path);
    else
        check_ask(context, "package.manifest", "cannot tell which packages %s declares: %s", path, text);
}

static void read_for(struct manifest_files *files, struct install_command *install)
{
    struct arena *arena = files->context->arena;
    manifest_files_read(files);
    VEC_EACH (file, files) {
        strings_add(arena, &install->manifests, (*file)->path);
        add_digest(arena, *file, install);
    }
    if (files->count)
        install->last_project = project_of(arena, files);
}

static void report_new(struct check_context *context, struct manifest_files *files, enum ecosystem ecosystem,
                       struct package_refs *packages)
{
    if (!files->count)
        return;
    if (files->partial)
        check_ask(context, "package.manifest", "the project has more than %d manifests", MANIFEST_MAX_FILES);
    const struct strings known = known_lines(context, ecosystem), local = local_labels(context->arena, files);
    VEC_EACH (file, files) {
        const size_t first = packages->count;
        VEC_EACH (declared, &(*file)->manifest.declarations) {
            const char *line = line_of(context->arena, *file, declared);
            if (line && !strings_sorted_contain(&known, line) && !strings_sorted_contain(&local, line))
                report(context, *file, declared, packages);
        }
        if (packages->count > first)
            mark_replaceable(context, *file, packages, first);
    }
}

void manifests_new_packages(struct check_context *context, enum ecosystem ecosystem,
                            struct package_refs *packages)
{
    struct manifest_files files = {.context = context};
    manifest_files_add_around(&files, ecosystem, context->cwd);
    if (!files.count)
        manifest_files_add(&files, ecosystem, context->cwd);
    read_for(&files, &packages->install);
    if (!path_within(context->cwd, context->view->workspace) || has_baseline(context))
        report_new(context, &files, ecosystem, packages);
}

void manifests_new_packages_at(struct check_context *context, enum ecosystem ecosystem, const char *path,
                               struct package_refs *packages)
{
    struct manifest_files files = {.context = context};
    manifest_files_add(&files, ecosystem, path);
    /* It may be one member of a workspace, whose other members it can name. */
    if (files.count && !files.items[0]->format->only_named)
        manifest_files_add_around(&files, ecosystem, path_parent(context->arena, files.items[0]->path));
    read_for(&files, &packages->install);
    report_new(context, &files, ecosystem, packages);
}

bool manifests_knew(const struct check_context *context, const struct package *package)
{
    const struct strings known = known_lines(context, package->ecosystem);
    return strings_sorted_contain(&known, package_label(context->arena, package));
}
