#include "tests/gate/expansion.h"

#include "base/path.h"
#include "tests/support/fixture.h"

struct check_context expansion_context(struct arena *arena, const char *folder, const char *home,
                                       enum profile profile)
{
    struct config *config = ARENA_NEW(arena, struct config);
    struct view *view = ARENA_NEW(arena, struct view);
    *config = (struct config){.home = home, .profile = profile};
    *view = (struct view){.workspace = folder, .home = home};
    VEC_PUSH(arena, &view->regions,
             (struct region){.path = "/private",
                             .host = path_join(arena, fixture.root, "private"),
                             .place = PLACE_SCRATCH});
    VEC_PUSH(arena, &view->regions,
             (struct region){.path = folder, .host = folder, .place = PLACE_WORKSPACE});
    return (struct check_context){
        .arena = arena, .config = config, .view = view, .cwd = folder, .finding.decision = DECISION_ALLOW};
}

struct args expansion_args(struct check_context *context, const struct command *command)
{
    struct args args = {0};
    VEC_EACH (word, &command->words)
        expand_word(context, word, &args);
    return args;
}
