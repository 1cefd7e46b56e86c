#include "cli/init/init.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"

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

static struct strings noted_options(const struct setup *setup)
{
    struct strings words = {0};
    const cJSON *options = receipt_member(setup->receipt, "options", cJSON_CreateArray);
    for (const cJSON *word = options->child; cJSON_IsString(word); word = word->next)
        strings_add(setup->arena, &words, arena_string(setup->arena, word->valuestring));
    return words;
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

/* A rerun after an upgrade must not lose a `--profile strict` unnoticed. */
static void say_dropped_options(const struct setup *setup, const struct strings *earlier)
{
    const struct strings now = noted_options(setup);
    VEC_EACH (word, earlier) {
        if (strings_contain(&now, *word))
            continue;
        cli_say(arena_printf(setup->arena, "the last init had `%s`; give that again to keep it",
                             strings_join(setup->arena, earlier, " ")));
        return;
    }
}

static bool list_settings(struct setup *setup, struct error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return fail_errno(error, "cannot find safesh's own path");
    const struct strings words = noted_options(setup);
    if (words.count && setup->client->drop_in)
        return fail(error, "%s starts safesh with no options: put them in %s", setup->client->title,
                    setup->config->file);
    setup->files = client_settings(setup->arena, setup->client, setup->config, program, &words);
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
        done = (options->remove ||
                (write_receipt(setup, &edited.edit.error) && trust_drop_old(&setup->files, &edited))) &&
               edited_file_save(&edited);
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

/* Its first place on PATH, or NULL. One in a project's node_modules is the agent's to change. */
static const char *find_client(struct arena *arena, const struct client *client)
{
    const char *path = getenv("PATH");
    const struct strings folders = strings_split(arena, path ? path : "", ":");
    VEC_EACH (folder, &folders)
        if (**folder == '/' && !ends_with(*folder, "/node_modules/.bin") &&
            access(path_join(arena, *folder, client->program), X_OK) == 0)
            return path_join(arena, *folder, client->program);
    return NULL;
}

static int finish(const struct setup *setup, const struct options *options)
{
    const struct client *client = setup->client;
    if (options->remove && !options->dry_run && unlink(setup->receipt_path) != 0 && errno != ENOENT)
        return cli_fail("cannot delete %s: %s", setup->receipt_path, strerror(errno));
    if (options->remove && !options->dry_run && is_registered(setup))
        printf("%s still names safesh, in an entry that init has no record of adding.\n",
               quote_visible(setup->arena, setup->files.items->path));
    if (options->remove || options->dry_run)
        return 0;
    printf("\nFrom its next start, %s has safesh, and its own shell is off.\n%s\n", client->title,
           client->tools ? "Its file tools are judged, and what they change can be undone."
                         : "Its file tools are off too: safesh's read, write and edit serve instead.");
    if (client->note)
        puts(client->note);
    if (!trust_is_given(setup->arena, &setup->files))
        printf("\nOne step is left for you. %s\n", client->trust_step);
    return 0;
}

/* A client counts if its program is on PATH, or it has a settings file. */
static int list_installed(struct arena *arena, const struct config *config, bool json)
{
    static const char *const states[] = {[SETUP_FAULTY] = "needs init",
                                         [SETUP_ABSENT] = "not set up",
                                         [SETUP_UNTRUSTED] = "needs your trust",
                                         [SETUP_SOUND] = "set up"};
    struct strings others = {0};
    for (const struct client *client = clients; client < clients + client_count; client++) {
        struct error error;
        const struct settings_files files = client_settings(arena, client, config, "", &(struct strings){0});
        if (!find_client(arena, client) && access(files.items->path, F_OK) != 0) {
            strings_add(arena, &others, client->name);
            continue;
        }
        const char *state = states[init_inspect(arena, client, config, &error)];
        cJSON *object = json_object(arena);
        json_add_string(object, "client", client->name);
        json_add_string(object, "title", client->title);
        json_add_string(object, "state", state);
        puts(json ? json_print(arena, object)
                  : arena_printf(arena, "%-9s %-12s %s", client->name, client->title, state));
    }
    if (!json && others.count)
        printf("Not found here: %s\n", strings_join(arena, &others, ", "));
    if (!json)
        puts("`safesh init CLIENT` sets one up.");
    return 0;
}

int cli_init(struct arena *arena, const struct options *options)
{
    struct error error;
    struct config config;
    if (!config_load(arena, &options->session.config, &config, &error))
        return cli_fail("%s", error.text);
    if (!options->operands.count && !options->remove)
        return list_installed(arena, &config, options->json);
    const char *name = options->operands.count == 1 ? options->operands.items[0] : "";
    struct setup setup = {.arena = arena, .client = client_named(arena, name, &error), .config = &config};
    if (options->json)
        return cli_fail("--json does not go with `safesh init CLIENT`");
    if (!setup.client || !read_receipt(&setup, &error))
        return cli_fail("%s", error.text);
    const struct strings earlier = noted_options(&setup);
    note_options(&setup, &options->session);
    if (!list_settings(&setup, &error))
        return cli_fail("%s", error.text);
    if (!options->remove)
        say_dropped_options(&setup, &earlier);
    bool done = true;
    VEC_EACH (file, &setup.files)
        done &= change_file(&setup, file, options);
    if (done)
        init_reviewer(arena, setup.client, find_client(arena, setup.client), &config, options);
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
    return trust_is_given(arena, &setup.files) ? SETUP_SOUND : SETUP_UNTRUSTED;
}

enum setup_state init_inspect_hooks(struct arena *arena, const struct client *client,
                                    const struct config *config)
{
    struct setup setup = {.arena = arena, .client = client, .config = config};
    struct error error;
    if (!read_receipt(&setup, &error) || !list_settings(&setup, &error))
        return SETUP_FAULTY;
    VEC_EACH (file, &setup.files)
        if (trust_is_needed(file) && !is_current(&setup, file, &error))
            return SETUP_FAULTY;
    return trust_is_given(arena, &setup.files) ? SETUP_SOUND : SETUP_UNTRUSTED;
}
