/* Turns files into declarations. */
#include "base/file.h"
#include "validators/packages/manifest_files.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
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

void manifest_files_load(struct manifest_files *files)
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
