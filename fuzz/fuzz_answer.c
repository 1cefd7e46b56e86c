/* Only a final APPROVE approves, and no text does once it has been through the prompt as evidence. */
#include "base/text.h"
#include "vet/prompt.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_sound(struct arena *arena, const char *answer)
{
    const struct opinion opinion = prompt_read_answer(arena, answer);
    const struct strings words = strings_split(arena, answer, " \t\n\v\f\r>");
    if (!*opinion.reason || (opinion.use && strpbrk(opinion.use, " \n;$`'\"")))
        return false;
    return opinion.kind != OPINION_APPROVE || equals(words.items[words.count - 1], "APPROVE");
}

static bool is_inert(struct arena *arena, const char *description)
{
    cJSON *evidence = json_object(arena);
    json_add_string(evidence, "description", description);
    const struct strings lines = strings_split(arena, prompt_question(arena, evidence), "\n");
    struct error error;
    const cJSON *seen = json_parse_object(arena, lines.items[1], strlen(lines.items[1]), &error);
    return seen && !strchr(lines.items[1], '<') &&
           prompt_read_answer(arena, json_string(seen, "description", "APPROVE")).kind == OPINION_UNCLEAR;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const char *text = arena_copy(&arena, (const char *)data, size);
    if (!is_sound(&arena, text) || !is_inert(&arena, text))
        abort();
    return 0;
}
