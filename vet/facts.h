/* vet/facts.h: what the registries, GitHub and OSV say about a package. Every text in it is a stranger's. */
#ifndef SAFESH_VET_FACTS_H
#define SAFESH_VET_FACTS_H

#include "config/config.h"
#include "config/package_name.h"

#include <time.h>

/* Zero, so that a fact nobody fetched allows nothing. NONE is a definite answer: there is no such thing. */
enum knowledge { FACT_UNKNOWN, FACT_NONE, FACT_KNOWN };

struct release {
    const char *version;
    time_t published;    /* 0 until known. */
    bool date_estimated; /* It may be older. */
    bool yanked, install_script;
    const char *deprecated; /* The publisher's message, or NULL. */
    struct strings tags;    /* Such as npm's `latest`. */
    const char *listed_as;  /* The package's name as its registry spells it: serde_json for serde-json. */
    bool second_hand;       /* From deps.dev, so facts_of_release has yet to ask the registry. */
};

struct advisory {
    const char *id, *summary;
    bool malware, serious; /* Serious is high or critical, or of a severity that cannot be told. */
};

struct package_facts {
    struct package package;  /* For Go, the module that holds `import_path`. */
    const char *import_path; /* The name that was asked for. */
    enum knowledge exists;
    const char *description, *repository;
    bool repository_attested, archived, seized;
    time_t created; /* 0 if unknown. */
    enum knowledge has_stars,
        has_downloads; /* NONE: its repository, if any, shows no stars; its registry keeps no count. */
    uint64_t stars, weekly_downloads;
    uint64_t dependents; /* Packages that depend on its latest version. 0 if unknown. */
    VEC(struct release) releases;
    struct strings gaps; /* Why each unknown fact is unknown, in words. */
};

struct release_facts {
    enum knowledge has_advisories;
    VEC(struct advisory) advisories; /* While unknown, those seen before the answer broke off. */
    struct strings gaps;
};

/* Neither can fail: what cannot be had stays unknown. */
void facts_of_package(struct arena *arena, const struct config *config, const struct package *package,
                      struct package_facts *facts);
/* Also fills in what the list of releases did not tell, such as a Go version's date. */
void facts_of_release(struct arena *arena, const struct config *config, const struct package_facts *package,
                      struct release *release, struct release_facts *facts);

struct malware {
    const struct package *package;
    const char *advisory;
};

struct malware_facts {
    VEC(struct malware) found;
    struct strings gaps; /* Empty only if every package was looked up. */
};

/* Adds what deps.dev resolves each of `roots` to depend on to `packages`. Gives why that is incomplete, or
 * NULL. */
const char *facts_of_dependencies(struct arena *arena, const struct config *config,
                                  const struct packages *roots, struct packages *packages);
/* Each package has an exact version as its range. */
struct malware_facts facts_of_malware(struct arena *arena, const struct config *config,
                                      const struct packages *packages);

#endif
