#include "vet/facts.h"

#include "vet/sources/sources.h"

static const struct {
    void (*package)(struct research *, struct package_facts *);
    void (*release)(struct research *, const char *name, struct release *);
} registries[ECOSYSTEM_COUNT] = {
    [ECOSYSTEM_NPM] = {npm_package, npm_release},    [ECOSYSTEM_PYPI] = {pypi_package, pypi_release},
    [ECOSYSTEM_CARGO] = {cargo_package, NULL},       [ECOSYSTEM_GO] = {go_package, go_release},
    [ECOSYSTEM_RUBYGEMS] = {rubygems_package, NULL}, [ECOSYSTEM_MAVEN] = {maven_package, NULL},
};

void facts_of_package(struct arena *arena, const struct config *config, const struct package *package,
                      struct package_facts *facts)
{
    *facts = (struct package_facts){.package = *package};
    struct research research = {.arena = arena, .config = config, .gaps = &facts->gaps};
    registries[package->ecosystem].package(&research, facts);
    if (facts->exists == FACT_KNOWN)
        repository_facts(&research, facts);
    research_close(&research);
}

void facts_of_release(struct arena *arena, const struct config *config, const struct package *package,
                      struct release *release, struct release_facts *facts)
{
    *facts = (struct release_facts){0};
    struct research research = {.arena = arena, .config = config, .gaps = &facts->gaps};
    const struct package listed = {.ecosystem = package->ecosystem,
                                   .name = release->listed_as ? release->listed_as : package->name};
    struct query *advisories = osv_ask(&research, &listed, release->version);
    if (registries[package->ecosystem].release)
        registries[package->ecosystem].release(&research, listed.name, release);
    if (!release->published && facts->gaps.count == 0)
        strings_add(arena, &facts->gaps, "no date is listed for the release");
    osv_read(advisories, facts);
    research_close(&research);
}
