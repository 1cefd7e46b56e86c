/* vet/main.c: safesh-vet, which reviews one package for safesh and prints the outcome as one line of JSON.
 * With --malware it looks up the ECOSYSTEM:NAME@VERSION on each line of its input instead. A line that starts
 * with `+` stands for that release's dependencies. */
#include "base/file.h"
#include "base/memory.h"
#include "base/quote.h"
#include "vet/assess.h"
#include "vet/evidence.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#define USAGE                                                               \
    "usage: safesh-vet [--config FILE] [--workspace DIR] [--project TEXT] " \
    "([--name] ECOSYSTEM:NAME[@RANGE] | --malware)"

enum { INPUT_MAX_BYTES = 16 << 20 };

struct program {
    int argc;
    char **argv;
    struct arena arena;
    struct config_options options;
    const char *workspace, *project;
    struct package package;
    int name_only, malware;
    bool succeeded;
};

static bool read_arguments(struct program *program, struct error *error)
{
    const struct option known[] = {
        {"config", required_argument, NULL, 0},         {"workspace", required_argument, NULL, 0},
        {"project", required_argument, NULL, 0},        {"name", no_argument, &program->name_only, 1},
        {"malware", no_argument, &program->malware, 1}, {0}};
    const char **values[] = {&program->options.file, &program->workspace, &program->project};
    opterr = 0;
    for (int option, index = 0;
         (option = getopt_long(program->argc, program->argv, "", known, &index)) != -1;) {
        if (option == '?')
            return fail(error, USAGE);
        if (known[index].has_arg)
            *values[index] = optarg;
    }
    if (optind != program->argc - !program->malware)
        return fail(error, USAGE);
    return program->malware ||
           package_parse(&program->arena, program->argv[optind], &program->package, error);
}

static void assess_package(struct program *program, const struct config *config, cJSON *answer)
{
    const struct assessment assessment =
        assess(&program->arena, config, &program->package, program->name_only ? ASSESS_NAME : ASSESS_RELEASE,
               program->project);
    json_add_string(answer, "decision", decision_name(assessment.finding.decision));
    json_add_string(answer, "code", assessment.finding.code);
    json_add_string(answer, "reason", assessment.finding.reason);
    json_add_string(answer, "use", assessment.use);
    evidence_add(&program->arena, answer, &assessment.candidate);
}

/* The name keeps its spelling: OSV knows serde_json only with its underscore. */
static bool add_release(struct arena *arena, const char *line, struct packages *packages, struct error *error)
{
    struct package package;
    if (!package_parse(arena, line, &package, error))
        return false;
    if (!package.range)
        return fail(error, "`%.200s` has no version", line);
    const char *name = strchr(line, ':') + 1;
    package.name = arena_copy(arena, name, (size_t)(package.range - name) - strlen("@"));
    VEC_PUSH(arena, packages, package);
    return true;
}

/* {"malware": [{"package": ..., "advisory": ...}], "unknown": why not all were looked up, "unresolved": why
 * not all dependencies are known}. */
static bool find_malware(struct arena *arena, const struct config *config, cJSON *answer, struct error *error)
{
    struct text input = {.arena = arena};
    if (!fd_read_all(STDIN_FILENO, INPUT_MAX_BYTES, &input))
        return fail_errno(error, "cannot read standard input");
    const struct strings lines = strings_split(arena, text_string(&input), "\n");
    struct packages packages = {0}, roots = {0};
    VEC_EACH (line, &lines) {
        const bool is_root = **line == '+';
        if (!add_release(arena, *line + is_root, is_root ? &roots : &packages, error))
            return false;
    }
    json_add_string(answer, "unresolved", facts_of_dependencies(arena, config, &roots, &packages));
    const struct malware_facts facts = facts_of_malware(arena, config, &packages);
    cJSON *list = cJSON_AddArrayToObject(answer, "malware");
    VEC_EACH (malware, &facts.found) {
        cJSON *entry = json_append_object(list);
        json_add_string(entry, "package", package_with_range(arena, malware->package));
        json_add_string(entry, "advisory", malware->advisory);
    }
    json_add_string(answer, "unknown", facts.gaps.count ? facts.gaps.items[0] : NULL);
    return true;
}

static bool vet(struct program *program, struct error *error)
{
    struct config config;
    if (!read_arguments(program, error) || !config_load(&program->arena, &program->options, &config, error))
        return false;
    if (program->workspace && !config_tighten(&program->arena, program->workspace, &config, error))
        return false;
    cJSON *answer = json_object(&program->arena);
    if (!program->malware)
        assess_package(program, &config, answer);
    else if (!find_malware(&program->arena, &config, answer, error))
        return false;
    return (puts(json_print(&program->arena, answer)) >= 0 && fflush(stdout) == 0) ||
           fail_errno(error, "cannot write to standard output");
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
