/* Lines such as `eval "$(mise activate bash)"`, which put a toolchain on PATH. */
#include "base/path.h"
#include "data/activations.h"
#include "steps/internal.h"
#include "view/programs.h"

#include <string.h>

static const struct activation {
    const char *program, *words, *file, *on_path, *wrapper;
} activations[] = DATA_ACTIVATIONS;

static bool activate(struct adviser *adviser, const struct activation *row)
{
    const struct view *view = adviser->task.gate->view;
    branches_set_status(&adviser->branches, true);
    if ((!row->on_path && !row->wrapper) ||
        (row->program && !view_find_program(adviser->arena, view, row->program)))
        return true;
    VEC_EACH (folder, &view->trusted_path)
        if (row->on_path && strstr(*folder, row->on_path))
            return true;
    if (!row->wrapper)
        return advice_blocked(adviser,
                              "That toolchain is not on PATH here. Run its programs by their paths.");
    branches_set(&adviser->branches, ADVICE_WRAPPER, row->wrapper);
    return true;
}

/* The command in a word that is one `$(...)` and nothing else, if its words are plain. */
static const struct script_node *substituted_command(struct arena *arena, const struct script_word *word)
{
    const struct word_mark *mark = word->token.marks.items;
    if (word->token.marks.count != 1 || mark->kind != MARK_SUBSTITUTION ||
        word->source[mark->span.start] != '$' ||
        strlen(word->token.word.text) != mark->span.end - mark->span.start)
        return NULL;
    const struct script_node *command = script_only_command(
        script_read(arena, word->source + mark->span.start + 2, mark->span.end - mark->span.start - 3));
    if (!command || command->words.count < 2)
        return NULL;
    VEC_EACH (each, &command->words)
        if (each->token.marks.count)
            return NULL;
    return command;
}

bool advice_take_eval(struct adviser *adviser, const struct script_node *node)
{
    const struct script_node *command =
        node->words.count == 2 ? substituted_command(adviser->arena, &node->words.items[1]) : NULL;
    for (const struct activation *row = activations; command && row < activations + COUNT_OF(activations);
         row++)
        if (row->program && equals(path_name(command->words.items[0].token.word.text), row->program) &&
            is_among(command->words.items[1].token.word.text, row->words))
            return activate(adviser, row);
    return advice_blocked(
        adviser, "eval is not run. Send the command itself, with `NAME=value` before it for each variable.");
}

bool advice_take_sourced(struct adviser *adviser, const char *path)
{
    for (const struct activation *row = activations; row < activations + COUNT_OF(activations); row++)
        if (row->file && ends_with(path, row->file))
            return activate(adviser, row);
    return advice_blocked(adviser, ends_with(path, "/bin/activate")
                                       ? "Only the workspace's .venv and venv are on PATH. Run this one's "
                                         "programs by path, as in DIR/bin/python."
                                       : NULL);
}
