#include "validators/packages/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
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

static struct strings survey(const struct inquiry *inquiry, enum ecosystem ecosystem)
{
    struct inquiry from_top = *inquiry;
    from_top.cwd = inquiry->view->workspace;
    struct manifest_files files = {.inquiry = &from_top};
    manifest_files_add_all(&files, ecosystem);
    manifest_files_read(&files);
    struct strings lines = {0};
    VEC_EACH (file, &files)
        VEC_EACH (declared, &(*file)->manifest.declarations) {
            const char *line = line_of(inquiry->arena, *file, declared);
            if (line)
                strings_add(inquiry->arena, &lines, line);
        }
    strings_sort(&lines);
    return lines;
}

const char *manifests_baseline(const struct inquiry *inquiry)
{
    const struct strings lines = survey(inquiry, ECOSYSTEM_COUNT);
    struct text text = {.arena = inquiry->arena};
    text_add(&text, HEADING);
    VEC_EACH (line, &lines)
        if (line == lines.items || !equals(line[0], line[-1]))
            text_printf(&text, "%s\n", *line);
    return text_string(&text);
}

static bool has_baseline(const struct inquiry *inquiry)
{
    return access(manifests_baseline_path(inquiry->arena, inquiry->view), F_OK) == 0 || errno != ENOENT;
}

/* A baseline that is damaged, or of another version, recognises nothing. */
static struct strings known_lines(const struct inquiry *inquiry, enum ecosystem ecosystem)
{
    if (!has_baseline(inquiry))
        return survey(inquiry, ecosystem);
    struct text text = {.arena = inquiry->arena};
    struct error error;
    if (!file_read(manifests_baseline_path(inquiry->arena, inquiry->view), BASELINE_MAX_BYTES, &text,
                   &error) ||
        !starts_with(text_string(&text), HEADING))
        return (struct strings){0};
    return strings_split(inquiry->arena, text.bytes + strlen(HEADING), "\n");
}

/* The first manifest's folder, or that of the workspace around it. */
static const char *project_of(struct arena *arena, const struct manifest_files *files)
{
    const char *first = files->items[0]->path;
    VEC_EACH (file, files)
        if (!(*file)->is_member && path_within(first, path_parent(arena, (*file)->path)))
            return path_parent(arena, (*file)->path);
    return path_parent(arena, first);
}

/* The names that stand as themselves in a list in which a tool's `add` would look for them. Sorted. */
static struct strings replaceable_names(const struct inquiry *inquiry, const struct manifest_file *file)
{
    static const struct {
        const char *manifest, *list;
    } lists[] = {{"package.json", "dependencies"},
                 {"package.json", "devDependencies"},
                 {"Cargo.toml", "dependencies"},
                 {"pyproject.toml", "project.dependencies"}};
    struct arena *arena = inquiry->arena;
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!equals(file->path, path_join(arena, inquiry->cwd, lists[i].manifest)))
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
static void locate(const struct inquiry *inquiry, const struct manifest_file *file, const char *project,
                   struct wanted_packages *packages, size_t first)
{
    const struct strings names = replaceable_names(inquiry, file);
    for (size_t i = first; i < packages->count; i++) {
        packages->items[i].project = project;
        packages->items[i].replaceable = strings_sorted_contain(&names, packages->items[i].package.name);
    }
}

static void report(struct inquiry *inquiry, const struct manifest_file *file,
                   const struct declaration *declared, struct wanted_packages *packages)
{
    if (declared->kind == DECLARED_SOURCE &&
        install_source_is_usual(inquiry, file->format->ecosystem, declared->text))
        return;
    struct arena *arena = inquiry->arena;
    const char *below = path_below(file->path, inquiry->view->workspace);
    const char *path = quote_word(arena, below ? below : file->path);
    const char *text = quote_visible(arena, arena_printf(arena, "%.200s", declared->text));
    if (declared->kind == DECLARED_PACKAGE)
        VEC_PUSH(
            arena, packages,
            (struct wanted){{file->format->ecosystem, declared->text, declared->detail}, .declared = true});
    else if (declared->kind == DECLARED_SOURCE)
        inquiry_ask(inquiry, "package.source",
                    "%s now names %s, which cannot be reviewed: use a package from the usual registry", path,
                    text);
    else if (declared->kind == DECLARED_OBSCURE)
        inquiry_ask(inquiry, "package.manifest",
                    "cannot tell which package `%s` in %s is: write out its name", text, path);
    else
        inquiry_ask(inquiry, "package.manifest", "cannot tell which packages %s declares: %s", path, text);
}

static void report_new(struct inquiry *inquiry, struct manifest_files *files, enum ecosystem ecosystem,
                       struct wanted_packages *packages)
{
    manifest_files_read(files);
    if (!files->count)
        return;
    if (files->partial)
        inquiry_ask(inquiry, "package.manifest", "the project has more than %d manifests",
                    MANIFEST_MAX_FILES);
    const struct strings known = known_lines(inquiry, ecosystem), local = local_labels(inquiry->arena, files);
    const char *project = project_of(inquiry->arena, files);
    VEC_EACH (file, files) {
        const size_t first = packages->count;
        VEC_EACH (declared, &(*file)->manifest.declarations) {
            const char *line = line_of(inquiry->arena, *file, declared);
            if (line && !strings_sorted_contain(&known, line) && !strings_sorted_contain(&local, line))
                report(inquiry, *file, declared, packages);
        }
        if (packages->count > first)
            locate(inquiry, *file, project, packages, first);
    }
}

void manifests_new_packages(struct inquiry *inquiry, enum ecosystem ecosystem,
                            struct wanted_packages *packages)
{
    if (path_within(inquiry->cwd, inquiry->view->workspace) && !has_baseline(inquiry))
        return;
    struct manifest_files files = {.inquiry = inquiry};
    manifest_files_add_around(&files, ecosystem, inquiry->cwd);
    report_new(inquiry, &files, ecosystem, packages);
}

void manifests_new_packages_at(struct inquiry *inquiry, enum ecosystem ecosystem, const char *path,
                               struct wanted_packages *packages)
{
    struct manifest_files files = {.inquiry = inquiry};
    manifest_files_add(&files, ecosystem, path);
    /* It may be one member of a workspace, whose other members it can name. */
    if (files.count && !files.items[0]->format->only_named)
        manifest_files_add_around(&files, ecosystem, path_parent(inquiry->arena, files.items[0]->path));
    report_new(inquiry, &files, ecosystem, packages);
}

bool manifests_knew(const struct inquiry *inquiry, const struct package *package)
{
    const struct strings known = known_lines(inquiry, package->ecosystem);
    return strings_sorted_contain(&known, package_label(inquiry->arena, package));
}
