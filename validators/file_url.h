/* validators/file_url.h: a `file:` URL is a path by another spelling. */
#ifndef SAFESH_VALIDATORS_FILE_URL_H
#define SAFESH_VALIDATORS_FILE_URL_H

#include "validators/context.h"

/* The path that `text` names, or NULL if it is no such URL. */
const char *file_url_path(struct arena *arena, const char *text);

/* The check `file-urls`: judges those among the operands and in `--url`. They are read, unless the operand's
 * role is to be written or there is an `--upload-file`. */
check_function file_urls_check;

#endif
