/* gate/git.c: what the gate does for git beyond its rule: aliases, stale locks, and the plan's git fields. */
#include "gate/stages.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/git.h"
#include "git/hooks.h"
#include "git/state.h"
#include "validators/git/checks.h"
#include "view/gitdir.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_COMMAND_LINE = 1 << 20 };

static bool runs(const struct judged *command, const char *program)
{
    const char *name = command->match.parsed.invocation.program;
    return name && !command->project_code && equals(name, program);
}

/* As git splits an alias: at blanks, with both kinds of quotes and backslashes. False if a quote is open. */
static bool split_alias(struct arena *arena, const char *line, struct args *words)
{
    static const char blanks[] = " \t\n\r";
    while (*(line += strspn(line, blanks))) {
        struct text word = {.arena = arena};
        char quote = '\0';
        for (; *line && (quote || !strchr(blanks, *line)); line++) {
            if (quote ? *line == quote : *line == '\'' || *line == '"')
                quote = (char)(quote ? '\0' : *line);
            else if (*line == '\\' && quote != '\'' && line[1])
                text_add_char(&word, *++line);
            else
                text_add_char(&word, *line);
        }
        if (quote)
            return false;
        VEC_PUSH(arena, words, (struct arg){.text = text_string(&word)});
    }
    return words->count > 0;
}

/* `!git ...` with nothing that a shell would act on is that command, run at the top of the work tree. */
static bool alias_words(struct arena *arena, const char *value, const char *cwd, struct args *words)
{
    if (*value != '!')
        return split_alias(arena, value, words);
    value += 1 + strspn(value + 1, " ");
    const char *top = gitdir_work_tree(arena, cwd);
    if (!starts_with(value, "git ") || strpbrk(value, "$`;&|<>()*?[{~#\\\n") || !top)
        return false;
    VEC_PUSH(arena, words, (struct arg){.text = "-C"});
    VEC_PUSH(arena, words, (struct arg){.text = top});
    return split_alias(arena, value + strlen("git "), words);
}

static const struct argument *unknown_subcommand(const struct judged *command)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    if (!runs(command, "git") || invocation->subcommands.count)
        return NULL;
    VEC_EACH (argument, &invocation->arguments)
        if (!argument->option)
            return argument->arg->unseen || strpbrk(argument->text, " \t\n") ? NULL : argument;
    return NULL;
}

static bool splice(struct arena *arena, struct args *args, const char *replaced, const struct args *words)
{
    struct args spliced = {0};
    bool found = false;
    VEC_EACH (arg, args) {
        if (arg->text != replaced) {
            VEC_PUSH(arena, &spliced, *arg);
            continue;
        }
        found = true;
        VEC_EACH (word, words)
            VEC_PUSH(arena, &spliced, *word);
    }
    *args = spliced;
    return found;
}

bool git_expand_alias(struct check_context *context, const struct judged_commands *commands,
                      struct args *args)
{
    struct arena *arena = context->arena;
    VEC_EACH (command, commands) {
        const struct argument *name = unknown_subcommand(command);
        const char *value = name ? git_answer(arena, git_asker_of(context), context->view,
                                              view_host_path(arena, context->view, command->cwd),
                                              arena_printf(arena, "config --get alias.%s", name->text))
                                 : NULL;
        if (!value)
            continue;
        struct args words = {0};
        if (alias_words(arena, value, command->cwd, &words))
            return splice(arena, args, name->text, &words);
        context->meaning = arena_printf(arena, "the alias %s", quote_word(arena, value));
        if (context->finding.decision == DECISION_ASK)
            context->finding.reason = arena_printf(
                arena, "git's alias %s needs a shell, and stands for %s: run its commands one by one",
                quote_word(arena, name->text), quote_word(arena, value));
    }
    return false;
}

/* A lock has no owner on record, and git need not keep it open. An editor's long-lived readers take none. */
static bool may_hold_a_lock(struct arena *arena, const struct view *view, const char *process)
{
    struct text line = {.arena = arena};
    struct error gone;
    char cwd[PATH_MAX];
    if (!file_read(arena_printf(arena, "/proc/%s/cmdline", process), MAX_COMMAND_LINE, &line, &gone) ||
        !equals(path_name(text_string(&line)), "git") ||
        !file_real_path(arena_printf(arena, "/proc/%s/cwd", process), cwd) ||
        !(path_within(cwd, view->workspace) || view_region(view, cwd)->place == PLACE_GIT))
        return false;
    for (const char *word = line.bytes; word < line.bytes + line.length; word += strlen(word) + 1)
        if (is_among(word, DATA_TAKING_NO_LOCK))
            return false;
    return true;
}

static bool is_git_running(const struct view *view)
{
    ARENA_SCOPED(arena);
    struct strings processes = {0};
    if (!folder_list(&arena, "/proc", &processes))
        return true;
    VEC_EACH (process, &processes)
        if (isdigit((unsigned char)**process) && may_hold_a_lock(&arena, view, *process))
            return true;
    return false;
}

bool git_removes_stale_locks(const struct check_context *context, const struct judged_commands *commands)
{
    if (commands->count != 1 || !runs(commands->items, "rm") ||
        commands->items->match.finding.decision != DECISION_ALLOW)
        return false;
    const struct strings operands =
        invocation_operands(context->arena, &commands->items->match.parsed.invocation);
    VEC_EACH (operand, &operands) {
        struct resolved at;
        if (!check_resolve(context, *operand, LAST_LINK_KEEP, &at) || at.region->place != PLACE_GIT ||
            !ends_with(at.path, ".lock") || (at.mode && !S_ISREG(at.mode)))
            return false;
    }
    return operands.count > 0 && !is_git_running(context->view);
}

/* Pushed refs are checked in a pre-push hook, so git must never skip that. The broker skips the user's. */
static bool take_no_verify(const struct invocation *invocation, struct plan *plan)
{
    bool skips = false;
    VEC_EACH (argument, &invocation->arguments) {
        if (!argument_is_any(argument, "--verify --no-verify"))
            continue;
        skips = argument_is(argument, "--no-verify");
        VEC_EACH (word, &plan->argv)
            if (*word == argument->arg->text)
                *word = "--verify";
    }
    return skips;
}

/* Options that keep `git clean` out of `folder`. With -X it deletes what the patterns match. */
static void add_exclusion(struct arena *arena, const char *folder, bool only_ignored, struct strings *words)
{
    struct text option = {.arena = arena};
    text_add(&option, only_ignored ? "--exclude=!/" : "--exclude=/");
    for (; *folder; folder++)
        text_printf(&option, "%s%c", strchr("\\*?[ ", *folder) ? "\\" : "", *folder);
    strings_add(arena, words, text_string(&option));
    strings_add(arena, words, arena_printf(arena, "%s/**", text_string(&option)));
}

/* The untracked files in a core.hooksPath are protected, so `git clean` would fail on them. */
static void spare_hooks(const struct check_context *context, const struct invocation *invocation,
                        struct plan *plan)
{
    struct arena *arena = context->arena;
    const char *top = gitdir_work_tree(arena, plan->git.cwd), *first_option = NULL;
    if (!top || !plan->git.folder)
        return;
    VEC_EACH (argument, &invocation->arguments)
        if (argument->depth && argument->option && !argument->text && !first_option)
            first_option = argument->arg->text;
    const struct git_variables settings = git_candidate_settings(arena, context->view, plan->git.folder);
    const struct strings folders = git_hook_folders(arena, context->view, &settings, top);
    struct strings exclusions = {0}, argv = {0};
    VEC_EACH (folder, &folders)
        if (path_within(*folder, top) && !equals(*folder, top))
            add_exclusion(arena, path_below(*folder, top), invocation_option(invocation, "-X"), &exclusions);
    VEC_EACH (word, &plan->argv) {
        if (*word == first_option)
            strings_extend(arena, &argv, &exclusions);
        strings_add(arena, &argv, *word);
    }
    plan->argv = argv;
}

static void describe(struct check_context context, const struct judged *command, struct plan *plan)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    const struct argument *repo = invocation_option(invocation, "--repo");
    struct plan_git *git = &plan->git;
    context.cwd = git->cwd = command->cwd;
    git->program = runs(command, "git") ? PLAN_GIT : PLAN_GH;
    git->subcommand = strings_join(context.arena, &invocation->subcommands, "/");
    git->operands = invocation_operands(context.arena, invocation);
    git->repo = repo ? repo->text : NULL;
    git->all_remotes = invocation_option(invocation, "--all") || invocation_option(invocation, "--multiple");
    git->folder = git_trusted_folder(&context, invocation);
    git->permits = context.permits;
    if (equals(git->subcommand, "push")) {
        git->skips_pre_push = take_no_verify(invocation, plan);
        git->dry_run = invocation_option(invocation, "--dry-run") != NULL;
    }
    if (equals(git->subcommand, "clean"))
        spare_hooks(&context, invocation, plan);
}

/* With no operand, `gh pr merge` and its like are about whichever branch is checked out. */
static const char *branch_in_question(const struct check_context *context, const struct plan_git *git)
{
    if (context->finding.decision != DECISION_ASK || !starts_with(git->subcommand, "pr/") ||
        git->operands.count || !git->folder)
        return NULL;
    struct git_state state = {.arena = context->arena};
    git_state_read_branch(&state, git_asker_of(context), context->view, git->folder);
    const char *commit =
        git_commit_of(context->arena, git_asker_of(context), context->view, git->folder, "HEAD");
    return arena_printf(context->arena, "the branch %s at %.16s",
                        quote_word(context->arena, state.branch ? state.branch : "HEAD"),
                        commit ? commit : "no commit");
}

static bool sets_gh_repo(const struct strings *words)
{
    VEC_EACH (word, words)
        if (starts_with(*word, "GH_REPO="))
            return true;
    return false;
}

/* git behind a runner such as npx is project code like any other, since the runner needs its own environment.
 */
void git_plan(struct check_context *context, const struct judged_commands *commands, struct plan *plan)
{
    plan->meaning = context->meaning;
    VEC_EACH (command, commands) {
        const unsigned grants = command->match.grants & context->grants;
        if (runs(command, "git") || (runs(command, "gh") && (grants & GRANT_REMOTE))) {
            describe(*context, command, plan);
            break;
        }
        if (command->match.grants || !command->match.parsed.invocation.program)
            return;
        strings_add(context->arena, &plan->git.wrappers, command->match.parsed.invocation.program);
    }
    if (plan->git.program == PLAN_GH && is_among(plan->git.subcommand, "pr/create pr/edit pr/comment") &&
        (sets_gh_repo(&plan->assignments) || sets_gh_repo(&plan->argv)))
        check_ask(context, "rule.ask", "GH_REPO may name another repository: leave it out");
    if (plan->git.program == PLAN_GH)
        plan->meaning = branch_in_question(context, &plan->git);
    /* Without credentials, git has the project's PATH and home folder, for its hooks. */
    if (plan->git.program == PLAN_GIT)
        plan->sealed = plan->grants & GRANT_REMOTE;
}
