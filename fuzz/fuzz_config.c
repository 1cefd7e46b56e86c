/* Any bytes give either an error that names the file, or settings that the other layers can rely on. */
#include "base/text.h"
#include "config/config.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool all_absolute(const struct strings *paths)
{
    VEC_EACH (path, paths)
        if (**path != '/')
            return false;
    return true;
}

static bool is_sound(const struct config *config)
{
    const struct limits *limits = &config->limits;
    return limits->timeout && limits->timeout <= limits->max_timeout && limits->max_timeout <= INT32_MAX &&
           limits->memory && limits->memory <= limits->memory_total && limits->processes && limits->output &&
           all_absolute(&config->paths.read) && all_absolute(&config->paths.write) &&
           strings_contain(&config->paths.protect, ".safesh.yaml");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct config config = {.home = "/home/user", .file = "config.yaml"};
    struct error error = {0};
    const bool parsed = config_parse(&arena, (const char *)data, size, &config, &error);
    if (parsed ? !is_sound(&config) : !starts_with(error.text, "config.yaml:"))
        abort();
    return 0;
}
