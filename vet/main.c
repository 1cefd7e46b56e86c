/* vet/main.c: safesh-vet, which reviews one package for safesh and prints the outcome as one line of JSON. */
#include "base/memory.h"
#include "base/quote.h"
#include "vet/assess.h"
#include "vet/evidence.h"

#include <getopt.h>
#include <stdio.h>

#define USAGE "usage: safesh-vet [--config FILE] [--workspace DIR] [--project TEXT] ECOSYSTEM:NAME[@RANGE]"

struct program {
    int argc;
    char **argv;
    struct arena arena;
    struct config_options options;
    const char *workspace, *project;
    struct package package;
    bool succeeded;
};

static bool read_arguments(struct program *program, struct error *error)
{
    static const struct option known[] = {{"config", required_argument, NULL, 0},
                                          {"workspace", required_argument, NULL, 0},
                                          {"project", required_argument, NULL, 0},
                                          {0}};
    const char **values[] = {&program->options.file, &program->workspace, &program->project};
    opterr = 0;
    for (int option, index = 0;
         (option = getopt_long(program->argc, program->argv, "", known, &index)) != -1;) {
        if (option == '?')
            return fail(error, USAGE);
        *values[index] = optarg;
    }
    if (optind != program->argc - 1)
        return fail(error, USAGE);
    return package_parse(&program->arena, program->argv[optind], &program->package, error);
}

static bool print_assessment(struct arena *arena, const struct assessment *assessment, struct error *error)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "decision", decision_name(assessment->finding.decision));
    json_add_string(object, "code", assessment->finding.code);
    json_add_string(object, "reason", assessment->finding.reason);
    json_add_string(object, "use", assessment->use);
    evidence_add(arena, object, &assessment->candidate);
    return (puts(json_print(arena, object)) >= 0 && fflush(stdout) == 0) ||
           fail_errno(error, "cannot write to standard output");
}

static bool vet(struct program *program, struct error *error)
{
    struct config config;
    if (!read_arguments(program, error) || !config_load(&program->arena, &program->options, &config, error))
        return false;
    if (program->workspace && !config_tighten(&program->arena, program->workspace, &config, error))
        return false;
    const struct assessment assessment =
        assess(&program->arena, &config, &program->package, program->project);
    return print_assessment(&program->arena, &assessment, error);
}

static void work(void *context)
{
    struct program *program = context;
    struct error error;
    program->succeeded = vet(program, &error);
    if (!program->succeeded)
        fprintf(stderr, "safesh-vet: %s\n", quote_visible(&program->arena, error.text));
}

/* The status is 0 whenever a decision was printed, whatever it is. */
int main(int argc, char **argv)
{
    struct program program = {.argc = argc, .argv = argv};
    if (!memory_guard(work, &program))
        fputs("safesh-vet: out of memory\n", stderr);
    arena_release(&program.arena);
    return program.succeeded ? 0 : 1;
}
