/* Gemfiles, gemspecs, Gradle scripts and setup.py. They are programs, so they are read by their usual
 * patterns. */
#include "validators/packages/manifest_read.h"

#include <ctype.h>
#include <string.h>

enum script_token_kind { TOKEN_WORD, TOKEN_STRING, TOKEN_MARK };

struct script_token {
    enum script_token_kind kind;
    const char *text; /* NULL after the last. */
    bool starts_line; /* Only in Python. */
};

struct statement {
    VEC_FIELDS(struct script_token);
    char end; /* A newline, semicolon or brace, or 0. */
};

static const char *skip_past(const char *at, const char *end)
{
    const char *found = strstr(at, end);
    return found ? found + strlen(end) : at + strlen(at);
}

static const char *skip_comment(const char *at, bool ruby)
{
    if (starts_with(at, ruby ? "#" : "//"))
        return strchrnul(at, '\n');
    if (starts_with(at, ruby ? "\n=begin" : "/*"))
        return skip_past(at + 2, ruby ? "\n=end" : "*/");
    return starts_with(at, "\\\n") ? at + 2 : at;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* A string ends with its line at the latest, so a stray quote hides nothing else. */
static const char *read_token(struct arena *arena, const char *at, struct script_token *token)
{
    const char *end = at + 1;
    if (*at == '"' || *at == '\'' || starts_with(at, "%q<")) {
        const char close = (char)(*at == '%' ? '>' : *at);
        at += *at == '%' ? 3 : 1;
        for (end = at; *end && *end != close && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        *token = (struct script_token){TOKEN_STRING, .text = arena_copy(arena, at, (size_t)(end - at))};
        return end + (*end == close);
    }
    while (is_word_byte(*at) && is_word_byte(*end))
        end++;
    *token = (struct script_token){is_word_byte(*at) ? TOKEN_WORD : TOKEN_MARK,
                                   .text = arena_copy(arena, at, (size_t)(end - at))};
    return end;
}

/* Parentheses are left out. A line that ends in one, or in a comma, goes on. */
static const char *read_statement(struct arena *arena, const char *at, bool ruby, struct statement *statement)
{
    *statement = (struct statement){0};
    for (bool goes_on = false; *at;) {
        const char *after = skip_comment(at, ruby);
        if (after != at) {
            at = after;
        } else if (strchr(";{}", *at) || (*at == '\n' && !goes_on)) {
            statement->end = *at;
            return at + 1;
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else if (strchr("(),", *at)) {
            goes_on = *at++ != ')';
        } else {
            struct script_token token;
            at = read_token(arena, at, &token);
            VEC_PUSH(arena, statement, token);
            goes_on = false;
        }
    }
    return at;
}

static bool is(const struct script_token *token, const char *word)
{
    return token->text && token->kind != TOKEN_STRING && equals(token->text, word);
}

static const char *string_at(const struct script_token *token)
{
    return token->kind == TOKEN_STRING ? token->text : NULL;
}

/* The string in `key: "x"`, `:key => "x"`, `key = uri("x")` or `key "x"`. */
static const char *option(const struct statement *statement, const char *key)
{
    VEC_EACH (token, statement) {
        if (!is(token, key))
            continue;
        const struct script_token *value = token + 1;
        while (is(value, ":") || is(value, "=") || is(value, ">") || is(value, "uri"))
            value++;
        if (string_at(value))
            return value->text;
    }
    return NULL;
}

/* Declares where the statement takes gems from. False if it does not say. */
static bool read_gem_origin(struct manifest *manifest, const struct statement *statement)
{
    static const char *const remote[] = {"git", "github", "gitlab", "bitbucket", "gist"};
    manifest_registry(manifest, option(statement, "source"));
    for (size_t i = 0; i < COUNT_OF(remote); i++)
        if (option(statement, remote[i])) {
            manifest_declare(manifest, DECLARED_SOURCE, option(statement, remote[i]));
            return true;
        }
    const char *path = option(statement, "path");
    if (path)
        manifest_declare(manifest, DECLARED_INCLUDE, arena_printf(manifest->arena, "%s/*.gemspec", path));
    return path;
}

static void read_gem(struct manifest *manifest, const struct script_token *name, bool has_origin)
{
    struct strings ranges = {0};
    for (const struct script_token *token = name + 1; string_at(token) || is(token, "["); token++)
        if (string_at(token) && !strchr(token->text, '#'))
            strings_add(manifest->arena, &ranges, token->text);
    if (has_origin)
        manifest_declare(manifest, DECLARED_LOCAL, name->text);
    else if (name->kind == TOKEN_STRING)
        manifest_package(manifest, name->text, strings_join(manifest->arena, &ranges, ", "));
    else
        manifest_declare(manifest, DECLARED_OBSCURE, arena_printf(manifest->arena, "gem %s", name->text));
}

static bool adds_gem(const struct script_token *token)
{
    const bool adds = is(token, "gem") || is(token, "add_dependency") ||
                      is(token, "add_runtime_dependency") || is(token, "add_development_dependency");
    return adds && token[1].text && token[1].kind != TOKEN_MARK;
}

void manifest_read_ruby(struct manifest *manifest)
{
    bool in_origin = false; /* Within `git "..." do` or `path "..." do`. */
    for (const char *at = manifest->text; *at;) {
        struct statement statement;
        at = read_statement(manifest->arena, at, true, &statement);
        if (!statement.count)
            continue;
        const bool has_origin = read_gem_origin(manifest, &statement);
        if (is(statement.items, "end") || (has_origin && is(&statement.items[statement.count - 1], "do")))
            in_origin = has_origin;
        if (is(statement.items, "gemspec") && !has_origin)
            manifest_declare(manifest, DECLARED_INCLUDE, "*.gemspec");
        manifest_declare(manifest, DECLARED_INCLUDE, option(&statement, "eval_gemfile"));
        VEC_EACH (token, &statement)
            if (adds_gem(token)) {
                read_gem(manifest, token + 1, has_origin || in_origin);
                break;
            }
    }
}

/* GROUP:ARTIFACT[:VERSION[:CLASSIFIER]][@TYPE]. */
void manifest_coordinates(struct manifest *manifest, const char *text)
{
    struct arena *arena = manifest->arena;
    const struct strings parts = strings_split(arena, arena_copy(arena, text, strcspn(text, "@")), ":");
    if (parts.count >= 2 && *text != ':' && !strchr(text, '/'))
        manifest_package(manifest, arena_printf(arena, "%s:%s", parts.items[0], parts.items[1]),
                         parts.count > 2 && !strchr(parts.items[2], '$') ? parts.items[2] : NULL);
}

static void read_gradle_dependency(struct manifest *manifest, const struct statement *statement)
{
    const char *group = option(statement, "group"), *name = option(statement, "name");
    const char *version = option(statement, "version");
    if (is(statement->items, "exclude") || is(statement->items, "because") || option(statement, "project"))
        return;
    if (group && name)
        manifest_coordinates(manifest,
                             arena_printf(manifest->arena, "%s:%s:%s", group, name, version ? version : ""));
    VEC_EACH (token, statement)
        if (string_at(token))
            manifest_coordinates(manifest, token->text);
}

static void read_gradle_projects(struct manifest *manifest, const struct statement *statement)
{
    VEC_EACH (token, statement)
        if (string_at(token)) {
            const struct strings parts = strings_split(manifest->arena, token->text, ":");
            manifest_declare(manifest, DECLARED_MEMBERS, strings_join(manifest->arena, &parts, "/"));
        }
}

static void read_gradle_repository(struct manifest *manifest, const struct statement *statement)
{
    VEC_EACH (token, statement)
        if (string_at(token) && strstr(token->text, "://") && !starts_with(token->text, "file:"))
            manifest_registry(manifest, token->text);
}

static void read_gradle_plugin(struct manifest *manifest, const struct statement *statement)
{
    if (option(statement, "version"))
        manifest_gradle_plugin(manifest, option(statement, "id"));
}

void manifest_gradle_plugin(struct manifest *manifest, const char *id)
{
    if (id)
        manifest_declare(manifest, DECLARED_SOURCE,
                         arena_printf(manifest->arena, "the Gradle plugin %s", id));
}

static void read_gradle_script(struct manifest *manifest, const struct statement *statement)
{
    const char *script = is(statement->items, "apply") ? option(statement, "from") : NULL;
    if (script)
        manifest_declare(manifest, strstr(script, "://") ? DECLARED_SOURCE : DECLARED_INCLUDE, script);
    if (is(statement->items, "include") || is(statement->items, "includeBuild"))
        read_gradle_projects(manifest, statement);
}

static void skip_statement(struct manifest *manifest, const struct statement *statement)
{
    (void)manifest, (void)statement;
}

struct block {
    const char *name;
    void (*read)(struct manifest *manifest, const struct statement *statement);
};

/* Any other block is read as the one around it. Nothing is fetched from where a project is published. */
static struct block open_block(const struct statement *statement, struct block outer)
{
    static const struct block blocks[] = {
        {"dependencies", read_gradle_dependency},
        {"repositories", read_gradle_repository},
        {"plugins", read_gradle_plugin},
        {"publishing", skip_statement},
    };
    for (size_t i = 0; statement->count && outer.read != skip_statement && i < COUNT_OF(blocks); i++)
        if (is(&statement->items[statement->count - 1], blocks[i].name))
            return blocks[i];
    return outer;
}

void manifest_read_gradle(struct manifest *manifest)
{
    VEC(struct block) open = {0};
    VEC_PUSH(manifest->arena, &open, (struct block){"", read_gradle_script});
    for (const char *at = manifest->text; *at;) {
        struct statement statement;
        at = read_statement(manifest->arena, at, false, &statement);
        const struct block block = open.items[open.count - 1];
        if (statement.count)
            block.read(manifest, &statement);
        if (statement.end == '{')
            VEC_PUSH(manifest->arena, &open, open_block(&statement, block));
        else if (statement.end == '}' && open.count > 1)
            open.count--;
    }
}

enum { SETUP_MAX_NAMES = 32, SETUP_MAX_DEPTH = 16 };

static bool is_any(const struct script_token *token, const char *words)
{
    return token->text && token->kind != TOKEN_STRING && is_among(token->text, words);
}

/* The first token is an empty one, so that each of the others has one before it. */
static struct statement read_python(struct arena *arena, const char *at)
{
    struct statement tokens = {0};
    VEC_PUSH(arena, &tokens, (struct script_token){TOKEN_MARK, .text = ""});
    for (bool starts_line = true; *at;) {
        if (*at == '#') {
            at = strchrnul(at, '\n');
        } else if (isspace((unsigned char)*at) || starts_with(at, "\\\n")) {
            starts_line |= *at == '\n';
            at += *at == '\\' ? 2 : 1;
        } else {
            struct script_token token;
            at = read_token(arena, at, &token);
            token.starts_line = starts_line;
            starts_line = false;
            VEC_PUSH(arena, &tokens, token);
        }
    }
    return tokens;
}

/* Whether a bracket starts a list, a tuple or a dictionary, and not a call or a subscript. */
static bool starts_collection(const struct script_token *bracket)
{
    const struct script_token *before = bracket - 1;
    return before->kind == TOKEN_MARK ? !is_any(before, ") ]") : is_any(before, "else append");
}

/* Reads to the end of the statement or argument. Any other variable in it is added to `names`. */
static const struct script_token *read_setup_value(struct manifest *manifest,
                                                   const struct script_token *token, struct strings *names)
{
    bool in_collection[SETUP_MAX_DEPTH] = {false};
    for (size_t depth = 0; token->text && (depth || !(token->starts_line || is_any(token, ", ) ] }")));
         token++) {
        struct package_ref ref = {.package.ecosystem = ECOSYSTEM_PYPI};
        if (is_any(token, "( [ {")) {
            if (++depth == SETUP_MAX_DEPTH)
                break;
            in_collection[depth] = starts_collection(token);
        } else if (is_any(token, ") ] }")) {
            depth--;
        } else if (token->kind == TOKEN_WORD && !is(token - 1, ".") && !is_any(token + 1, "( =") &&
                   names->count < SETUP_MAX_NAMES && !strings_contain(names, token->text)) {
            strings_add(manifest->arena, names, token->text);
        } else if (string_at(token) && in_collection[depth] && is_any(token - 1, "( [ , :") &&
                   is_any(token + 1, ", ) ] }")) {
            const enum spec spec = spec_pypi(manifest->arena, token->text, &ref);
            manifest_requirement(manifest, spec == SPEC_INVALID ? SPEC_NOTHING : spec, &ref);
        }
    }
    return token;
}

/* As in `NAME = `, `NAME["dev"] += `, `NAME.append(` or, for a key of setup(), `"NAME": `. */
static bool sets(const struct script_token *token, const char *name, bool is_key)
{
    return equals(token->text, name) && is_any(token + 1, "= + : [ ] .") &&
           (string_at(token) ? is_key : token->starts_line || is_any(token - 1, "( ,"));
}

/* The lists that setup() is given under `key`, and those of the variables in them. */
static void read_setup_key(struct manifest *manifest, const struct statement *tokens, const char *key)
{
    struct strings names = {0};
    strings_add(manifest->arena, &names, key);
    for (size_t i = 0; i < names.count; i++)
        for (const struct script_token *token = tokens->items + 1; token->text;)
            token = sets(token, names.items[i], i == 0)
                        ? read_setup_value(manifest, token + 1 + is(token + 1, "]"), &names)
                        : token + 1;
}

static void include_if_requirements(struct manifest *manifest, const char *path)
{
    const struct manifest_format *format = manifest_format_of(path);
    if (format && format->read == manifest_read_requirements)
        manifest_declare(manifest, DECLARED_INCLUDE, path);
}

void manifest_read_setup_script(struct manifest *manifest)
{
    const struct statement tokens = read_python(manifest->arena, manifest->text);
    read_setup_key(manifest, &tokens, "setup_requires");
    manifest_mark_for_build(manifest, 0);
    read_setup_key(manifest, &tokens, "install_requires");
    read_setup_key(manifest, &tokens, "extras_require");
    VEC_EACH (token, &tokens) {
        if (string_at(token)) {
            include_if_requirements(manifest, token->text);
            include_if_requirements(manifest, arena_printf(manifest->arena, "requirements/%s", token->text));
        }
        if (is(token, "name") && is(token + 1, "="))
            manifest_declare(manifest, DECLARED_LOCAL, string_at(token + 2));
    }
    manifest_declare(manifest, DECLARED_INCLUDE, "setup.cfg");
}
