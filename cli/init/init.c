#include "cli/init/init.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "cli/init/edit.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct setup {
    struct arena *arena;
    const struct client *client;
    const struct config *config;
    const char *receipt_path;
    cJSON *receipt; /* {"options": [...], PATH: {"made": true, "steps": [...]}} */
    struct settings_files files;
};

static bool read_receipt(struct setup *setup, struct error *error)
{
    struct text text = {.arena = setup->arena};
    struct error cause;
    setup->receipt_path =
        arena_printf(setup->arena, "%s/clients/%s.json", setup->config->state_folder, setup->client->name);
    setup->receipt = json_object(setup->arena);
    if (!file_read(setup->receipt_path, SETTINGS_LIMIT, &text, error))
        return errno == ENOENT;
    setup->receipt = json_parse_object(setup->arena, text_string(&text), text.length, &cause);
    return setup->receipt || fail(error, "delete %s: %s", setup->receipt_path, cause.text);
}

static bool write_receipt(const struct setup *setup, struct error *error)
{
    const char *text = json_print(setup->arena, setup->receipt);
    return folder_make(path_parent(setup->arena, setup->receipt_path), error) &&
           file_replace(setup->receipt_path, text, strlen(text), error);
}

static void add_option(struct arena *arena, struct strings *words, const char *name, const char *path)
{
    char folder[PATH_MAX];
    if (!path)
        return;
    strings_add(arena, words, name);
    strings_add(arena, words,
                *path != '~' && getcwd(folder, sizeof folder) ? path_join(arena, folder, path) : path);
}

/* The user's options go on to the server, which starts in another folder. */
static void note_options(const struct setup *setup, const struct session_options *options)
{
    struct strings words = {0};
    add_option(setup->arena, &words, "--workspace", options->workspace);
    add_option(setup->arena, &words, "--config", options->config.file);
    VEC_EACH (path, &options->config.read)
        add_option(setup->arena, &words, "--read", *path);
    VEC_EACH (path, &options->config.write)
        add_option(setup->arena, &words, "--write", *path);
    if (options->config.profile)
        strings_add(setup->arena, &words,
                    arena_printf(setup->arena, "--profile=%s", options->config.profile));
    cJSON_DeleteItemFromObjectCaseSensitive(setup->receipt, "options");
    json_add_strings(setup->receipt, "options", &words);
}

static bool list_settings(struct setup *setup, struct error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return fail_errno(error, "cannot find safesh's own path");
    struct strings command = {0};
    strings_add(setup->arena, &command, program);
    strings_add(setup->arena, &command, "mcp");
    const cJSON *options = receipt_member(setup->receipt, "options", cJSON_CreateArray);
    for (const cJSON *word = options->child; cJSON_IsString(word); word = word->next)
        strings_add(setup->arena, &command, word->valuestring);
    setup->files = client_settings(setup->arena, setup->client, setup->config, &command);
    return true;
}

static void print_lines(struct arena *arena, const struct strings *lines)
{
    VEC_EACH (line, lines)
        printf("  %s\n", quote_visible(arena, *line));
}

static void print_by_hand(struct arena *arena, const struct edited_file *failed, bool removing)
{
    struct edited_file fresh = {.file = failed->file, .exists = true};
    fresh.edit = (struct edit){.arena = arena,
                               .text = failed->file->format == SETTINGS_JSON ? "{}" : "",
                               .newline = "\n",
                               .steps = cJSON_AddArrayToObject(json_object(arena), "steps")};
    cli_say(arena_printf(arena, "cannot edit %s: %s", failed->file->path, failed->edit.error.text));
    if (!edited_file_apply(&fresh))
        return;
    printf(removing ? "Take this out of %s by hand:\n" : "Merge this into %s by hand:\n",
           quote_visible(arena, failed->file->path));
    const struct strings lines = strings_split(arena, fresh.edit.text, "\n");
    print_lines(arena, &lines);
}

/* The receipt comes first, so that no change is ever without one. */
static bool change_file(const struct setup *setup, const struct settings_file *file,
                        const struct options *options)
{
    struct edited_file edited;
    bool done = edited_file_open(setup->arena, setup->receipt, file, &edited) &&
                (options->remove ? edited_file_revert : edited_file_apply)(&edited);
    if (done && edited.edit.shown.count && !options->dry_run)
        done = (options->remove || write_receipt(setup, &edited.edit.error)) && edited_file_save(&edited);
    if (!done) {
        print_by_hand(setup->arena, &edited, options->remove);
        return false;
    }
    const char *verb = options->dry_run ? "Would change" : "Changed";
    printf("%s %s\n", edited.edit.shown.count ? verb : "Nothing to change in",
           quote_visible(setup->arena, file->path));
    print_lines(setup->arena, &edited.edit.shown);
    return true;
}

static bool is_registered(const struct setup *setup)
{
    struct text text = {.arena = setup->arena};
    struct error error;
    return access(setup->receipt_path, F_OK) == 0 ||
           (file_read(setup->files.items->path, SETTINGS_LIMIT, &text, &error) &&
            (strstr(text_string(&text), "\"safesh\":") || strstr(text_string(&text), ".safesh]")));
}

static int finish(const struct setup *setup, const struct options *options)
{
    const struct client *client = setup->client;
    if (options->remove && !options->dry_run && unlink(setup->receipt_path) != 0 && errno != ENOENT)
        return cli_fail("cannot delete %s: %s", setup->receipt_path, strerror(errno));
    if (options->remove && !options->dry_run && is_registered(setup))
        printf("%s still names safesh, in an entry that init has no record of adding.\n",
               quote_visible(setup->arena, setup->files.items->path));
    if (options->remove)
        return 0;
    if (!options->dry_run)
        printf("\nFrom its next start, %s has safesh, and its own shell is off.\n", client->title);
    printf("The edit tools of %s stay outside safesh: what they change is not judged and cannot be undone.\n"
           "%s\n",
           client->title, client->advice);
    return 0;
}

static const struct client *choose(struct arena *arena, const struct options *options, struct error *error)
{
    struct strings names = {0};
    for (const struct client *client = clients; client < clients + client_count; client++) {
        if (options->operands.count == 1 && equals(options->operands.items[0], client->name))
            return client;
        strings_add(arena, &names, client->name);
    }
    error_set(error, false, "init takes one client: %s", strings_join(arena, &names, ", "));
    return NULL;
}

int cli_init(struct arena *arena, const struct options *options)
{
    struct error error;
    struct config config;
    struct setup setup = {.arena = arena, .client = choose(arena, options, &error), .config = &config};
    if (options->json)
        return cli_fail("--json does not go with `safesh init`");
    if (!setup.client || !config_load(arena, &options->session.config, &config, &error) ||
        !read_receipt(&setup, &error))
        return cli_fail("%s", error.text);
    note_options(&setup, &options->session);
    if (!list_settings(&setup, &error))
        return cli_fail("%s", error.text);
    bool done = true;
    VEC_EACH (file, &setup.files)
        done &= change_file(&setup, file, options);
    return done ? finish(&setup, options) : STATUS_BROKEN;
}

static bool is_current(const struct setup *setup, const struct settings_file *file, struct error *error)
{
    struct edited_file edited;
    if (!edited_file_open(setup->arena, setup->receipt, file, &edited) || !edited_file_apply(&edited))
        return fail(error, "cannot check %s: %s", file->path, edited.edit.error.text);
    VEC_EACH (line, &edited.edit.shown)
        if (**line == '+')
            return fail(error, "%s lacks%s", file->path, *line + 1);
    return true;
}

enum setup_state init_inspect(struct arena *arena, const struct client *client, const struct config *config,
                              struct error *error)
{
    struct setup setup = {.arena = arena, .client = client, .config = config};
    if (!read_receipt(&setup, error) || !list_settings(&setup, error))
        return SETUP_FAULTY;
    if (!is_registered(&setup))
        return SETUP_ABSENT;
    VEC_EACH (file, &setup.files)
        if (!is_current(&setup, file, error))
            return SETUP_FAULTY;
    return SETUP_SOUND;
}
