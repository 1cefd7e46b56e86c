#include "validators/packages/manifest_files.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/path.h"
#include "secrets/file.h"
#include "validators/list_files.h"
#include "view/patterns.h"
#include "view/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static void give_up(struct manifest_file *file, const char *cause)
{
    file->manifest.text = NULL;
    manifest_declare(&file->manifest, DECLARED_UNREADABLE, arena_string(file->manifest.arena, cause));
}

static const char *identity_of(struct arena *arena, const struct text *contents)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < contents->length; at += strlen(contents->bytes + at) + 1)
        hash = hash * 31 + stable_hash(contents->bytes + at);
    return arena_printf(arena, "%016" PRIx64 " %zu", hash, contents->length);
}

/* NULL if it worked. Nothing but a regular file is opened, and opening never waits. */
static const char *read_contents(struct manifest_files *files, struct manifest_file *file,
                                 struct text *contents)
{
    struct stat status;
    if (!file->host)
        return "it is a secret, or lies outside the sandbox";
    if (lstat(file->host, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    file->identity = arena_printf(contents->arena, "%jd %jd.%ld", (intmax_t)status.st_size,
                                  (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    if (status.st_size > MANIFEST_MAX_BYTES)
        return "it is larger than 2 MiB";
    if ((files->bytes += (size_t)status.st_size) > MANIFEST_MAX_TOTAL_BYTES)
        return "the project's manifests are larger than 32 MiB together";
    FD_SCOPED fd = open(file->host, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && fd_read_all(fd, MANIFEST_MAX_BYTES, contents))
        return NULL;
    memory_check_errno();
    return strerror(errno);
}

static void load_text(struct manifest_files *files, struct manifest_file *file)
{
    struct arena *arena = files->context->arena;
    struct text contents = {.arena = arena};
    file->manifest = (struct manifest){.arena = arena, .ecosystem = file->format->ecosystem};
    file->identity = file->path;
    const char *cause = read_contents(files, file, &contents);
    if (!cause) {
        file->manifest.text = manifest_text(arena, text_string(&contents), contents.length);
        file->identity = identity_of(arena, &contents);
    }
    if (!file->manifest.text)
        give_up(file, cause ? cause : "it is not text");
}

/* `json` is the file itself, or what it was decoded to: {"tree": ...} or {"error": ...}. */
static void parse(struct manifest_file *file, const char *json)
{
    struct error error;
    const cJSON *tree = json_parse_object(file->manifest.arena, json, strlen(json), &error);
    const bool decoded = file->format->syntax == SYNTAX_DECODED;
    file->manifest.tree = decoded ? manifest_at(tree, "tree") : tree;
    if (!cJSON_IsObject(file->manifest.tree))
        give_up(file, tree ? json_string(tree, "error", "it could not be decoded") : error.text);
}

static bool needs_decoding(const struct manifest_file *file)
{
    return file->manifest.text && file->format->syntax == SYNTAX_DECODED;
}

/* Reads the files from `read_count` on, and follows nothing. */
static void load_files(struct manifest_files *files)
{
    const struct check_context *context = files->context;
    struct strings documents = {0}, answers = {0};
    for (size_t i = files->read_count; i < files->count; i++) {
        load_text(files, files->items[i]);
        if (needs_decoding(files->items[i]))
            strings_add(context->arena, &documents, files->items[i]->manifest.text);
    }
    if (documents.count && context->facts->decode)
        answers = context->facts->decode(context->arena, context->view->state, &documents);
    for (size_t next = 0; files->read_count < files->count; files->read_count++) {
        struct manifest_file *file = files->items[files->read_count];
        if (needs_decoding(file))
            parse(file, next < answers.count ? answers.items[next++] : "{}");
        else if (file->manifest.text && file->format->syntax == SYNTAX_JSON)
            parse(file, file->manifest.text);
        if (file->manifest.text)
            file->format->read(&file->manifest);
    }
}

/* False if nothing is there. */
static bool find(const struct check_context *context, const char *path, struct resolved *found)
{
    return check_resolve(context, path, LAST_LINK_FOLLOW, found) && found->mode;
}

bool manifest_may_read(const struct check_context *context, const struct resolved *found)
{
    return found->region->place != PLACE_OUTSIDE && found->region->place != PLACE_KERNEL &&
           (!patterns_match(&context->config->paths.secret, found->path) ||
            file_is_often_public(found->path));
}

static void add_file(struct manifest_files *files, const struct manifest_format *format, const char *path,
                     bool is_member)
{
    const struct check_context *context = files->context;
    struct resolved found, entry;
    if (!find(context, path, &found) || !check_resolve(context, path, LAST_LINK_KEEP, &entry))
        return;
    VEC_EACH (known, files)
        if (equals((*known)->path, entry.path)) {
            (*known)->is_member |= is_member;
            return;
        }
    if (files->count == MANIFEST_MAX_FILES) {
        files->partial = true;
        return;
    }
    struct manifest_file *file = ARENA_NEW(context->arena, struct manifest_file);
    *file = (struct manifest_file){.path = entry.path,
                                   .host = manifest_may_read(context, &found) ? found.host : NULL,
                                   .format = format,
                                   .is_member = is_member};
    VEC_PUSH(context->arena, files, file);
}

static void add_folder(struct manifest_files *files, enum ecosystem ecosystem, const struct resolved *folder,
                       bool is_member)
{
    struct arena *arena = files->context->arena;
    struct stat status;
    for (const struct manifest_format *format = manifest_formats; format->name; format++)
        if (format->ecosystem == ecosystem && !format->only_named &&
            lstat(path_join(arena, folder->host, format->name), &status) == 0)
            add_file(files, format, path_join(arena, folder->path, format->name), is_member);
}

/* A file with an unusual name is taken for its ecosystem's usual kind. */
static const struct manifest_format *format_for(enum ecosystem ecosystem, const char *path)
{
    static const char *const usual[] = {
        [ECOSYSTEM_NPM] = "package.json", [ECOSYSTEM_PYPI] = "requirements.txt",
        [ECOSYSTEM_CARGO] = "Cargo.toml", [ECOSYSTEM_GO] = "go.mod",
        [ECOSYSTEM_RUBYGEMS] = "Gemfile", [ECOSYSTEM_MAVEN] = "pom.xml",
    };
    const struct manifest_format *format = manifest_format_of(path);
    return format && format->ecosystem == ecosystem ? format : manifest_format_of(usual[ecosystem]);
}

static void add_path(struct manifest_files *files, enum ecosystem ecosystem, const char *path, bool is_member)
{
    struct resolved found;
    if (files->partial || !find(files->context, path, &found))
        return;
    const struct manifest_format *format = format_for(ecosystem, path);
    if (S_ISDIR(found.mode))
        add_folder(files, ecosystem, &found, is_member);
    else if (!is_member || format == manifest_format_of(path))
        add_file(files, format, path, is_member);
}

void manifest_files_add(struct manifest_files *files, enum ecosystem ecosystem, const char *path)
{
    add_path(files, ecosystem, path, false);
    /* It makes a folder a package only for a tool that is sent there. Others look further up. */
    if (ecosystem == ECOSYSTEM_PYPI)
        add_path(files, ecosystem, path_join(files->context->arena, path, "setup.py"), false);
}

/* For `**`, and for so many wildcards that symlinks could make a glob endless. */
static void add_deep_matches(struct manifest_files *files, enum ecosystem ecosystem,
                             const struct resolved *top, const char *pattern)
{
    struct arena *arena = files->context->arena;
    const struct tree tree = list_files(files->context, top->host);
    const char *shallow = arena_printf(arena, "%s/*", starts_with(pattern, "**/") ? pattern + 3 : pattern);
    const char *deeper = arena_printf(arena, "%s/*", pattern);
    VEC_EACH (path, &tree.files) {
        const struct manifest_format *format = manifest_format_of(*path);
        if (format && format->ecosystem == ecosystem && !format->only_named &&
            (fnmatch(shallow, *path, 0) == 0 || fnmatch(deeper, *path, 0) == 0))
            add_file(files, format, path_join(arena, top->path, *path), true);
    }
}

/* `pattern` has one pair at most. */
static struct strings spell_out_braces(struct arena *arena, const char *pattern)
{
    struct strings choices = {0};
    const char *open = strchr(pattern, '{'), *close = open ? strchr(open, '}') : NULL;
    if (!close)
        strings_add(arena, &choices, pattern);
    for (const char *at = open; close && at < close;) {
        const char *choice = at + 1;
        at = choice + strcspn(choice, ",}");
        strings_add(arena, &choices,
                    arena_printf(arena, "%.*s%.*s%s", (int)(open - pattern), pattern, (int)(at - choice),
                                 choice, close + 1));
    }
    return choices;
}

static void add_matches(struct manifest_files *files, enum ecosystem ecosystem, const char *folder,
                        const char *pattern, bool is_member)
{
    struct arena *arena = files->context->arena;
    const char *wild = strpbrk(pattern, "*?[{");
    if (!wild) {
        add_path(files, ecosystem, path_join(arena, folder, pattern), is_member);
        return;
    }
    while (wild > pattern && wild[-1] != '/')
        wild--;
    struct resolved top;
    if (!find(files->context,
              path_join(arena, folder, arena_printf(arena, "%.*s.", (int)(wild - pattern), pattern)), &top) ||
        !manifest_may_read(files->context, &top))
        return;
    if (strstr(wild, "**") || strings_split(arena, wild, "/").count > 2 ||
        strchr(wild, '{') != strrchr(wild, '{')) {
        add_deep_matches(files, ecosystem, &top, wild);
        return;
    }
    const struct strings choices = spell_out_braces(arena, wild);
    VEC_EACH (choice, &choices) {
        const struct strings matches = folder_matches(arena, top.host, *choice);
        VEC_EACH (match, &matches)
            add_path(files, ecosystem, arena_printf(arena, "%s%s", top.path, *match + strlen(top.host)),
                     is_member);
    }
}

static void follow(struct manifest_files *files, const struct manifest_file *file)
{
    const enum ecosystem ecosystem = file->format->ecosystem;
    const char *folder = path_parent(files->context->arena, file->path);
    VEC_EACH (declared, &file->manifest.declarations)
        if (declared->kind == DECLARED_PROJECT)
            manifest_files_add(files, ecosystem, declared->text);
        else if (declared->kind == DECLARED_INCLUDE || declared->kind == DECLARED_MEMBERS)
            add_matches(files, ecosystem, folder, declared->text, declared->kind == DECLARED_MEMBERS);
}

void manifest_files_read(struct manifest_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (i == files->read_count)
            load_files(files);
        follow(files, files->items[i]);
    }
}

static bool has_members(const struct manifest_files *files, size_t first)
{
    for (size_t i = first; i < files->count; i++)
        if (manifest_has_members(&files->items[i]->manifest))
            return true;
    return false;
}

void manifest_files_add_around(struct manifest_files *files, enum ecosystem ecosystem, const char *folder)
{
    const struct view *view = files->context->view;
    for (const char *top = view_region(view, folder)->path;;
         folder = path_parent(files->context->arena, folder)) {
        const size_t nearer = files->count;
        add_path(files, ecosystem, folder, false);
        load_files(files);
        if (nearer && !has_members(files, nearer))
            files->count = files->read_count = nearer;
        if (equals(folder, "/") ||
            equals(folder, path_within(folder, view->workspace) ? view->workspace : top))
            return;
    }
}

/* The index names what a search that was cut short did not reach. */
static struct strings tracked_manifests(const struct check_context *context)
{
    struct strings arguments = strings_split(context->arena, "ls-files -z --", " ");
    for (const struct manifest_format *format = manifest_formats; format->name; format++)
        strings_add(context->arena, &arguments, arena_printf(context->arena, ":(glob)**/%s", format->name));
    return check_tracked(context, &arguments);
}

void manifest_files_add_all(struct manifest_files *files, enum ecosystem ecosystem)
{
    const struct check_context *context = files->context;
    struct tree tree = list_files(context, context->view->workspace);
    if (tree.partial) {
        /* Those at the top matter most, however many files lie beside them. */
        for (const struct manifest_format *format = manifest_formats; format->name; format++)
            strings_add(context->arena, &tree.files, format->only_named ? "requirements.txt" : format->name);
        const struct strings tracked = tracked_manifests(context);
        strings_extend(context->arena, &tree.files, &tracked);
    }
    VEC_EACH (path, &tree.files) {
        const struct manifest_format *format = manifest_format_of(*path);
        if (format && !files->partial && (ecosystem == ECOSYSTEM_COUNT || format->ecosystem == ecosystem))
            add_file(files, format, path_join(context->arena, context->view->workspace, *path), false);
    }
}
