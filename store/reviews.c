#include "store/reviews.h"

#include "base/file.h"
#include "base/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { REVIEWS_VERSION = 1, REVIEW_MAX_BYTES = 4 << 20 };

int reviews_claim(const char *state, const char *package, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *folder = path_join(&arena, state, "reviews");
    if (!folder_make(folder, error))
        return -1;
    const char *path = arena_printf(&arena, "%s/%016" PRIx64 ".json", folder, stable_hash(package));
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0) {
        error_set(error, true, "cannot open %s", path);
        fd_close(&fd);
    }
    return fd;
}

bool reviews_read(struct arena *arena, int claim, struct shared_review *review)
{
    struct text text = {.arena = arena};
    if (!fd_read_all(claim, REVIEW_MAX_BYTES, &text))
        return false;
    struct error damage;
    const cJSON *object = json_parse_object(arena, text_string(&text), text.length, &damage);
    review->question = json_string(object, "question", NULL);
    review->answer = json_string(object, "answer", NULL);
    return json_count_of(object, "version") == REVIEWS_VERSION && review->question && review->answer &&
           json_count(json_member(object, "time_ms"), &review->time_ms);
}

bool reviews_write(int claim, const struct shared_review *review)
{
    ARENA_SCOPED(arena);
    cJSON *object = json_object(&arena);
    json_add_count(object, "version", REVIEWS_VERSION);
    json_add_string(object, "question", review->question);
    json_add_string(object, "answer", review->answer);
    json_add_count(object, "time_ms", review->time_ms);
    const char *line = json_print(&arena, object);
    return ftruncate(claim, 0) == 0 && fd_write_all(claim, line, strlen(line));
}
