#include "config/yaml.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

/* An alias counts as all that it stands for, so these also bound every walk over the tree. */
enum { DEPTH_MAX = 32, NODES_MAX = 20000 };
enum { SHOWN_WORD_MAX = 80 };

struct anchor {
    const char *name;
    struct node node;
};

struct yaml_reader {
    struct arena *arena;
    struct error *error;
    const char *file, *bytes;
    size_t first_line, length, nodes;
    yaml_parser_t parser;
    yaml_event_t event;
    VEC(struct anchor) anchors;
};

static const char QUOTE_ADVICE[] = "put a value that starts with * or ! in quotes";

static size_t line_at_offset(const struct yaml_reader *reader, size_t offset)
{
    size_t line = 0;
    for (size_t i = 0; i < offset && i < reader->length; i++)
        line += reader->bytes[i] == '\n';
    return line;
}

/* Text from a web page or a word processor would otherwise become a name or pattern that matches nothing. */
static const char *paste_mistake(const char *unquoted)
{
    static const char SPACE[] = "this has a no-break space; type an ordinary one",
                      UNSEEN[] = "this has an invisible character; type it again",
                      QUOTES[] = "this has curly quotes; type straight ones",
                      DASH[] = "this has a long dash or a bullet; type a plain -";
    static const struct {
        const char *character, *advice;
        bool anywhere; /* The others can stand in a sentence, so they count only at the start. */
    } mistakes[] = {
        {"\u00A0", SPACE, true},   {"\u202F", SPACE, true},   {"\u200B", UNSEEN, true},
        {"\u2060", UNSEEN, true},  {"\uFEFF", UNSEEN, true},  {"\u2018", QUOTES, false},
        {"\u2019", QUOTES, false}, {"\u201A", QUOTES, false}, {"\u201C", QUOTES, false},
        {"\u201D", QUOTES, false}, {"\u201E", QUOTES, false}, {"\u00AB", QUOTES, false},
        {"\u2011", DASH, false},   {"\u2013", DASH, false},   {"\u2014", DASH, false},
        {"\u2212", DASH, false},   {"\u2022", DASH, false},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (mistakes[i].anywhere ? strstr(unquoted, mistakes[i].character) != NULL
                                 : starts_with(unquoted, mistakes[i].character))
            return mistakes[i].advice;
    return NULL;
}

/* What `line` holds after its indentation, and after any byte order mark. */
static const char *line_text(const struct yaml_reader *reader, size_t line)
{
    size_t at = 0;
    for (; at < reader->length && line > 0; at++)
        line -= reader->bytes[at] == '\n';
    const char *start = reader->bytes + at, *end = memchr(start, '\n', reader->length - at);
    const char *text = arena_copy(reader->arena, start, end ? (size_t)(end - start) : reader->length - at);
    text = utf8_skip_bom(text);
    return text + strspn(text, " ");
}

/* libyaml often notices a mistake only on a later line than the one that it was reading. */
static const char *mistake_behind_error(const struct yaml_reader *reader, size_t *line)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *mistake = paste_mistake(line_text(reader, *line));
    if (mistake || !parser->context)
        return mistake;
    mistake = paste_mistake(line_text(reader, parser->context_mark.line));
    if (mistake)
        *line = parser->context_mark.line;
    return mistake;
}

static bool fail_syntax(const struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    struct node place = {.file = reader->file, .line = reader->first_line};
    if (parser->error == YAML_READER_ERROR) {
        place.line += line_at_offset(reader, parser->problem_offset);
        return node_fail(&place, reader->error, "%s; save the file as UTF-8 text", parser->problem);
    }
    size_t line = parser->problem_mark.line;
    const char *mistake = mistake_behind_error(reader, &line);
    place.line += line;
    if (mistake)
        return node_fail(&place, reader->error, "%s", mistake);
    /* The scanner's buffer is UTF-8, whatever the file is. */
    const int stumbled_on =
        parser->error == YAML_SCANNER_ERROR && parser->unread ? *parser->buffer.pointer : 0;
    if (stumbled_on == '`' && parser->problem_mark.column == 0)
        return node_fail(&place, reader->error, "remove the Markdown fence (```) around the YAML");
    if (stumbled_on == '\t')
        return node_fail(&place, reader->error, "this line is indented with a tab; YAML needs spaces");
    if (!parser->context)
        return node_fail(&place, reader->error, "%s", parser->problem);
    if (ends_with(parser->context, " alias") || ends_with(parser->context, " tag"))
        return node_fail(&place, reader->error, "%s", QUOTE_ADVICE);
    return node_fail(&place, reader->error, "%s %s that starts on line %zu", parser->problem, parser->context,
                     reader->first_line + parser->context_mark.line);
}

static bool advance(struct yaml_reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

/* Counts `node` and all below it against the limits, and blames `place`. */
static bool charge(struct yaml_reader *reader, const struct node *node, const struct node *place,
                   size_t depth)
{
    if (depth > DEPTH_MAX)
        return node_fail(place, reader->error, "nested deeper than the limit of %d levels", DEPTH_MAX);
    if (++reader->nodes > NODES_MAX)
        return node_fail(place, reader->error, "more than the limit of %d values", NODES_MAX);
    VEC_EACH (child, &node->children)
        if (!charge(reader, child, place, depth + 1))
            return false;
    return true;
}

static bool read_alias(struct yaml_reader *reader, size_t depth, struct node *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i-- > 0;) {
        const struct anchor *anchor = &reader->anchors.items[i];
        if (!equals(anchor->name, name))
            continue;
        node->kind = anchor->node.kind;
        node->text = anchor->node.text;
        node->children = anchor->node.children;
        return charge(reader, node, node, depth);
    }
    return node_fail(node, reader->error, "*%s names no anchor; %s", name, QUOTE_ADVICE);
}

static bool spells_null(const char *text)
{
    return equals(text, "~") || strcasecmp(text, "null") == 0;
}

/* Only a key's value can be spelled as null: in a list, `~` means the home folder. */
static bool read_scalar(struct yaml_reader *reader, struct node *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const size_t length = reader->event.data.scalar.length;
    if (strlen(text) != length)
        return node_fail(node, reader->error, "a value cannot contain a NUL character");
    const bool unquoted = reader->event.data.scalar.plain_implicit;
    const char *mistake = unquoted ? paste_mistake(text) : NULL;
    if (mistake)
        return node_fail(node, reader->error, "%s", mistake);
    if (unquoted && (length == 0 || (node->key && spells_null(text))))
        return true;
    node->kind = NODE_SCALAR;
    node->text = arena_copy(reader->arena, text, length);
    return true;
}

static bool read_node(struct yaml_reader *reader, const char *key, size_t depth, struct node *node);

static bool read_entry(struct yaml_reader *reader, const struct node *map, size_t depth, struct node *value)
{
    struct node key;
    if (!read_node(reader, NULL, depth, &key))
        return false;
    if (key.kind != NODE_SCALAR)
        return node_fail(&key, reader->error, "a key must be text");
    VEC_EACH (earlier, &map->children)
        if (equals(earlier->key, key.text))
            return node_fail(&key, reader->error, "%s is already set on line %zu", key.text, earlier->line);
    if (!advance(reader) || !read_node(reader, key.text, depth, value))
        return false;
    value->line = key.line;
    return true;
}

static bool read_children(struct yaml_reader *reader, size_t depth, struct node *node)
{
    node->kind = reader->event.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT || reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct node child;
        if (node->kind == NODE_MAP ? !read_entry(reader, node, depth + 1, &child)
                                   : !read_node(reader, NULL, depth + 1, &child))
            return false;
        VEC_PUSH(reader->arena, &node->children, child);
    }
    return false;
}

/* Starts at the current event, and stops at the node's last. */
static bool read_node(struct yaml_reader *reader, const char *key, size_t depth, struct node *node)
{
    const yaml_event_t *event = &reader->event;
    *node =
        (struct node){.file = reader->file, .line = reader->first_line + event->start_mark.line, .key = key};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, node);
    /* The events that start a scalar, a list and a map all begin with these two fields. */
    const char *anchor = (const char *)event->data.scalar.anchor, *tag = (const char *)event->data.scalar.tag;
    if (tag && !starts_with(tag, "tag:yaml.org,"))
        return node_fail(node, reader->error, "%s", QUOTE_ADVICE);
    if (anchor)
        anchor = arena_string(reader->arena, anchor);
    if (!charge(reader, node, node, depth))
        return false;
    if (event->type == YAML_SCALAR_EVENT ? !read_scalar(reader, node) : !read_children(reader, depth, node))
        return false;
    if (anchor)
        VEC_PUSH(reader->arena, &reader->anchors, (struct anchor){anchor, *node});
    return true;
}

/* Empty documents, as a stray `---` makes, are passed over. */
static bool read_stream(struct yaml_reader *reader, struct node *root)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct node document;
        if (!advance(reader) || !read_node(reader, NULL, 0, &document))
            return false;
        if (document.kind == NODE_EMPTY)
            continue;
        if (root->kind != NODE_EMPTY)
            return node_fail(&document, reader->error, "a second document starts here; a file holds one");
        *root = document;
    }
    return false;
}

/* Harmless the second time. */
static void reader_close(void *object)
{
    struct yaml_reader *reader = object;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

bool node_parse(struct arena *arena, const char *file, size_t first_line, const char *bytes, size_t length,
                struct node *root, struct error *error)
{
    *root = (struct node){.file = file, .line = first_line};
    if (length == 0)
        return true;
    struct yaml_reader *reader = ARENA_NEW(arena, struct yaml_reader);
    *reader = (struct yaml_reader){.arena = arena,
                                   .error = error,
                                   .file = file,
                                   .bytes = bytes,
                                   .first_line = first_line,
                                   .length = length};
    arena_defer(arena, reader_close, reader); /* For when memory runs out midway. */
    if (!yaml_parser_initialize(&reader->parser))
        memory_exhausted();
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)bytes, length);
    const bool parsed = read_stream(reader, root);
    reader_close(reader);
    return parsed;
}

void node_error(const struct node *node, struct error *error, const char *format, ...)
{
    struct error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    if (node->line)
        error_set(error, false, "%s:%zu: %s", node->file, node->line, message.text);
    else
        error_set(error, false, "%s: %s", node->file, message.text);
}

static const char *suggest(struct arena *arena, const char *word, const char *const *names)
{
    const char *lower = lower_case(arena, arena_copy(arena, word, strnlen(word, SHOWN_WORD_MAX)));
    struct strings all = {0};
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        strings_add(arena, &all, *names);
        const size_t distance = edit_distance(arena, lower, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    if (least <= (strlen(nearest) + 1) / 2)
        return arena_printf(arena, "did you mean \"%s\"?", nearest);
    return arena_printf(arena, "use one of: %s", strings_join(arena, &all, ", "));
}

bool node_choose(const struct node *node, const char *what, const char *word, const char *const *names,
                 size_t *index, struct error *error)
{
    for (size_t i = 0; names[i]; i++) {
        if (strcasecmp(word, names[i]) == 0) {
            *index = i;
            return true;
        }
    }
    ARENA_SCOPED(arena);
    return node_fail(node, error, "unknown %s \"%.*s\"; %s", what, SHOWN_WORD_MAX, word,
                     suggest(&arena, word, names));
}

static const char *subject(const struct node *node)
{
    return node->key ? node->key : "this";
}

bool node_expect_map(const struct node *node, struct error *error)
{
    if (node->kind == NODE_MAP || node->kind == NODE_EMPTY)
        return true;
    return node_fail(node, error, "%s must be `key: value` pairs, with a space after each colon",
                     subject(node));
}

bool node_text(const struct node *node, const char **text, struct error *error)
{
    if (node->kind != NODE_SCALAR)
        return node_fail(node, error, "%s needs one value", subject(node));
    *text = node->text;
    return true;
}

bool node_bool(const struct node *node, bool *value, struct error *error)
{
    static const char *const pairs[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; node->kind == NODE_SCALAR && i < COUNT_OF(pairs); i++) {
        if (strcasecmp(node->text, pairs[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return node_fail(node, error, "%s must be true or false", subject(node));
}

bool node_strings(struct arena *arena, const struct node *node, struct strings *list, struct error *error)
{
    if (node->kind == NODE_MAP)
        return node_fail(node, error, "%s must be a list, such as [a, b]", subject(node));
    if (node->kind == NODE_SCALAR)
        strings_add(arena, list, node->text);
    VEC_EACH (item, &node->children) {
        if (item->kind == NODE_SCALAR)
            strings_add(arena, list, item->text);
        else if (item->kind != NODE_EMPTY)
            return node_fail(item, error, "each item of %s must be text; quote one that has `: ` or brackets",
                             subject(node));
    }
    return true;
}
