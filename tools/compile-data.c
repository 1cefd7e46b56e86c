/* Prints a file of data/ as a C header, so that safesh parses nothing when it starts.
 *
 * Each top-level key `foo` becomes a macro DATA_FOO that initialises a variable of the includer's own type.
 * The compiler then checks every field's name and type.
 *
 *   {a: x}            {.a = "x"}             a `-` in a key is `_`
 *   true, 12          true, 12               unless quoted
 *   !c GRANT_GIT      GRANT_GIT              a C expression
 *   [x, y]            {"x", "y"}             at the top level: an array of known length, with no terminator
 *                                            below it: a `const char *const *` that ends in NULL
 *   !row [{a: x}]     below the top level: a `const struct row *` that ends in a zeroed row
 *   !words [x, y]     "x y"                  for is_among
 */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

static yaml_document_t document;

static const char *text_of(int index)
{
    const yaml_node_t *node = yaml_document_get_node(&document, index);
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "(not a scalar)";
}

static void print_name(const char *key, int (*to_case)(int))
{
    for (; *key; key++)
        putchar(*key == '-' ? '_' : to_case((unsigned char)*key));
}

/* `?` is escaped because of trigraphs. */
static void print_string(const char *text)
{
    putchar('"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        printf(!isprint(*byte) ? "\\%03o" : strchr("\"\\?", *byte) ? "\\%c" : "%c", *byte);
    putchar('"');
}

static bool is_literal(const yaml_node_t *scalar)
{
    const char *text = (const char *)scalar->data.scalar.value;
    return scalar->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!strcmp(text, "true") || !strcmp(text, "false") || !text[strspn(text, "0123456789")]);
}

static void print_value(int index, bool top_level);

static void print_map(const yaml_node_t *map)
{
    putchar('{');
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top; pair++) {
        putchar('.');
        print_name(text_of(pair->key), tolower);
        printf(" = ");
        print_value(pair->value, false);
        printf(", ");
    }
    putchar('}');
}

static void print_words(const yaml_node_item_t *first, const yaml_node_item_t *end)
{
    printf("\"\"");
    for (const yaml_node_item_t *item = first; item < end; item++) {
        printf(item == first ? " " : " \" \" ");
        print_string(text_of(*item));
    }
}

/* `row_type` is NULL for a list of strings. */
static void print_list(const yaml_node_item_t *first, const yaml_node_item_t *end, const char *row_type,
                       bool top_level)
{
    if (!top_level)
        printf(row_type ? "(const struct %s[])" : "(const char *const[])", row_type);
    putchar('{');
    for (const yaml_node_item_t *item = first; item < end; item++) {
        print_value(*item, false);
        printf(", \\\n    ");
    }
    printf("%s}", top_level ? "" : row_type ? "{0}" : "NULL");
}

static void print_value(int index, bool top_level)
{
    const yaml_node_t *node = yaml_document_get_node(&document, index);
    const char *tag = node->tag[0] == '!' ? (const char *)node->tag + 1 : NULL;
    if (node->type == YAML_MAPPING_NODE)
        print_map(node);
    else if (node->type == YAML_SEQUENCE_NODE && tag && !strcmp(tag, "words"))
        print_words(node->data.sequence.items.start, node->data.sequence.items.top);
    else if (node->type == YAML_SEQUENCE_NODE)
        print_list(node->data.sequence.items.start, node->data.sequence.items.top, tag, top_level);
    else if ((tag && !strcmp(tag, "c")) || is_literal(node))
        printf("%s", text_of(index));
    else
        print_string(text_of(index));
}

int main(void)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return EXIT_FAILURE;
    yaml_parser_set_input_file(&parser, stdin);
    const yaml_node_t *root =
        yaml_parser_load(&parser, &document) ? yaml_document_get_root_node(&document) : NULL;
    if (!root || root->type != YAML_MAPPING_NODE) {
        fprintf(stderr, "line %zu: %s\n", parser.problem_mark.line + 1,
                parser.problem ? parser.problem : "expected a map");
        return EXIT_FAILURE;
    }
    for (yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top;
         pair++) {
        printf("#define DATA_");
        print_name(text_of(pair->key), toupper);
        putchar(' ');
        print_value(pair->value, true);
        putchar('\n');
    }
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
