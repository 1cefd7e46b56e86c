/* A list of steps is refused with a reason, or else survives being stored for `continue` and read back. */
#include "run/call.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *stored(struct arena *arena, const struct steps *steps)
{
    cJSON *record = json_object(arena);
    steps_add_json(record, "steps", steps);
    return json_print(arena, record);
}

static bool read_list(struct arena *arena, const char *bytes, size_t length, struct call_input *input)
{
    struct text text = {.arena = arena};
    struct error error = {""};
    text_add_bytes(&text, bytes, length);
    const bool accepted = call_input_from_text(arena, &text, input, &error);
    assert(accepted ? input->steps.count >= 1 && input->steps.count <= STEPS_MAX : *error.text != '\0');
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct call_input first = {0}, second = {0};
    if (!read_list(&arena, (const char *)data, size, &first))
        return 0;
    const char *line = stored(&arena, &first.steps);
    assert(read_list(&arena, line, strlen(line), &second) && equals(line, stored(&arena, &second.steps)));
    return 0;
}
