#include "store/checked.h"

#include "base/file.h"
#include "base/path.h"
#include "store/state.h"

#include <stdlib.h>
#include <string.h>

/* Then a line for each digest, oldest first: DIGEST UNTIL. */
static const char HEADING[] = "safesh checked 1\n";
enum { CHECKED_MAX_LINES = 10000, CHECKED_MAX_BYTES = 4 << 20 };

static struct strings live_lines(struct arena *arena, const char *state)
{
    struct text text = {.arena = arena};
    struct strings live = {0};
    struct error ignored;
    if (!file_read(path_join(arena, state, "checked"), CHECKED_MAX_BYTES, &text, &ignored) ||
        !starts_with(text_string(&text), HEADING))
        return live;
    const struct strings lines = strings_split(arena, text.bytes + strlen(HEADING), "\n");
    const time_t now = time(NULL);
    VEC_EACH (line, &lines)
        if (ends_with(*line, " 0") || strtoll(strchrnul(*line, ' '), NULL, 10) > now)
            strings_add(arena, &live, *line);
    return live;
}

struct strings checked_load(struct arena *arena, const char *state)
{
    struct strings digests = live_lines(arena, state);
    VEC_EACH (line, &digests)
        *line = arena_copy(arena, *line, strcspn(*line, " "));
    strings_sort(&digests);
    return digests;
}

bool checked_add(const char *state, const struct strings *digests, time_t until, struct error *error)
{
    ARENA_SCOPED(arena);
    if (!digests->count)
        return true;
    FD_SCOPED lock = state_open_locked(path_join(&arena, state, "checked.lock"), 0, error);
    if (lock < 0)
        return false;
    struct strings lines = live_lines(&arena, state);
    const struct strings known = checked_load(&arena, state);
    VEC_EACH (digest, digests)
        if (!strings_sorted_contain(&known, *digest))
            strings_add(&arena, &lines, arena_printf(&arena, "%s %lld", *digest, (long long)until));
    struct text text = {.arena = &arena};
    text_add(&text, HEADING);
    for (size_t i = lines.count > CHECKED_MAX_LINES ? lines.count - CHECKED_MAX_LINES : 0; i < lines.count;
         i++)
        text_printf(&text, "%s\n", lines.items[i]);
    return file_replace(path_join(&arena, state, "checked"), text.bytes, text.length, error);
}
