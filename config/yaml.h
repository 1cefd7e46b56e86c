/* config/yaml.h: a YAML document as a tree that remembers its lines, for configuration and rules alike. */
#ifndef SAFESH_CONFIG_YAML_H
#define SAFESH_CONFIG_YAML_H

#include "base/error.h"
#include "base/vec.h"

enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    const char *file;
    size_t line;
    const char *key;  /* Set on the children of a map. A key that appears twice is an error. */
    const char *text; /* NODE_SCALAR. */
    VEC(struct node) children;
};

/* Reads one document, which starts on `first_line` of `file`. An empty one gives NODE_EMPTY. */
MUST_CHECK bool node_parse(struct arena *arena, const char *file, size_t first_line, const char *bytes,
                           size_t length, struct node *root, struct error *error);

/* Prefixes the message with the node's file, and its line unless that is 0. False, like `fail`. */
#define node_fail(node, error, ...) (node_error((node), (error), __VA_ARGS__), false)
__attribute__((format(printf, 3, 4))) void node_error(const struct node *node, struct error *error,
                                                      const char *format, ...);

/* Which of the NULL-terminated `names` is `word`, in any letter case. A failure at `node` calls it an
 * unknown `what` ("key", "role") and suggests the nearest name. */
MUST_CHECK bool node_choose(const struct node *node, const char *what, const char *word,
                            const char *const *names, size_t *index, struct error *error);

/* Each fails, naming the key, on a node of another shape. */
MUST_CHECK bool node_expect_map(const struct node *node, struct error *error); /* Or empty. */
MUST_CHECK bool node_text(const struct node *node, const char **text, struct error *error);
MUST_CHECK bool node_bool(const struct node *node, bool *value, struct error *error);
/* Adds a list's scalars to `list`. One scalar counts as a list of one, and an empty node as none. */
MUST_CHECK bool node_strings(struct arena *arena, const struct node *node, struct strings *list,
                             struct error *error);

#endif
