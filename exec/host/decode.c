#include "exec/host/decode.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "exec/host/libexec.h"

#include <inttypes.h>
#include <string.h>

enum { OUTPUT_MAX_BYTES = 256 << 20, CACHED_MAX_BYTES = 8 << 20, UNSAVED_MAX = 8192 };

struct decoded {
    const char *document, *answer;
};

static struct unsaved {
    struct arena arena;
    VEC_FIELDS(struct decoded);
} unsaved;

static void forget(void)
{
    arena_release(&unsaved.arena);
    unsaved = (struct unsaved){0};
}

/* It holds the answer's line and then the document, so that equal hashes cannot mislead. */
static const char *cache_path(struct arena *arena, const char *state, const char *document)
{
    return arena_printf(arena, "%s/%s/%016" PRIx64, state, DECODE_FOLDER, stable_hash(document));
}

static const char *recall(struct arena *arena, const char *state, const char *document)
{
    VEC_EACH (known, &unsaved)
        if (equals(known->document, document))
            return arena_string(arena, known->answer);
    struct text cached = {.arena = arena};
    struct error error;
    if (!file_read(cache_path(arena, state, document), CACHED_MAX_BYTES, &cached, &error))
        return NULL;
    const char *start = text_string(&cached), *end = strchr(start, '\n');
    return end && equals(end + 1, document) ? arena_copy(arena, start, (size_t)(end - start)) : NULL;
}

/* The answers that safesh-decode gave before it ended. `error` says why any are missing. */
static struct strings run_decoder(struct arena *arena, const char *input, struct error *error)
{
    const char *program = libexec_find(arena, "safesh-decode", error);
    const char *const argv[] = {program, NULL};
    struct text output = {.arena = arena};
    const struct subprocess decoder = {program, argv, .input = input, .max_bytes = OUTPUT_MAX_BYTES};
    if (program)
        error_set(error, false, "safesh-decode gave no answer (status %d)",
                  subprocess_run(&decoder, &output));
    struct strings lines = strings_split(arena, text_string(&output), "\n");
    lines.count -= lines.count && !ends_with(text_string(&output), "\n");
    return lines;
}

struct strings decode_documents(struct arena *arena, const char *state, const struct strings *documents)
{
    if (unsaved.count > UNSAVED_MAX)
        forget();
    struct strings answers = {0};
    struct text input = {.arena = arena};
    VEC_EACH (document, documents) {
        VEC_PUSH(arena, &answers, state ? recall(arena, state, *document) : NULL);
        if (!answers.items[answers.count - 1])
            text_printf(&input, "%zu\n%s", strlen(*document), *document);
    }
    if (!input.length)
        return answers;
    struct error error;
    const struct strings lines = run_decoder(arena, text_string(&input), &error);
    cJSON *failure = json_object(arena);
    json_add_string(failure, "error", error.text);
    for (size_t i = 0, next = 0; i < answers.count; i++) {
        if (answers.items[i])
            continue;
        const bool answered = next < lines.count;
        answers.items[i] = answered ? lines.items[next++] : json_print(arena, failure);
        if (answered && state)
            VEC_PUSH(&unsaved.arena, &unsaved,
                     (struct decoded){arena_string(&unsaved.arena, documents->items[i]),
                                      arena_string(&unsaved.arena, answers.items[i])});
    }
    return answers;
}

void decode_save(const char *state)
{
    ARENA_SCOPED(arena);
    struct error error;
    bool working = unsaved.count && folder_make(path_join(&arena, state, DECODE_FOLDER), &error);
    VEC_EACH (known, &unsaved) {
        const char *contents = arena_printf(&arena, "%s\n%s", known->answer, known->document);
        working = working && file_replace(cache_path(&arena, state, known->document), contents,
                                          strlen(contents), &error);
    }
    forget();
}
