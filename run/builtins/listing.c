#include "run/builtins/listing.h"

#include "base/quote.h"

#include <string.h>

bool listing_is_minor(const struct reply *reply, const char *path, bool disposable)
{
    return disposable || view_region(&reply->session->view, path)->place == PLACE_GIT;
}

size_t listing_limit(const struct reply *reply)
{
    return reply->call->all || (reply->call->json && !reply->for_agent) ? SIZE_MAX : LISTING_MAX_ROWS;
}

static void print_row(const struct reply *reply, const struct row *row)
{
    ARENA_SCOPED(arena);
    reply_line(reply, "%-8s %s%s%s", row->action, quote_word(&arena, reply_path(reply, row->path)),
               row->why ? ": " : "", row->why ? row->why : "");
    if (row->diff)
        (void)reply->out.write(reply->out.context, row->diff, strlen(row->diff));
}

void listing_print(const struct reply *reply, const struct listing *listing)
{
    size_t shown = 0, minor = 0;
    VEC_EACH (row, listing) {
        if (row->minor && !reply->call->all) {
            minor++;
        } else if (shown < listing_limit(reply)) {
            print_row(reply, row);
            shown++;
        }
    }
    if (shown + minor < listing->count)
        reply_line(reply, "%zu more; --all lists them", listing->count - shown - minor);
    if (minor)
        reply_line(reply, "%zu in git's or disposable folders; --all lists them", minor);
}

static void add_row(cJSON *array, const struct row *row)
{
    ARENA_SCOPED(arena);
    cJSON *object = json_append_object(array);
    json_add_string(object, "action", row->action);
    json_add_string(object, "path", row->path);
    if (!equals(quote_utf8(&arena, row->path, strlen(row->path)), row->path))
        json_add_string(object, "quoted", quote_word(&arena, row->path));
    json_add_string(object, "why", row->why);
    json_add_string(object, "diff", row->diff);
}

void listing_add_json(const struct reply *reply, const struct listing *listing, cJSON *object,
                      const char *name)
{
    cJSON *array = cJSON_AddArrayToObject(object, name);
    size_t shown = 0;
    for (int minor = 0; minor <= 1; minor++) {
        VEC_EACH (row, listing) {
            if (row->minor == minor && shown < listing_limit(reply)) {
                add_row(array, row);
                shown++;
            }
        }
    }
    if (shown < listing->count)
        json_add_count(object, arena_printf(reply->arena, "%s_left_out", name), listing->count - shown);
}
