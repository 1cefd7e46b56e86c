/* vet/sources/sources.h: the sources of facts, one file each, and what they share.
 *
 * gather.c is the way in. For a package it asks the ecosystem's registry, which lists the releases and may
 * name a repository, and then repository.c for the stars and whether that repository is the package's own.
 * For a release it asks osv.c for the advisories. deps_dev.c supplies what a registry lacks.
 *
 * A source makes its requests through query.h, which sends those that are made together at the same time
 * (http.h) and keeps the replies for a while (cache.h). A source decides nothing: it fills in vet/facts.h,
 * and vet/policy.c judges that.
 *
 * Replies are untrusted. One that is missing or malformed leaves its fact unknown, and adds a gap that says
 * why. */
#ifndef SAFESH_VET_SOURCES_SOURCES_H
#define SAFESH_VET_SOURCES_SOURCES_H

#include "vet/facts.h"
#include "vet/sources/query.h"

/* Each registry fills in what it knows of `facts->package`. */
void npm_package(struct research *research, struct package_facts *facts);
void pypi_package(struct research *research, struct package_facts *facts);
void cargo_package(struct research *research, struct package_facts *facts);
void go_package(struct research *research, struct package_facts *facts);
void rubygems_package(struct research *research, struct package_facts *facts);
void maven_package(struct research *research, struct package_facts *facts);

/* These complete a release. If they cannot, it is left with no date. */
void npm_release(struct research *research, const char *name, struct release *release);
void pypi_release(struct research *research, const char *name, struct release *release);
void go_release(struct research *research, const char *name, struct release *release);

void deps_dev_add_dependencies(struct research *research, const struct packages *roots,
                               struct packages *packages);
struct query *deps_dev_ask_versions(struct research *research, const struct package *package);
/* Stands in for a registry whose reply is too large. */
void deps_dev_package(struct research *research, struct package_facts *facts);
/* Dates the releases that are already listed. */
void deps_dev_read_dates(struct query *versions, struct package_facts *facts);
struct query *deps_dev_ask_links(struct research *research, const struct package_facts *facts);
struct query *deps_dev_ask_dependents(struct research *research, const struct package_facts *facts);
/* Finds the repository if the registry named none, and whether it is attested. False if it cannot tell. */
bool deps_dev_read_links(struct query *links, struct package_facts *facts);

/* HOST/OWNER/NAME for any spelling of a repository on a host whose stars can be had. Otherwise NULL. */
const char *repository_project(struct arena *arena, const char *link);
/* Settles the repository and its stars. */
void repository_facts(struct research *research, struct package_facts *facts);

/* These take packages with an exact version as their range. */
struct query *osv_ask(struct research *research, const struct package *package);
void osv_read(struct query *page, const struct package *package, const char *import_path,
              struct release_facts *facts);
void osv_find_malware(struct research *research, const struct packages *packages,
                      struct malware_facts *facts);
/* The base score of a CVSS 3 vector. Negative if it is not one. */
double cvss_score(const char *vector);

/* NULL, adding nothing, unless `version` could be one. Valid until the next addition. */
struct release *release_add(struct arena *arena, struct package_facts *facts, const char *version);
struct release *release_find(const struct package_facts *facts, const char *version);
void release_tag(struct arena *arena, struct package_facts *facts, const char *version, const char *tag);
/* Counts `published`, unless it is 0, towards the package's age. */
void package_seen_at(struct package_facts *facts, time_t published);
/* Says whether the package exists, once `listing` has given what releases it can. True if it does. */
bool package_settle(struct query *listing, struct package_facts *facts);

#endif
