/* tests/support/services.h: the registries' metadata, GitHub, deps.dev and OSV, on mock servers. */
#ifndef SAFESH_TESTS_SUPPORT_SERVICES_H
#define SAFESH_TESTS_SUPPORT_SERVICES_H

#include "tests/support/mock.h"

#define LISTED(type, ...) ((const struct type[]){__VA_ARGS__, {0}})
#define RELEASES(...) LISTED(listed_release, __VA_ARGS__)
#define ADVISORIES(...) LISTED(listed_advisory, __VA_ARGS__)

struct listed_advisory {
    const char *id;       /* One that starts with MAL- is malware. */
    const char *severity; /* LOW, MODERATE, HIGH, CRITICAL or NULL. */
};

struct listed_release {
    const char *version;
    unsigned age_hours; /* 0 is as old as the package. */
    bool yanked, install_script;
    const char *deprecated;
    const struct listed_advisory *advisories;
};

/* What is left zero is that of an old and popular package, with the one release 1.0.0 (v1.0.0 in Go). */
struct listed_package {
    const char *package; /* ECOSYSTEM:NAME */
    const char *description;
    unsigned age_days, stars, weekly_downloads;
    bool no_repository, archived, attested;
    const struct listed_release *releases; /* The last is the latest. */
};

/* Each service lies below a path named as its setting is: /npm, /npm_downloads, /github, /osv and so on.
 * So it needs another mock than mock_npm_package and its like. Unlisted packages get 404. */
struct mock services_start(void);
/* `urls: {...}`, on one line, to go under `packages:` in the configuration. */
const char *services_urls(const struct mock *services);
/* The repository is github.com/mock/NAME, with a dash for each odd character. A Go module on GitHub is its
 * own. Also empties the fixture's cache of facts, so a package can be listed anew. */
void services_list(const struct mock *services, const struct listed_package *listing);
#define SERVICES_LIST(services, ...) \
    services_list((services), &(struct listed_package){.package = __VA_ARGS__})

#endif
