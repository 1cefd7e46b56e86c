/* base/memfile.h: bytes as a file that has no name anywhere. */
#ifndef SAFESH_BASE_MEMFILE_H
#define SAFESH_BASE_MEMFILE_H

#include <stddef.h>

/* A close-on-exec descriptor at the start of the bytes, or -1 with errno set. */
int memfile_open(const char *bytes, size_t length);

#endif
