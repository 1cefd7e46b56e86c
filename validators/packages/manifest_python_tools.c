/* setup.py, setup.cfg, tox.ini and noxfile.py. Those that are programs are read by their usual patterns. */
#include "validators/packages/manifest_read.h"
#include "validators/packages/script_token.h"

#include <ctype.h>
#include <string.h>

enum { SETUP_MAX_NAMES = 32, SETUP_MAX_DEPTH = 16 };

struct python_tokens {
    VEC_FIELDS(struct script_token);
};

/* The first token is an empty one, so that each of the others has one before it. */
static struct python_tokens read_python(struct arena *arena, const char *at)
{
    struct python_tokens tokens = {0};
    VEC_PUSH(arena, &tokens, (struct script_token){TOKEN_MARK, .text = ""});
    for (bool starts_line = true; *at;) {
        if (*at == '#') {
            at = strchrnul(at, '\n');
        } else if (isspace((unsigned char)*at) || starts_with(at, "\\\n")) {
            starts_line |= *at == '\n';
            at += *at == '\\' ? 2 : 1;
        } else {
            struct script_token token;
            at = token_read(arena, at, &token);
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
    return before->kind == TOKEN_MARK ? !token_is(before, ") ]") : token_is(before, "else append");
}

/* Reads to the end of the statement or argument. Any other variable in it is added to `names`. */
static const struct script_token *read_setup_value(struct manifest *manifest,
                                                   const struct script_token *token, struct strings *names)
{
    bool in_collection[SETUP_MAX_DEPTH] = {false};
    for (size_t depth = 0; token->text && (depth || !(token->starts_line || token_is(token, ", ) ] }")));
         token++) {
        struct package_ref ref = {.package.ecosystem = ECOSYSTEM_PYPI};
        if (token_is(token, "( [ {")) {
            if (++depth == SETUP_MAX_DEPTH)
                break;
            in_collection[depth] = starts_collection(token);
        } else if (token_is(token, ") ] }")) {
            depth--;
        } else if (token->kind == TOKEN_WORD && !token_is(token - 1, ".") && !token_is(token + 1, "( =") &&
                   names->count < SETUP_MAX_NAMES && !strings_contain(names, token->text)) {
            strings_add(manifest->arena, names, token->text);
        } else if (token_string(token) && in_collection[depth] && token_is(token - 1, "( [ , :") &&
                   token_is(token + 1, ", ) ] }")) {
            const enum spec spec = spec_pypi(manifest->arena, token->text, &ref);
            manifest_requirement(manifest, spec == SPEC_INVALID ? SPEC_NOTHING : spec, &ref);
        }
    }
    return token;
}

/* As in `NAME = `, `NAME["dev"] += `, `NAME.append(` or, for a key of setup(), `"NAME": `. */
static bool sets(const struct script_token *token, const char *name, bool is_key)
{
    return equals(token->text, name) && token_is(token + 1, "= + : [ ] .") &&
           (token_string(token) ? is_key : token->starts_line || token_is(token - 1, "( ,"));
}

/* The lists that setup() is given under `key`, and those of the variables in them. */
static void read_setup_key(struct manifest *manifest, const struct python_tokens *tokens, const char *key)
{
    struct strings names = {0};
    strings_add(manifest->arena, &names, key);
    for (size_t i = 0; i < names.count; i++)
        for (const struct script_token *token = tokens->items + 1; token->text;)
            token = sets(token, names.items[i], i == 0)
                        ? read_setup_value(manifest, token + 1 + token_is(token + 1, "]"), &names)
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
    const struct python_tokens tokens = read_python(manifest->arena, manifest->text);
    read_setup_key(manifest, &tokens, "setup_requires");
    manifest_mark_for_build(manifest, 0);
    read_setup_key(manifest, &tokens, "install_requires");
    read_setup_key(manifest, &tokens, "extras_require");
    VEC_EACH (token, &tokens) {
        if (token_string(token)) {
            include_if_requirements(manifest, token->text);
            include_if_requirements(manifest, arena_printf(manifest->arena, "requirements/%s", token->text));
        }
        if (token_is(token, "name") && token_is(token + 1, "="))
            manifest_declare(manifest, DECLARED_LOCAL, token_string(token + 2));
    }
    manifest_declare(manifest, DECLARED_INCLUDE, "setup.cfg");
}

/* The written-out arguments of each `session.install(...)`. */
void manifest_read_noxfile(struct manifest *manifest)
{
    const struct python_tokens tokens = read_python(manifest->arena, manifest->text);
    bool installs = false;
    VEC_EACH (token, &tokens) {
        if (token_is(token, "( )"))
            installs = token_is(token, "(") && token_is(token - 1, "install");
        if (!installs || !token_string(token) || !token_is(token - 1, "( ,") || !token_is(token + 1, ", )"))
            continue;
        const char *before = token_string(token - 2), *option = before && *before == '-' ? before : "";
        if (!*option || is_among(option, "-r -c -e"))
            manifest_requirement_line(manifest, arena_printf(manifest->arena, "%s %s", option, token->text));
    }
}

/* One line of a value, in a file that Python's configparser reads. */
struct ini_line {
    const char *section, *key, *value;
};

static void read_ini(struct manifest *manifest, void (*read)(struct manifest *, const struct ini_line *))
{
    struct arena *arena = manifest->arena;
    const struct strings lines = strings_split(arena, manifest->text, "\n");
    struct ini_line now = {"", "", ""};
    VEC_EACH (line, &lines) {
        now.value = text_trim(arena, *line, strlen(*line));
        if (!*now.value || *now.value == '#' || *now.value == ';')
            continue;
        if (**line == '[') {
            now = (struct ini_line){now.value, "", ""};
        } else if (!isblank((unsigned char)**line)) {
            const char *sign = now.value + strcspn(now.value, "=:");
            now.key = text_trim(arena, now.value, (size_t)(sign - now.value));
            now.value = *sign ? text_trim(arena, sign + 1, strlen(sign + 1)) : "";
        }
        read(manifest, &now);
    }
}

static void read_setup_line(struct manifest *manifest, const struct ini_line *line)
{
    if (equals(line->section, "[metadata]") && equals(line->key, "name"))
        manifest_declare(manifest, DECLARED_LOCAL, line->value);
    if (!equals(line->section, "[options.extras_require]") &&
        !(equals(line->section, "[options]") && is_among(line->key, "install_requires setup_requires")))
        return;
    if (starts_with(line->value, "file:")) {
        const struct strings files = strings_split(manifest->arena, line->value + strlen("file:"), ", \t");
        VEC_EACH (file, &files)
            manifest_declare(manifest, DECLARED_INCLUDE, *file);
        return;
    }
    const size_t first = manifest->declarations.count;
    manifest_requirement_line(manifest, line->value);
    if (equals(line->key, "setup_requires"))
        manifest_mark_for_build(manifest, first);
}

void manifest_read_setup_settings(struct manifest *manifest)
{
    read_ini(manifest, read_setup_line);
}

/* A line may start with the environments that it is for. One that tox fills in is passed over. */
static void read_tox_line(struct manifest *manifest, const struct ini_line *line)
{
    static const char top[] = "{toxinidir}/";
    const char *condition_end = strstr(line->value, ": ");
    const char *value = condition_end ? condition_end + strlen(": ") : line->value, *at = strstr(value, top);
    if (at)
        value = arena_printf(manifest->arena, "%.*s./%s", (int)(at - value), value, at + strlen(top));
    if (is_among(line->key, "deps requires") && !strchr(value, '{'))
        manifest_requirement_line(manifest, value);
}

void manifest_read_tox(struct manifest *manifest)
{
    read_ini(manifest, read_tox_line);
}
