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
    *facts = (struct package_facts){.package = *package, .import_path = package->name};
    struct research research = {.arena = arena, .config = config, .gaps = &facts->gaps};
    registries[package->ecosystem].package(&research, facts);
    if (facts->exists == FACT_KNOWN)
        repository_facts(&research, facts);
    research_close(&research);
}

void facts_of_release(struct arena *arena, const struct config *config, const struct package_facts *package,
                      struct release *release, struct release_facts *facts)
{
    *facts = (struct release_facts){0};
    struct research research = {.arena = arena, .config = config, .gaps = &facts->gaps};
    const struct package listed = {package->package.ecosystem,
                                   release->listed_as ? release->listed_as : package->package.name,
                                   release->version};
    struct query *advisories = osv_ask(&research, &listed);
    if (registries[listed.ecosystem].release)
        registries[listed.ecosystem].release(&research, listed.name, release);
    if (!release->published && facts->gaps.count == 0)
        strings_add(arena, &facts->gaps, "no date is listed for the release");
    osv_read(advisories, &listed, package->import_path, facts);
    research_close(&research);
}

const char *facts_of_dependencies(struct arena *arena, const struct config *config,
                                  const struct packages *roots, struct packages *packages)
{
    struct strings gaps = {0};
    struct research research = {.arena = arena, .config = config, .gaps = &gaps};
    deps_dev_add_dependencies(&research, roots, packages);
    research_close(&research);
    return gaps.count ? gaps.items[0] : NULL;
}

struct malware_facts facts_of_malware(struct arena *arena, const struct config *config,
                                      const struct packages *packages)
{
    struct malware_facts facts = {0};
    struct research research = {.arena = arena, .config = config, .gaps = &facts.gaps};
    osv_find_malware(&research, packages, &facts);
    research_close(&research);
    return facts;
}
