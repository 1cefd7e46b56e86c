/* cli/config.c: `safesh config` prints the settings in force, or the defaults, as a configuration file. */
#include "base/ascii.h"
#include "cli/cli.h"
#include "config/keys.h"

#include <stdio.h>

enum { LINE_WIDTH = 100, INDENT = 2 };

/* A JSON string is a YAML string too, and is the safe way to write any but the plainest. */
static const char *scalar(struct arena *arena, const cJSON *value)
{
    const char *text = cJSON_GetStringValue(value);
    const bool is_plain =
        text && is_one_of(*text, NAME_CHARACTERS "./") && has_only(text, NAME_CHARACTERS "./*-");
    return is_plain ? text : json_print(arena, value);
}

static void print_list(struct arena *arena, const cJSON *list, int column)
{
    const int margin = column + printf(" [");
    column = margin;
    JSON_EACH (item, list) {
        const char *text = scalar(arena, item);
        if (column > margin && column + (int)strlen(text) >= LINE_WIDTH)
            column = printf(",\n%*s", margin, "") - (int)strlen(",\n");
        else if (column > margin)
            column += printf(", ");
        column += printf("%s", text);
    }
    puts("]");
}

static void print_section(struct arena *arena, const cJSON *section, int indent)
{
    JSON_EACH (member, section) {
        const int column = printf("%*s%s:", indent, "", member->string);
        if (cJSON_IsArray(member)) {
            print_list(arena, member, column);
        } else if (cJSON_IsObject(member)) {
            putchar('\n');
            print_section(arena, member, indent + INDENT);
        } else {
            printf(" %s\n", scalar(arena, member));
        }
    }
}

bool cli_load_settings(struct arena *arena, const struct session_options *options, struct config *config,
                       struct error *error)
{
    struct view view;
    return config_load(arena, &options->config, config, error) &&
           (view_build(arena, config, options->workspace, &view, error) ||
            (!options->workspace && !config->workspace));
}

int cli_config(struct arena *arena, const struct options *options)
{
    struct config config = {.home = "/", .file = "the defaults"};
    struct error error;
    if (options->defaults ? !config_parse(arena, "", 0, &config, &error)
                          : !cli_load_settings(arena, &options->session, &config, &error))
        return cli_fail("%s", error.text);
    const cJSON *settings = config_json(arena, &config, !options->json);
    if (options->json)
        puts(json_print(arena, settings));
    else
        print_section(arena, settings, 0);
    return 0;
}
