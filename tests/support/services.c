#include "tests/support/services.h"

#include "base/json.h"
#include "config/package_name.h"
#include "vet/sources/http.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <string.h>
#include <time.h>

/* A listing with its defaults filled in. */
struct entry {
    const struct mock *mock;
    struct listed_package listing;
    enum ecosystem ecosystem;
    const char *name, *project, *created;
    const char *description, *link; /* As JSON. */
    const struct listed_release *latest;
};

typedef const char *release_writer(const struct entry *, const struct listed_release *);

static const char *quoted(const char *text)
{
    cJSON *holder = json_object(&fixture.arena);
    return text ? json_print(&fixture.arena, cJSON_AddStringToObject(holder, "text", text)) : "null";
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static const char *hours_ago(unsigned hours)
{
    const time_t then = time(NULL) - (time_t)hours * 3600;
    char text[40];
    strftime(text, sizeof text, "\"%Y-%m-%dT%H:%M:%S.000Z\"", gmtime(&then));
    return format("%s", text);
}

static const char *date(const struct entry *entry, const struct listed_release *release)
{
    return release->age_hours ? hours_ago(release->age_hours) : entry->created;
}

/* A writer may give NULL to leave a release out. */
static const char *each(const struct entry *entry, release_writer *write, const char *separator)
{
    struct strings parts = {0};
    for (const struct listed_release *release = entry->listing.releases; release->version; release++) {
        const char *part = write(entry, release);
        if (part)
            strings_add(&fixture.arena, &parts, part);
    }
    return strings_join(&fixture.arena, &parts, separator);
}

static const char *replaced(const char *text, const char *marks, const char *with)
{
    const struct strings parts = strings_split(&fixture.arena, text, marks);
    return strings_join(&fixture.arena, &parts, with);
}

static const char *npm_version(const struct entry *entry, const struct listed_release *release)
{
    const char *manifest =
        format("{\"version\":\"%s\",\"description\":%s,\"repository\":%s,\"deprecated\":%s,\"scripts\":{%s}}",
               release->version, entry->description, entry->link, quoted(release->deprecated),
               release->install_script ? "\"postinstall\":\"node setup.js\"" : "");
    const char *path = format("/npm/%s", replaced(entry->name, "/", "%2f"));
    if (release->yanked)
        return NULL;
    mock_json(entry->mock, format("%s/%s", path, release->version), manifest);
    if (release == entry->latest)
        mock_json(entry->mock, format("%s/latest", path), manifest);
    return format("\"%s\":%s", release->version, manifest);
}

static const char *npm_time(const struct entry *entry, const struct listed_release *release)
{
    return format("\"%s\":%s", release->version, date(entry, release));
}

static void list_npm(const struct entry *entry)
{
    mock_json(entry->mock, format("/npm/%s", replaced(entry->name, "/", "%2f")),
              format("{\"description\":%s,\"repository\":{\"url\":%s},\"dist-tags\":{\"latest\":\"%s\"},"
                     "\"time\":{\"created\":%s,%s},\"versions\":{%s}}",
                     entry->description, entry->link, entry->latest->version, entry->created,
                     each(entry, npm_time, ","), each(entry, npm_version, ",")));
    mock_json(entry->mock, format("/npm_downloads/downloads/point/last-week/%s", entry->name),
              format("{\"downloads\":%u}", entry->listing.weekly_downloads));
}

static const char *pypi_version(const struct entry *entry, const struct listed_release *release)
{
    const char *files =
        format("[{\"upload_time_iso_8601\":%s,\"yanked\":%s,\"packagetype\":\"%s\"}]", date(entry, release),
               truth(release->yanked), release->install_script ? "sdist" : "bdist_wheel");
    mock_json(entry->mock, format("/pypi/pypi/%s/%s/json", entry->name, release->version),
              format("{\"urls\":%s}", files));
    return format("\"%s\":%s", release->version, files);
}

static void list_pypi(const struct entry *entry)
{
    mock_json(entry->mock, format("/pypi/pypi/%s/json", entry->name),
              format("{\"info\":{\"summary\":%s,\"version\":\"%s\",\"home_page\":null,"
                     "\"project_urls\":{\"Source\":%s}},\"releases\":{%s}}",
                     entry->description, entry->latest->version, entry->link,
                     each(entry, pypi_version, ",")));
}

static const char *cargo_version(const struct entry *entry, const struct listed_release *release)
{
    return format("{\"num\":\"%s\",\"created_at\":%s,\"yanked\":%s}", release->version, date(entry, release),
                  truth(release->yanked));
}

static void list_cargo(const struct entry *entry)
{
    mock_json(entry->mock, format("/cargo/api/v1/crates/%s", replaced(entry->name, "_", "-")),
              format("{\"crate\":{\"name\":\"%s\",\"description\":%s,\"repository\":%s,\"created_at\":%s,"
                     "\"recent_downloads\":%llu,\"max_stable_version\":\"%s\"},\"versions\":[%s]}",
                     entry->name, entry->description, entry->link, entry->created,
                     (entry->listing.weekly_downloads * 90ULL + 6) / 7, entry->latest->version,
                     each(entry, cargo_version, ",")));
}

static const char *go_path(const struct entry *entry, const char *file)
{
    struct text path = {.arena = &fixture.arena};
    for (const char *at = format("/go/%s/%s", entry->name, file); *at; at++)
        text_printf(&path, "%s%c", isupper(*at) ? "!" : "", tolower(*at));
    return text_string(&path);
}

static const char *go_retraction(const struct entry *entry, const struct listed_release *release)
{
    (void)entry;
    return release->yanked ? format("retract %s", release->version) : NULL;
}

static const char *go_version(const struct entry *entry, const struct listed_release *release)
{
    const char *info = format("{\"Version\":\"%s\",\"Time\":%s,\"Origin\":{\"URL\":%s}}", release->version,
                              date(entry, release), entry->link);
    const char *notice = release->deprecated ? format("// Deprecated: %s\n", release->deprecated) : "";
    mock_json(entry->mock, go_path(entry, format("@v/%s.info", release->version)), info);
    mock_reply(entry->mock, go_path(entry, format("@v/%s.mod", release->version)), 200, "",
               format("%smodule %s\n%s\n", notice, entry->name, each(entry, go_retraction, "\n")));
    if (release == entry->latest)
        mock_json(entry->mock, go_path(entry, "@latest"), info);
    return release->version;
}

static void list_go(const struct entry *entry)
{
    mock_reply(entry->mock, go_path(entry, "@v/list"), 200, "", each(entry, go_version, "\n"));
}

static const char *gem_version(const struct entry *entry, const struct listed_release *release)
{
    return release->yanked
               ? NULL
               : format("{\"number\":\"%s\",\"created_at\":%s}", release->version, date(entry, release));
}

static void list_rubygems(const struct entry *entry)
{
    mock_json(entry->mock, format("/rubygems/api/v1/gems/%s.json", entry->name),
              format("{\"info\":%s,\"version\":\"%s\",\"source_code_uri\":%s,\"homepage_uri\":null}",
                     entry->description, entry->latest->version, entry->link));
    mock_json(entry->mock, format("/rubygems/api/v1/versions/%s.json", entry->name),
              format("[%s]", each(entry, gem_version, ",")));
}

static const char *maven_version(const struct entry *entry, const struct listed_release *release)
{
    (void)entry;
    return format("<version>%s</version>", release->version);
}

static void list_maven(const struct entry *entry)
{
    const struct strings halves = strings_split(&fixture.arena, entry->name, ":");
    mock_reply(
        entry->mock,
        format("/maven/%s/%s/maven-metadata.xml", replaced(halves.items[0], ".", "/"), halves.items[1]), 200,
        "",
        format(
            "<metadata><versioning><release>%s</release><versions>\n%s\n</versions></versioning></metadata>",
            entry->latest->version, each(entry, maven_version, "\n")));
}

static const struct {
    void (*list)(const struct entry *);
    const char *in_osv;
} registries[] = {
    [ECOSYSTEM_NPM] = {list_npm, "npm"},
    [ECOSYSTEM_PYPI] = {list_pypi, "PyPI"},
    [ECOSYSTEM_CARGO] = {list_cargo, "crates.io"},
    [ECOSYSTEM_GO] = {list_go, "Go"},
    [ECOSYSTEM_RUBYGEMS] = {list_rubygems, "RubyGems"},
    [ECOSYSTEM_MAVEN] = {list_maven, "Maven"},
};

static const char *deps_dev_path(const struct entry *entry)
{
    return format("/deps_dev/v3/systems/%s/packages/%s", ecosystem_names[entry->ecosystem],
                  http_escape(&fixture.arena, entry->name));
}

static const char *deps_dev_version(const struct entry *entry, const struct listed_release *release)
{
    const char *fields = format("\"versionKey\":{\"version\":\"%s\"},\"publishedAt\":%s,\"isDefault\":%s",
                                release->version, date(entry, release), truth(release == entry->latest));
    const char *related = format(
        "{\"projectKey\":{\"id\":\"%s\"},\"relationType\":\"SOURCE_REPO\",\"relationProvenance\":\"%s\"}",
        entry->project, entry->listing.attested ? "SLSA_ATTESTATION" : "UNVERIFIED_METADATA");
    mock_json(entry->mock,
              format("%s/versions/%s", deps_dev_path(entry), http_escape(&fixture.arena, release->version)),
              format("{%s,\"relatedProjects\":[%s]}", fields, entry->listing.no_repository ? "" : related));
    return format("{%s}", fields);
}

static void list_repository(const struct entry *entry)
{
    mock_json(entry->mock, deps_dev_path(entry),
              format("{\"versions\":[%s]}", each(entry, deps_dev_version, ",")));
    mock_json(entry->mock, format("/deps_dev/v3/projects/%s", http_escape(&fixture.arena, entry->project)),
              format("{\"starsCount\":%u}", entry->listing.stars));
    mock_json(entry->mock, format("/github/repos%s", strchr(entry->project, '/')),
              format("{\"stargazers_count\":%u,\"description\":%s,\"created_at\":%s,\"archived\":%s}",
                     entry->listing.stars, entry->description, entry->created,
                     truth(entry->listing.archived)));
}

static void list_advisories(const struct entry *entry, const struct listed_release *release)
{
    struct strings records = {0};
    for (const struct listed_advisory *advisory = release->advisories; advisory && advisory->id; advisory++)
        strings_add(&fixture.arena, &records,
                    format("{\"id\":\"%s\",\"summary\":\"A flaw\",\"database_specific\":{\"severity\":%s}}",
                           advisory->id, quoted(advisory->severity)));
    if (records.count > 0)
        mock_json_for(entry->mock, "/osv/v1/query",
                      format("{\"package\":{\"name\":\"%s\",\"ecosystem\":\"%s\"},\"version\":\"%s\"}",
                             entry->name, registries[entry->ecosystem].in_osv, release->version),
                      format("{\"vulns\":[%s]}", strings_join(&fixture.arena, &records, ",")));
}

static struct entry entry_of(const struct mock *mock, const struct listed_package *listing)
{
    static const struct listed_release plain[2] = {{.version = "1.0.0"}}, go[2] = {{.version = "v1.0.0"}};
    struct package package;
    struct error error;
    cr_assert(package_parse(&fixture.arena, listing->package, &package, &error), "%s", error.text);
    struct entry entry = {.mock = mock, .listing = *listing, .ecosystem = package.ecosystem};
    entry.name = package.ecosystem == ECOSYSTEM_CARGO ? strchr(listing->package, ':') + 1 : package.name;
    entry.project = starts_with(entry.name, "github.com/")
                        ? entry.name
                        : format("github.com/mock/%s", replaced(entry.name, "@/:", "-"));
    entry.link = quoted(listing->no_repository ? NULL : format("https://%s", entry.project));
    entry.description = quoted(listing->description ? listing->description : "Does one thing well");
    entry.created = hours_ago(24 * (listing->age_days ? listing->age_days : 2000));
    entry.listing.stars = listing->stars ? listing->stars : 20000;
    entry.listing.weekly_downloads = listing->weekly_downloads ? listing->weekly_downloads : 700000;
    if (!listing->releases)
        entry.listing.releases = package.ecosystem == ECOSYSTEM_GO ? go : plain;
    for (entry.latest = entry.listing.releases; entry.latest[1].version;)
        entry.latest++;
    return entry;
}

void services_list(const struct mock *services, const struct listed_package *listing)
{
    const struct entry entry = entry_of(services, listing);
    registries[entry.ecosystem].list(&entry);
    list_repository(&entry);
    for (const struct listed_release *release = entry.listing.releases; release->version; release++)
        list_advisories(&entry, release);
    cr_assert_eq(HOST("rm", "-rf", format("%s/.local/state/safesh/facts", fixture.home)).status, 0);
}

struct mock services_start(void)
{
    const struct mock services = mock_start();
    mock_json(&services, "/osv/v1/query", "{}");
    return services;
}

const char *services_urls(const struct mock *services)
{
    const struct strings names = strings_split(
        &fixture.arena, "npm npm_downloads pypi cargo go rubygems maven deps_dev github osv", " ");
    struct strings pairs = {0};
    VEC_EACH (name, &names)
        strings_add(&fixture.arena, &pairs, format("%s: \"%s/%s\"", *name, services->url, *name));
    return format("urls: {%s}", strings_join(&fixture.arena, &pairs, ", "));
}
