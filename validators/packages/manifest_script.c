/* Gemfiles, gemspecs and Gradle scripts. They are programs, so they are read by their usual patterns. */
#include "validators/packages/manifest_read.h"
#include "validators/packages/script_token.h"

#include <ctype.h>
#include <string.h>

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
            at = token_read(arena, at, &token);
            VEC_PUSH(arena, statement, token);
            goes_on = false;
        }
    }
    return at;
}

/* The string in `key: "x"`, `:key => "x"`, `key = uri("x")` or `key "x"`. */
static const char *option(const struct statement *statement, const char *key)
{
    VEC_EACH (token, statement) {
        if (!token_is(token, key))
            continue;
        const struct script_token *value = token + 1;
        while (token_is(value, ":") || token_is(value, "=") || token_is(value, ">") || token_is(value, "uri"))
            value++;
        if (token_string(value))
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
    for (const struct script_token *token = name + 1; token_string(token) || token_is(token, "["); token++)
        if (token_string(token) && !strchr(token->text, '#'))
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
    const bool adds = token_is(token, "gem") || token_is(token, "add_dependency") ||
                      token_is(token, "add_runtime_dependency") ||
                      token_is(token, "add_development_dependency");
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
        if (token_is(statement.items, "end") ||
            (has_origin && token_is(&statement.items[statement.count - 1], "do")))
            in_origin = has_origin;
        if (token_is(statement.items, "gemspec") && !has_origin)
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
    if (token_is(statement->items, "exclude") || token_is(statement->items, "because") ||
        option(statement, "project"))
        return;
    if (group && name)
        manifest_coordinates(manifest,
                             arena_printf(manifest->arena, "%s:%s:%s", group, name, version ? version : ""));
    VEC_EACH (token, statement)
        if (token_string(token))
            manifest_coordinates(manifest, token->text);
}

static void read_gradle_projects(struct manifest *manifest, const struct statement *statement)
{
    VEC_EACH (token, statement)
        if (token_string(token)) {
            const struct strings parts = strings_split(manifest->arena, token->text, ":");
            manifest_declare(manifest, DECLARED_MEMBERS, strings_join(manifest->arena, &parts, "/"));
        }
}

static void read_gradle_repository(struct manifest *manifest, const struct statement *statement)
{
    VEC_EACH (token, statement)
        if (token_string(token) && strstr(token->text, "://") && !starts_with(token->text, "file:"))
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
    const char *script = token_is(statement->items, "apply") ? option(statement, "from") : NULL;
    if (script)
        manifest_declare(manifest, strstr(script, "://") ? DECLARED_SOURCE : DECLARED_INCLUDE, script);
    if (token_is(statement->items, "include") || token_is(statement->items, "includeBuild"))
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
        if (token_is(&statement->items[statement->count - 1], blocks[i].name))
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
