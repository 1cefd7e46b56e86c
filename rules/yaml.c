#include "rules/yaml.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

/* An alias counts as all that it stands for, so these also bound every walk over the tree. */
enum { DEPTH_MAX = 32, NODES_MAX = 20000 };

struct anchor {
    const char *name;
    struct node node;
};

struct reader {
    struct arena *arena;
    struct error *error;
    const char *file, *bytes;
    size_t first_line, length, nodes;
    yaml_parser_t parser;
    yaml_event_t event;
    VEC(struct anchor) anchors;
};

static const char QUOTE_ADVICE[] = "put a value that starts with * or ! in quotes";

static size_t line_at_offset(const struct reader *reader, size_t offset)
{
    size_t line = 0;
    for (size_t i = 0; i < offset && i < reader->length; i++)
        line += reader->bytes[i] == '\n';
    return line;
}

/* The first byte of `line` after its spaces, or NUL. */
static char line_opener(const struct reader *reader, size_t line)
{
    size_t at = 0;
    for (; at < reader->length && line > 0; at++)
        line -= reader->bytes[at] == '\n';
    while (at < reader->length && reader->bytes[at] == ' ')
        at++;
    if (at == reader->length)
        return '\0';
    return reader->bytes[at];
}

static bool fail_syntax(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    struct node place = {.file = reader->file, .line = reader->first_line};
    if (parser->error == YAML_READER_ERROR) {
        place.line += line_at_offset(reader, parser->problem_offset);
        return node_fail(&place, reader->error, "%s; save the file as UTF-8 text", parser->problem);
    }
    place.line += parser->problem_mark.line;
    const char opener = line_opener(reader, parser->problem_mark.line);
    if (opener == '`')
        return node_fail(&place, reader->error, "remove the Markdown fence (```) around the YAML");
    if (opener == '\t')
        return node_fail(&place, reader->error, "this line is indented with a tab; YAML needs spaces");
    if (!parser->context)
        return node_fail(&place, reader->error, "%s", parser->problem);
    if (ends_with(parser->context, " alias") || ends_with(parser->context, " tag"))
        return node_fail(&place, reader->error, "%s", QUOTE_ADVICE);
    return node_fail(&place, reader->error, "%s %s that starts on line %zu", parser->problem, parser->context,
                     reader->first_line + parser->context_mark.line);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

/* Counts `node` and all below it against the limits, and blames `place`. */
static bool charge(struct reader *reader, const struct node *node, const struct node *place, size_t depth)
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

static bool read_alias(struct reader *reader, size_t depth, struct node *node)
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

/* Text pasted from a web page would otherwise become a name or pattern that matches nothing. */
static const char *pasting_slip(const char *unquoted)
{
    if (strstr(unquoted, "\u00A0"))
        return "this has a no-break space; type an ordinary one";
    if (starts_with(unquoted, "\u201C") || starts_with(unquoted, "\u2018"))
        return "this has curly quotes; type straight ones";
    return NULL;
}

/* Only a key's value can be spelled as null: in a list, `~` means the home folder. */
static bool read_scalar(struct reader *reader, struct node *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const size_t length = reader->event.data.scalar.length;
    if (strlen(text) != length)
        return node_fail(node, reader->error, "a value cannot contain a NUL character");
    const bool unquoted = reader->event.data.scalar.plain_implicit;
    const char *slip = unquoted ? pasting_slip(text) : NULL;
    if (slip)
        return node_fail(node, reader->error, "%s", slip);
    if (unquoted && (length == 0 || (node->key && spells_null(text))))
        return true;
    node->kind = NODE_SCALAR;
    node->text = arena_copy(reader->arena, text, length);
    return true;
}

static bool read_node(struct reader *reader, const char *key, size_t depth, struct node *node);

static bool read_entry(struct reader *reader, const struct node *map, size_t depth, struct node *value)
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

static bool read_children(struct reader *reader, size_t depth, struct node *node)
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
static bool read_node(struct reader *reader, const char *key, size_t depth, struct node *node)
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
static bool read_stream(struct reader *reader, struct node *root)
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
    struct reader *reader = object;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

bool node_parse(struct arena *arena, const char *file, size_t first_line, const char *bytes, size_t length,
                struct node *root, struct error *error)
{
    *root = (struct node){.file = file, .line = first_line};
    if (length == 0)
        return true;
    struct reader *reader = ARENA_NEW(arena, struct reader);
    *reader = (struct reader){.arena = arena,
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
