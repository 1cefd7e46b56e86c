/* vet/versions/filter.h: which of some versions a tool would keep for a requirement. Needs no facts. */
#ifndef SAFESH_VET_VERSIONS_FILTER_H
#define SAFESH_VET_VERSIONS_FILTER_H

#include "config/package_name.h"

/* None if the package's range cannot be read. */
struct strings range_filter(struct arena *arena, const struct package *package,
                            const struct strings *versions);

#endif
