/* cli/vet.c: `safesh vet`, which reviews one package and approves nothing. */
#include "base/file.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "run/packages/vet_process.h"

#include <stdio.h>
#include <unistd.h>

static bool write_progress(void *context, const char *bytes, size_t length)
{
    (void)context;
    return fd_write_all(STDERR_FILENO, bytes, length);
}

static void print_row(struct arena *arena, const char *name, const char *value)
{
    if (value)
        printf("%-20s %s\n", quote_visible(arena, name), quote_visible(arena, value));
}

static const char *text_of(struct arena *arena, const cJSON *value)
{
    return cJSON_IsString(value) ? value->valuestring : json_print(arena, value);
}

/* A list gets a row for each item. */
static void print_member(struct arena *arena, const char *name, const cJSON *value)
{
    if (cJSON_IsArray(value))
        JSON_EACH (item, value)
            print_row(arena, name, text_of(arena, item));
    else if (value)
        print_row(arena, name, text_of(arena, value));
}

static void print_text(struct arena *arena, const struct review *review)
{
    print_row(arena, "package", package_label(arena, &review->package));
    const cJSON *facts = json_member(review->answer, "facts");
    if (!json_member(facts, "version"))
        print_row(arena, "version", review->version);
    for (const cJSON *fact = cJSON_IsObject(facts) ? facts->child : NULL; fact; fact = fact->next)
        print_member(arena, fact->string, fact);
    print_member(arena, "warning", json_member(review->answer, "warnings"));
    const struct finding *finding = &review->finding;
    print_row(
        arena, "verdict",
        arena_printf(arena, "%s (%s): %s", decision_name(finding->decision), finding->code, finding->reason));
    print_row(arena, "use", review->use);
}

static void print_json(struct arena *arena, const struct review *review)
{
    cJSON *verdict_alone = json_object(arena);
    review_describe(review, verdict_alone);
    puts(json_print(arena, review->answer ? review->answer : verdict_alone));
}

int cli_vet(struct arena *arena, const struct options *options)
{
    if (options->operands.count != 1)
        return cli_fail("vet takes one package, as in `safesh vet npm:left-pad`");
    struct config config;
    struct vet_process process = {.config = &config, .progress = {write_progress, NULL}};
    struct error error;
    if (!package_parse(arena, options->operands.items[0], &process.package, &error) ||
        !cli_load_settings(arena, &options->session, &config, &error))
        return cli_fail("%s", error.text);
    const struct review review = vet_process_run(arena, &process);
    (options->json ? print_json : print_text)(arena, &review);
    return review.finding.decision == DECISION_ALLOW ? 0 : STATUS_REFUSED;
}
