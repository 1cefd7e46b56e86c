#include "gate/program.h"

#include "base/path.h"
#include "config/grant.h"
#include "validators/paths.h"

#include <string.h>
#include <unistd.h>

static const struct rule project_code_rule = {
    .effect = {.decides = true, .decision = DECISION_ALLOW, .grants = GRANT_WORKSPACE},
};

static const struct rule unknown_rule = {
    .effect = {.decides = true,
               .decision = DECISION_ASK,
               .code = "rule.unknown",
               .reason = "no rule knows this program",
               .grants = GRANT_WORKSPACE},
};

static bool is_changeable(const struct resolved *file)
{
    return region_writer(file->region) != WRITER_NONE;
}

static bool is_on_project_path(const struct check_context *context, const char *name)
{
    VEC_EACH (folder, &context->view->project_path)
        if (access(view_host_path(context->arena, context->view, path_join(context->arena, *folder, name)),
                   F_OK) == 0)
            return true;
    return false;
}

/* `./format` and `bin/test` only share a name with a known program; `node_modules/.bin/eslint` is one. */
static bool keeps_rule(const struct check_context *context, const struct rule *rule,
                       const struct resolved *file)
{
    const char *folder = path_parent(context->arena, file->path);
    return rule->local || ends_with(folder, "/node_modules/.bin") ||
           strings_contain(&context->view->project_path, folder);
}

static bool identify_file(struct check_context *context, struct rulebook *rulebook, const struct arg *name,
                          struct program *program, struct error *error)
{
    struct resolved named, target;
    const bool resolves = check_resolve(context, name->text, LAST_LINK_KEEP, &named) &&
                          check_resolve(context, name->text, LAST_LINK_FOLLOW, &target);
    /* A system program is no path argument: even the strict profile can run /bin/ls. */
    if (!resolves || target.region->place != PLACE_SYSTEM)
        paths_check(context, &(struct argument){.text = name->text, .arg = name, .role = ROLE_LIST});
    if (!resolves || !is_changeable(&named))
        return true;

    program->project_code = true;
    if (program->rule && keeps_rule(context, program->rule, &named))
        return true;
    program->rule = NULL;
    /* A symlink to rm is rm. */
    return is_changeable(&target) || rulebook_find(rulebook, path_name(target.path), &program->rule, error);
}

bool program_is_unknown(const struct rule *rule)
{
    return rule == &unknown_rule;
}

const char *program_full_name(struct arena *arena, const char *cwd, const char *word)
{
    return strchr(word, '/') ? path_join(arena, cwd, word) : word;
}

static bool is_approved(const struct check_context *context, const struct arg *name)
{
    return !name->unseen && strings_contain(&context->facts->approved_programs,
                                            program_full_name(context->arena, context->cwd, name->text));
}

/* A runner's `rimraf@5` or `black==24.1` is still that program. */
static const char *rule_name(struct arena *arena, const char *word, bool tool)
{
    return tool && !strchr(word, '/') ? arena_copy(arena, word, strcspn(word, "@=<>~![")) : path_name(word);
}

bool program_identify(struct check_context *context, struct rulebook *rulebook, const struct arg *name,
                      bool tool, struct program *program, struct error *error)
{
    *program = (struct program){0};
    if (!rulebook_find(rulebook, rule_name(context->arena, name->text, tool), &program->rule, error))
        return false;
    if (strchr(name->text, '/')) {
        if (!identify_file(context, rulebook, name, program, error))
            return false;
    } else {
        program->project_code =
            tool || (!program->rule && *name->text && is_on_project_path(context, name->text));
    }
    if (!program->rule)
        program->rule =
            program->project_code || is_approved(context, name) ? &project_code_rule : &unknown_rule;
    return true;
}
