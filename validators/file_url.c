#include "validators/file_url.h"

#include "base/percent.h"
#include "validators/paths.h"

#include <string.h>
#include <strings.h>

const char *file_url_path(struct arena *arena, const char *text)
{
    static const char scheme[] = "file:";
    if (strncasecmp(text, scheme, strlen(scheme)) != 0)
        return NULL;
    const char *path = text + strlen(scheme);
    if (starts_with(path, "//"))
        path = strchrnul(path + 2, '/'); /* Past the host. */
    const size_t length = strcspn(path, "?#");
    return length ? percent_decode(arena, path, length) : NULL;
}

void file_urls_check(struct check_context *context, const struct invocation *invocation)
{
    const bool uploads = invocation_option(invocation, "--upload-file") != NULL;
    VEC_EACH (argument, &invocation->arguments) {
        if (!argument->text || (argument->option && !argument_is(argument, "--url")))
            continue;
        const struct arg path = {.text = file_url_path(context->arena, argument->text)};
        const enum role role = uploads || argument->role == ROLE_WRITE ? ROLE_WRITE : ROLE_READ;
        if (path.text)
            paths_check(context, &(struct argument){.text = path.text, .arg = &path, .role = role});
    }
}
