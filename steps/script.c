#include "steps/script.h"

#include "base/quote.h"

#include <string.h>

/* A here-document whose body starts after the next newline. */
struct awaited {
    struct script_word *word; /* The delimiter until then. */
    bool strips_tabs;
};

struct script_reader {
    struct arena *arena;
    struct lexer lexer;
    struct script_word next; /* The lookahead token, which need not be a word. */
    VEC(struct awaited) awaited;
    unsigned depth;
    bool failed; /* From then on the lookahead is TOKEN_END. */
};

static void give_up(struct script_reader *reader)
{
    reader->failed = true;
    reader->next.token.kind = TOKEN_END;
}

static struct script_word keep(const struct lexer *lexer, struct token token)
{
    struct script_word word = {.token = token, .source = lexer->line};
    if (token.kind == TOKEN_WORD) {
        word.bytes = arena_string(lexer->arena, text_string(&lexer->bytes));
        word.shape = arena_string(lexer->arena, text_string(&lexer->shape));
    }
    return word;
}

static const char *take_line(struct lexer *lexer)
{
    const char *start = lexer->line + lexer->at, *end = memchr(start, '\n', lexer->length - lexer->at);
    const size_t length = end ? (size_t)(end - start) : lexer->length - lexer->at;
    lexer->at += length + (end != NULL);
    return arena_copy(lexer->arena, start, length);
}

static bool read_document(struct script_reader *reader, const struct awaited *awaited)
{
    const struct token delimiter = awaited->word->token;
    struct text body = {.arena = reader->arena};
    for (bool continued = false; reader->lexer.at < reader->lexer.length;) {
        const char *line = take_line(&reader->lexer);
        line += awaited->strips_tabs && !continued ? strspn(line, "\t") : 0;
        if (equals(line, delimiter.word.text)) {
            struct lexer lexer = {.arena = reader->arena, .line = text_string(&body), .length = body.length};
            *awaited->word = keep(&lexer, lexer_document(&lexer, !delimiter.quoted));
            return !continued && !delimiter.marks.count;
        }
        size_t backslashes = 0;
        for (const char *at = line; *at; at++)
            backslashes = *at == '\\' ? backslashes + 1 : 0;
        continued = !delimiter.quoted && backslashes % 2;
        text_add(&body, line);
        text_add_char(&body, '\n');
    }
    return false;
}

static void advance(struct script_reader *reader)
{
    if (reader->failed)
        return;
    reader->next = keep(&reader->lexer, lexer_next(&reader->lexer));
    if (reader->next.token.kind != TOKEN_NEWLINE)
        return;
    VEC_EACH (awaited, &reader->awaited)
        if (!read_document(reader, awaited))
            give_up(reader);
    reader->awaited.count = 0;
}

static bool sees(const struct script_reader *reader, enum token_kind kind)
{
    return reader->next.token.kind == kind;
}

static bool sees_keyword(const struct script_reader *reader, const char *keyword)
{
    return sees(reader, TOKEN_WORD) && equals(reader->next.shape, keyword);
}

static bool take(struct script_reader *reader, enum token_kind kind)
{
    const bool found = sees(reader, kind);
    if (found)
        advance(reader);
    return found;
}

static bool take_keyword(struct script_reader *reader, const char *keyword)
{
    return sees_keyword(reader, keyword) && take(reader, TOKEN_WORD);
}

static void expect_keyword(struct script_reader *reader, const char *keyword)
{
    if (!take_keyword(reader, keyword))
        give_up(reader);
}

static void skip_newlines(struct script_reader *reader)
{
    while (take(reader, TOKEN_NEWLINE))
        continue;
}

static struct script_node *new_node(struct script_reader *reader, enum script_node_kind kind)
{
    struct script_node *node = ARENA_NEW(reader->arena, struct script_node);
    node->kind = kind;
    return node;
}

static bool read_word(struct script_reader *reader, struct script_node *node)
{
    if (sees(reader, TOKEN_WORD))
        VEC_PUSH(reader->arena, &node->words, reader->next);
    return take(reader, TOKEN_WORD);
}

static bool read_redirection(struct script_reader *reader, struct script_node *node)
{
    const enum token_kind kind = reader->next.token.kind;
    if (kind < TOKEN_READ)
        return false;
    struct script_word *word = ARENA_NEW(reader->arena, struct script_word);
    VEC_PUSH(reader->arena, &node->redirections,
             (struct script_redirection){kind, reader->next.token.fd, word});
    advance(reader);
    *word = reader->next;
    if (sees(reader, TOKEN_WORD) && kind >= TOKEN_HEREDOC)
        VEC_PUSH(reader->arena, &reader->awaited, (struct awaited){word, kind == TOKEN_HEREDOC_TABS});
    if (!take(reader, TOKEN_WORD))
        give_up(reader);
    return true;
}

static struct script_node *read_list(struct script_reader *reader);

static void read_body(struct script_reader *reader, struct script_node *node)
{
    struct script_node *list = read_list(reader);
    VEC_PUSH(reader->arena, &node->parts, list);
    if (!list->parts.count)
        give_up(reader);
}

static void read_subshell(struct script_reader *reader, struct script_node *node)
{
    if (sees(reader, TOKEN_OPEN)) /* Arithmetic, most likely. */
        give_up(reader);
    read_body(reader, node);
    if (!take(reader, TOKEN_CLOSE))
        give_up(reader);
}

static void read_group(struct script_reader *reader, struct script_node *node)
{
    read_body(reader, node);
    expect_keyword(reader, "}");
}

static void read_for(struct script_reader *reader, struct script_node *node)
{
    if (!read_word(reader, node))
        give_up(reader);
    expect_keyword(reader, "in");
    while (read_word(reader, node))
        continue;
    take(reader, TOKEN_SEMICOLON);
    skip_newlines(reader);
    expect_keyword(reader, "do");
    read_body(reader, node);
    expect_keyword(reader, "done");
}

static void read_if(struct script_reader *reader, struct script_node *node)
{
    do {
        read_body(reader, node);
        expect_keyword(reader, "then");
        read_body(reader, node);
    } while (take_keyword(reader, "elif"));
    if (take_keyword(reader, "else"))
        read_body(reader, node);
    expect_keyword(reader, "fi");
}

static struct script_node *read_command(struct script_reader *reader)
{
    static const struct {
        const char *keyword; /* NULL for a parenthesis. */
        enum script_node_kind kind;
        void (*read)(struct script_reader *, struct script_node *);
    } compounds[] = {{NULL, SCRIPT_SUBSHELL, read_subshell},
                     {"{", SCRIPT_GROUP, read_group},
                     {"for", SCRIPT_FOR, read_for},
                     {"if", SCRIPT_IF, read_if}};
    struct script_node *node = new_node(reader, SCRIPT_COMMAND);
    for (size_t i = 0; i < COUNT_OF(compounds) && node->kind == SCRIPT_COMMAND; i++) {
        if (compounds[i].keyword ? take_keyword(reader, compounds[i].keyword) : take(reader, TOKEN_OPEN)) {
            node->kind = compounds[i].kind;
            compounds[i].read(reader, node);
        }
    }
    if (node->kind == SCRIPT_COMMAND && sees(reader, TOKEN_WORD) && quote_is_keyword(reader->next.shape))
        give_up(reader);
    while (read_redirection(reader, node) || (node->kind == SCRIPT_COMMAND && read_word(reader, node)))
        continue;
    if (!node->parts.count && !node->words.count && !node->redirections.count)
        give_up(reader);
    return node;
}

static void join_outputs(struct script_reader *reader, struct script_node *node)
{
    struct lexer lexer = {.arena = reader->arena, .line = "1", .length = 1};
    struct script_word *word = ARENA_NEW(reader->arena, struct script_word);
    *word = keep(&lexer, lexer_next(&lexer));
    VEC_PUSH(reader->arena, &node->redirections, (struct script_redirection){TOKEN_COPY_OUTPUT, 2, word});
}

static struct script_node *read_pipeline(struct script_reader *reader)
{
    struct script_node *pipeline = new_node(reader, SCRIPT_PIPELINE);
    pipeline->negated = take_keyword(reader, "!");
    for (;;) {
        struct script_node *command = read_command(reader);
        VEC_PUSH(reader->arena, &pipeline->parts, command);
        if (take(reader, TOKEN_PIPE_BOTH))
            join_outputs(reader, command);
        else if (!take(reader, TOKEN_PIPE))
            return pipeline;
        skip_newlines(reader);
    }
}

static bool sees_list_end(const struct script_reader *reader)
{
    static const char *const closers[] = {"}", "done", "then", "elif", "else", "fi"};
    for (size_t i = 0; i < COUNT_OF(closers); i++)
        if (sees_keyword(reader, closers[i]))
            return true;
    return sees(reader, TOKEN_END) || sees(reader, TOKEN_CLOSE);
}

static struct script_node *node_around(struct script_reader *reader, enum script_node_kind kind,
                                       struct script_node *part)
{
    struct script_node *node = new_node(reader, kind);
    VEC_PUSH(reader->arena, &node->parts, part);
    return node;
}

/* `&` takes all the pipelines that && and || join, which are those from `first` on. */
static void fold_job(struct script_reader *reader, struct script_node *list, size_t first)
{
    struct script_node *body = new_node(reader, SCRIPT_LIST);
    for (size_t i = first; i < list->parts.count; i++) {
        VEC_PUSH(reader->arena, &body->parts, list->parts.items[i]);
        list->parts.items[i] = NULL;
    }
    list->parts.count = first;
    VEC_PUSH(reader->arena, &list->parts,
             node_around(reader, SCRIPT_PIPELINE, node_around(reader, SCRIPT_JOB, body)));
}

static struct script_node *read_list(struct script_reader *reader)
{
    struct script_node *list = new_node(reader, SCRIPT_LIST);
    if (++reader->depth > SCRIPT_MAX_DEPTH)
        give_up(reader);
    size_t first = 0;
    for (enum token_kind joint = TOKEN_NEWLINE;;) {
        skip_newlines(reader);
        if (joint != TOKEN_AND && joint != TOKEN_OR) {
            if (sees_list_end(reader))
                break;
            first = list->parts.count;
        }
        struct script_node *pipeline = read_pipeline(reader);
        pipeline->joint = joint;
        VEC_PUSH(reader->arena, &list->parts, pipeline);
        joint = reader->next.token.kind;
        if (joint == TOKEN_BACKGROUND)
            fold_job(reader, list, first);
        else if (joint != TOKEN_AND && joint != TOKEN_OR && joint != TOKEN_SEMICOLON &&
                 joint != TOKEN_NEWLINE)
            break;
        advance(reader);
    }
    reader->depth--;
    return list;
}

const struct script_node *script_read(struct arena *arena, const char *source, size_t length)
{
    if (memchr(source, '\0', length))
        return NULL;
    struct script_reader reader = {.arena = arena,
                                   .lexer = {.arena = arena, .line = source, .length = length}};
    advance(&reader);
    const struct script_node *list = read_list(&reader);
    return !reader.failed && sees(&reader, TOKEN_END) && !reader.awaited.count ? list : NULL;
}

const struct script_node *script_only_command(const struct script_node *list)
{
    const struct script_node *pipeline = list && list->parts.count == 1 ? list->parts.items[0] : NULL;
    const struct script_node *command =
        pipeline && pipeline->parts.count == 1 ? pipeline->parts.items[0] : NULL;
    return command && command->kind == SCRIPT_COMMAND ? command : NULL;
}
