/* config/packages.h: the package gate's defaults, and the checks that span its keys, for config.c. */
#ifndef SAFESH_CONFIG_PACKAGES_H
#define SAFESH_CONFIG_PACKAGES_H

#include "config/config.h"

extern const struct package_settings config_package_defaults;

/* Fills in what follows from the choice of reviewer, once every key has been read. */
MUST_CHECK bool config_settle_packages(struct config *config, struct error *error);

#endif
