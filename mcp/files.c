#include "mcp/files.h"

#include "base/base64.h"
#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "run/output/mask.h"
#include "run/output/messages.h"
#include "store/state.h"
#include "undo/journal/blob.h"
#include "view/resolve.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

enum {
    READ_MAX_LINES = 2000,
    TIMEOUT_SECONDS = 30, /* For a named pipe, which would wait for ever. */
    STDERR_BYTES = 2048,
};

struct file_call {
    struct arena *arena;
    const struct session *session;
    const char *tool, *path;
    bool unmasked;    /* For the next request. */
    const char *word; /* The path as a command spells it. */
    struct tool_result result;
};

/* The first `size` bytes of a stream. */
struct prefix {
    char *bytes;
    size_t size, length;
};

static bool prefix_write(void *context, const char *bytes, size_t length)
{
    struct prefix *prefix = context;
    const size_t taken = MIN(length, prefix->size - prefix->length);
    memcpy(prefix->bytes + prefix->length, bytes, taken);
    prefix->length += taken;
    return true;
}

/* The bytes are always NUL-terminated. */
static struct prefix *prefix_open(struct arena *arena, size_t size)
{
    struct prefix *prefix = ARENA_NEW(arena, struct prefix);
    *prefix = (struct prefix){.bytes = arena_alloc(arena, size + 1, 1), .size = size};
    return prefix;
}

/* Always false. */
__attribute__((format(printf, 2, 3))) static bool refuse(struct file_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(call->arena, format, arguments);
    va_end(arguments);
    call->result.text = arena_printf(call->arena, "safesh: %s", quote_visible(call->arena, message));
    return false;
}

static bool begin(struct file_call *call, struct arena *arena, const struct session *session,
                  const char *tool, const char *path)
{
    *call = (struct file_call){
        .arena = arena, .session = session, .tool = tool, .path = path, .result.failed = true};
    if (!*path || ends_with(path, "/"))
        return refuse(call, "`path` must name a file");
    if (starts_with(path, "~/")) {
        call->path = path_expand_home(arena, session->view.home, path);
        call->word = arena_printf(arena, "~/%s", quote_word(arena, path + 2));
    } else {
        call->word = quote_word(arena, *path == '-' ? path_join(arena, ".", path) : path);
    }
    return true;
}

static void add_messages(struct arena *arena, const struct run *run, struct text *text)
{
    const struct strings lines = message_of_run_and_log(arena, run);
    VEC_EACH (line, &lines)
        text_add(text, message_line(arena, *line));
}

/* True if the command ran and succeeded. `output` may be NULL. */
static bool submit(struct file_call *call, const char *command, const char *input, struct prefix *output)
{
    struct arena *arena = call->arena;
    struct prefix *stderr_text = prefix_open(arena, STDERR_BYTES);
    struct request *request = ARENA_NEW(arena, struct request);
    *request = (struct request){.command = command,
                                .command_length = strlen(command),
                                .input = input,
                                .input_length = input ? strlen(input) : 0,
                                .timeout = TIMEOUT_SECONDS};
    struct run *run = ARENA_NEW(arena, struct run);
    *run = (struct run){.session = call->session,
                        .request = request,
                        .input_fd = -1,
                        .label = arena_printf(arena, "%s %s", input ? call->tool : "read", call->word),
                        .unmasked = call->unmasked,
                        .out = {prefix_write, output ? output : stderr_text},
                        .err = {prefix_write, stderr_text}};
    struct error error;
    call->result.run = NULL;
    /* A refusal's steps would offer this command without its input, and so empty the file. Without them, the
     * gate's own reason says how to write the path. */
    if (!run_request(arena, run, &error) ||
        (run->verdict.next.count && !gate_judge(arena, &call->session->gate, request, &run->verdict, &error)))
        return refuse(call, "%s", error.text);
    struct text text = {.arena = arena};
    text_add(&text, quote_utf8(arena, stderr_text->bytes, stderr_text->length));
    add_messages(arena, run, &text);
    if (run_status(run) != 0 && !text.length)
        text_printf(&text, "safesh: failed with status %d\n", run_status(run));
    call->result.run = run;
    call->result.text = text_string(&text);
    return run_status(run) == 0;
}

/* Puts `text` before safesh's messages about the last request. */
static void succeed(struct file_call *call, const char *text)
{
    const char *messages = call->result.text;
    call->result.failed = false;
    call->result.text =
        arena_printf(call->arena, "%s%s%s", text, *messages && !ends_with(text, "\n") ? "\n" : "", messages);
}

static bool require_text(struct file_call *call, const struct prefix *contents)
{
    return strlen(contents->bytes) == contents->length ||
           refuse(call, "%s is a binary file (or UTF-16); look at it with `file`, `od` or `iconv`",
                  call->word);
}

/* The length of as many whole lines as fit in one read, which it counts. */
static size_t fitting_length(const struct prefix *lines, uint64_t *count)
{
    size_t length = 0;
    for (*count = 0; *count < READ_MAX_LINES && length < lines->length; ++*count) {
        const char *end = strchrnul(lines->bytes + length, '\n');
        const size_t next = (size_t)(end - lines->bytes) + (*end == '\n');
        if (next > FILES_READ_BYTES)
            break;
        length = next;
    }
    return length;
}

static const char *show_lines(struct arena *arena, const struct prefix *lines, uint64_t first)
{
    if (!lines->length)
        return first == 1 ? "[safesh: the file is empty]"
                          : arena_printf(arena, "[safesh: the file ends before line %" PRIu64 "]", first);
    uint64_t count;
    const size_t length = fitting_length(lines, &count);
    if (!length)
        return arena_printf(arena, "%s\n[safesh: line %" PRIu64 " is cut at %d KiB; `cut -b` shows any part]",
                            quote_utf8(arena, lines->bytes, FILES_READ_BYTES), first,
                            FILES_READ_BYTES / 1024);
    const char *shown = quote_utf8(arena, lines->bytes, length);
    if (length == lines->length)
        return shown;
    return arena_printf(arena, "%s[safesh: there is more; read on from line %" PRIu64 "]", shown,
                        first + count);
}

/* By its first bytes, since a screenshot's name may say anything. */
static const char *image_type(const struct prefix *start)
{
    static const struct {
        const char *type, *signature;
        size_t at;
    } formats[] = {{"image/png", "\x89PNG\r\n\x1a\n", 0},
                   {"image/jpeg", "\xff\xd8\xff", 0},
                   {"image/gif", "GIF87a", 0},
                   {"image/gif", "GIF89a", 0},
                   {"image/webp", "WEBPVP8", 8}};
    for (size_t i = 0; i < COUNT_OF(formats) && strlen(start->bytes) < start->length; i++)
        if (start->length > formats[i].at && starts_with(start->bytes + formats[i].at, formats[i].signature))
            return formats[i].type;
    return NULL;
}

static void read_image(struct file_call *call, const char *type)
{
    struct prefix *whole = prefix_open(call->arena, FILES_IMAGE_BYTES + 1);
    if (!submit(call, arena_printf(call->arena, "head -c %zu %s", whole->size, call->word), NULL, whole))
        return;
    if (whole->length > FILES_IMAGE_BYTES) {
        refuse(call,
               "%s is an image of over %d MiB; make a smaller copy, as with `convert %s -resize 1600x1600 "
               "/tmp/small.jpg`",
               call->word, FILES_IMAGE_BYTES >> 20, call->word);
        return;
    }
    call->result.image = base64_encode(call->arena, whole->bytes, whole->length);
    call->result.image_type = type;
    succeed(call, arena_printf(call->arena, "[safesh: %s, %zu bytes]", type, whole->length));
}

static void read_lines(struct file_call *call, uint64_t first, uint64_t last)
{
    /* A line and a byte more than are shown tell whether the file goes on. */
    const uint64_t end = MIN(last, first + READ_MAX_LINES);
    struct prefix *lines = prefix_open(call->arena, FILES_READ_BYTES + 1);
    const char *command = arena_printf(call->arena, "sed -n '%" PRIu64 ",%" PRIu64 "p;%" PRIu64 "q' %s",
                                       first, end, end, call->word);
    if (!submit(call, command, NULL, lines))
        return;
    const char *type = first == 1 ? image_type(lines) : NULL;
    if (type)
        read_image(call, type);
    else if (require_text(call, lines))
        succeed(call, show_lines(call->arena, lines, first));
}

struct tool_result files_read(struct arena *arena, const struct session *session, const char *path,
                              uint64_t first, uint64_t last)
{
    struct file_call call;
    if (!begin(&call, arena, session, "read", path))
        return call.result;
    if (last && last < first)
        refuse(&call, "the range ends at line %" PRIu64 ", before it starts", last);
    else
        read_lines(&call, MIN(MAX(first, 1), INT64_MAX / 2), last ? last : UINT64_MAX);
    return call.result;
}

static bool lacks_folder(const struct file_call *call)
{
    const struct session *session = call->session;
    struct resolved file, folder;
    return resolve_path(call->arena, &session->view, session->gate.cwd, call->path, LAST_LINK_KEEP, &file) ==
               RESOLVE_OK &&
           resolve_path(call->arena, &session->view, "/", path_parent(call->arena, file.path),
                        LAST_LINK_FOLLOW, &folder) == RESOLVE_OK &&
           !folder.mode;
}

static unsigned new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* A redirection keeps a file's mode and links. install makes the folders too, within the one journal entry.
 */
static bool store(struct file_call *call, const char *content)
{
    if (strlen(content) > FILES_MAX_BYTES)
        return refuse(call, "%s would be over %d MiB; have a program write it", call->word,
                      FILES_MAX_BYTES >> 20);
    return submit(call,
                  lacks_folder(call) ? arena_printf(call->arena, "install -DT -m %o /dev/stdin %s",
                                                    new_file_mode(), call->word)
                                     : arena_printf(call->arena, "cat > %s", call->word),
                  content, NULL);
}

/* Clients send several edits of one file at once, so writes and edits in a workspace are serialised. */
static int lock_files(struct file_call *call)
{
    struct error error;
    const int lock =
        state_open_locked(path_join(call->arena, call->session->view.state, "files.lock"), 0, &error);
    if (lock < 0)
        refuse(call, "%s", error.text);
    return lock;
}

static bool load(struct file_call *call, const char **content)
{
    struct prefix *whole = prefix_open(call->arena, FILES_MAX_BYTES + 1);
    *content = whole->bytes;
    call->unmasked = true;
    const bool loaded =
        submit(call, arena_printf(call->arena, "head -c %zu %s", whole->size, call->word), NULL, whole);
    call->unmasked = false;
    if (!loaded || !require_text(call, whole))
        return false;
    return whole->length <= FILES_MAX_BYTES ||
           refuse(call, "%s is over %d MiB; change it with `sed -i`", call->word, FILES_MAX_BYTES >> 20);
}

/* Turns each mask in `content` back into its value, if the file's `present` text has that value. */
static bool restore_secrets(struct file_call *call, const char *present, const char **content)
{
    struct error error;
    return mask_restore(call->arena, call->result.run->secrets, present, content, &error) ||
           refuse(call, "%s is unchanged: %s", call->word, error.text);
}

static bool prepare_content(struct file_call *call, const char **content)
{
    const char *present = "";
    /* A file that cannot be loaded has no value to restore. */
    return !mask_find(*content) || ((load(call, &present) || (call->result.run && call->result.run->ran)) &&
                                    restore_secrets(call, present, content));
}

struct tool_result files_write(struct arena *arena, const struct session *session, const char *path,
                               const char *content)
{
    struct file_call call;
    FD_SCOPED lock = begin(&call, arena, session, "write", path) ? lock_files(&call) : -1;
    if (lock >= 0 && prepare_content(&call, &content) && store(&call, content))
        succeed(&call, arena_printf(arena, "wrote %zu bytes to %s (id %s)", strlen(content), call.word,
                                    call.result.run->id));
    return call.result;
}

static bool was_saved_as(struct arena *arena, const struct saved_version *version, const char *content)
{
    if (version->state.size != strlen(content))
        return false;
    struct text saved = {.arena = arena};
    return version->contents != CONTENTS_SAVED || !version_read(version, &saved) ||
           equals(text_string(&saved), content);
}

/* A command or the user may write between the two requests. The journal has what was really replaced. */
static bool require_undisturbed(struct file_call *call, const char *content)
{
    const struct journal journal = journal_of(call->arena, &call->session->config, &call->session->view);
    const char *id = call->result.run->id;
    struct entry entry;
    struct error unrecorded;
    if (!entry_read(call->arena, &journal, id, &entry, &unrecorded))
        return true;
    VEC_EACH (change, &entry.changes)
        if (S_ISREG(change->after.mode) && !was_saved_as(call->arena, change->before.items, content))
            return refuse(call,
                          "%s changed during this edit, which overwrote that change: `safesh undo %s` brings "
                          "it back; then edit again",
                          call->word, id);
    return true;
}

static const char *with_crlf(struct arena *arena, const char *string)
{
    struct text text = {.arena = arena};
    for (const char *at = string; *at; at++) {
        if (*at == '\n' && (at == string || at[-1] != '\r'))
            text_add_char(&text, '\r');
        text_add_char(&text, *at);
    }
    return text_string(&text);
}

static bool only_has_crlf(struct arena *arena, const char *content)
{
    return strstr(content, "\r\n") && equals(with_crlf(arena, content), content);
}

static size_t line_of(const char *content, const char *place)
{
    size_t line = 1;
    for (; content < place; content++)
        line += *content == '\n';
    return line;
}

struct substitution {
    const char *text;
    size_t line; /* Where `old` began. */
};

/* Where `content` has CRLF, an LF in `old` and `new` stands for that. */
static bool substitute(struct arena *arena, const char *content, const char *old, const char *new,
                       struct substitution *made, struct error *error)
{
    if (!*old)
        return fail(error, "`old` is empty; use `write` to give a whole file");
    if (equals(old, new))
        return fail(error, "`old` and `new` are the same");
    if (only_has_crlf(arena, content) || !strstr(content, old)) {
        old = with_crlf(arena, old);
        new = with_crlf(arena, new);
    }
    const char *found = strstr(content, old);
    if (!found)
        return fail(error, "`old` is not in it; read the file and copy the text exactly, spaces included");
    made->line = line_of(content, found);
    const char *again = strstr(found + 1, old);
    if (again)
        return fail(
            error,
            "`old` is in it more than once, first at lines %zu and %zu; include more of the text around it",
            made->line, line_of(content, again));
    made->text = arena_printf(arena, "%.*s%s%s", (int)(found - content), content, new, found + strlen(old));
    return true;
}

static void edit(struct file_call *call, const char *old, const char *new)
{
    const char *content;
    struct substitution made;
    struct error error;
    if (!load(call, &content))
        return;
    secrets_refresh(call->result.run->secrets);
    const char *shown = secrets_mask(call->result.run->secrets, call->arena, content);
    if (!substitute(call->arena, shown, old, new, &made, &error))
        refuse(call, "%s is unchanged: %s", call->word, error.text);
    else if (restore_secrets(call, content, &made.text) && store(call, made.text) &&
             require_undisturbed(call, content))
        succeed(call, arena_printf(call->arena, "edited %s at line %zu (id %s)", call->word, made.line,
                                   call->result.run->id));
}

struct tool_result files_edit(struct arena *arena, const struct session *session, const char *path,
                              const char *old, const char *new)
{
    struct file_call call;
    FD_SCOPED lock = begin(&call, arena, session, "edit", path) ? lock_files(&call) : -1;
    if (lock >= 0)
        edit(&call, old, new);
    return call.result;
}
