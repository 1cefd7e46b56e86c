/* Whatever the registries and a reviewer's API reply, a fact is either known and well-formed, or its gap is
 * told. The input is a byte that picks the ecosystem or API, then replies in the order of the requests,
 * each after a form feed. One that is only 404, 500 or BIG stands for that failure.
 * This file takes the place of vet/sources/http.c and vet/sources/cache.c, so the target has no code that
 * could connect. */
#undef NDEBUG
#include "vet/reviewer_api.h"
#include "vet/sources/cache.h"
#include "vet/sources/sources.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define SERVER "https://server.invalid"
#define VERSION_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-+_!"

static struct strings replies;
static size_t replies_used;

struct http_reply http_send(struct arena *arena, const struct http_request *request)
{
    /* No reply steers a request to another server, up the path, or into a query. */
    assert(starts_with(request->url, SERVER "/") &&
           !request->url[strspn(request->url, VERSION_BYTES ":/@%")]);
    assert(!strstr(request->url, "/../") && !ends_with(request->url, "/.."));
    struct error error;
    assert(!request->json || json_parse_object(arena, request->json, strlen(request->json), &error));
    const char *body = replies_used < replies.count ? replies.items[replies_used++] : "500";
    if (equals(body, "404") || equals(body, "500"))
        return (struct http_reply){.status = *body == '4' ? 404 : 500, .body = "", .problem = body};
    if (equals(body, "BIG"))
        return (struct http_reply){.body = "", .problem = body, .too_large = true};
    return (struct http_reply){.status = 200, .body = body, .length = strlen(body)};
}

void http_send_all(struct arena *arena, struct http_call *const *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        calls[i]->reply = http_send(arena, &calls[i]->request);
}

bool http_is_absent(const struct http_reply *reply)
{
    return reply->status == 404;
}

const char *http_escape(struct arena *arena, const char *segment)
{
    struct text escaped = {.arena = arena};
    for (; *segment; segment++)
        text_printf(&escaped, "%%%02X", (unsigned char)*segment);
    return text_string(&escaped);
}

bool cache_get(struct arena *arena, const struct config *config, struct http_call *call)
{
    (void)arena, (void)config, (void)call;
    return false;
}

void cache_put(const struct config *config, const struct http_call *call)
{
    (void)config;
    assert(call->reply.status == 200);
}

void cache_drop_expired(const struct config *config)
{
    (void)config;
}

void cache_pace(const struct config *config)
{
    (void)config;
}

void cache_hold_off(const struct config *config, const char *service, uint64_t seconds)
{
    (void)config, (void)service, (void)seconds;
}

bool cache_is_held_off(const struct config *config, const char *service)
{
    (void)config, (void)service;
    return false;
}

static void check_release(struct arena *arena, const struct config *config, const struct package *package,
                          struct release *release)
{
    struct release_facts facts;
    facts_of_release(arena, config, &(struct package_facts){*package, .import_path = package->name}, release,
                     &facts);
    assert((facts.has_advisories == FACT_KNOWN && release->published > 0) || facts.gaps.count);
    VEC_EACH (advisory, &facts.advisories)
        assert(*advisory->id && advisory->summary && (advisory->serious || !advisory->malware) &&
               (advisory->malware || !starts_with(advisory->id, "MAL-")));
}

static void check_package(struct arena *arena, enum ecosystem ecosystem)
{
    static const char *const names[ECOSYSTEM_COUNT] = {
        [ECOSYSTEM_NPM] = "@a/b",         [ECOSYSTEM_PYPI] = "a",     [ECOSYSTEM_CARGO] = "a-b",
        [ECOSYSTEM_GO] = "a.invalid/B/c", [ECOSYSTEM_RUBYGEMS] = "a", [ECOSYSTEM_MAVEN] = "a.b:c"};
    static const struct config config = {
        .packages.urls = {SERVER, SERVER, SERVER, SERVER, SERVER, SERVER, SERVER, SERVER, SERVER, SERVER}};
    struct package_facts facts;
    facts_of_package(arena, &config, &(struct package){.ecosystem = ecosystem, .name = names[ecosystem]},
                     &facts);
    assert(facts.exists != FACT_UNKNOWN || facts.gaps.count);
    VEC_EACH (release, &facts.releases)
        assert(!release->version[strspn(release->version, VERSION_BYTES)] &&
               !strchr("-.", *release->version));
    if (facts.exists != FACT_KNOWN)
        return;
    assert(facts.releases.count &&
           ((facts.created > 0 && facts.has_stars && facts.has_downloads) || facts.gaps.count));
    check_release(arena, &config, &facts.package, facts.releases.items);
    struct package chosen = {ecosystem, facts.package.name, facts.releases.items->version};
    const struct malware_facts malware =
        facts_of_malware(arena, &config, &(struct packages){&chosen, .count = 1});
    VEC_EACH (found, &malware.found)
        assert(found->package == &chosen && *found->advisory);
    struct packages dependencies = {0};
    (void)facts_of_dependencies(arena, &config, &(struct packages){&chosen, .count = 1}, &dependencies);
    VEC_EACH (dependency, &dependencies)
        assert(package_name(arena, ecosystem, dependency->name) &&
               !dependency->range[strspn(dependency->range, VERSION_BYTES)]);
}

static void check_reviewer(struct arena *arena, enum reviewer_api api)
{
    const struct reviewer_settings settings = {
        .api = api, .url = SERVER, .model = "m", .version = "1", .timeout = 600};
    struct answer answer = {.text.arena = arena};
    const char *problem = NULL;
    if (!reviewer_api_ask(&settings, NULL, "question", &answer, &problem)) {
        assert(problem && *problem);
        return;
    }
    struct error error;
    const char *last = replies.items[replies_used - 1];
    const cJSON *reply = json_parse_object(arena, last, strlen(last), &error);
    static const char *const endings[] = {[REVIEWER_ANTHROPIC] = "\"stop_reason\":\"end_turn\"",
                                          [REVIEWER_OPENAI] = "\"completed\"",
                                          [REVIEWER_CHAT] = "\"finish_reason\":\"stop\""};
    assert(reply && strstr(json_print(arena, reply), endings[api]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    ARENA_SCOPED(arena);
    const char *text = arena_copy(&arena, (const char *)data + 1, size - 1);
    replies = strings_split(&arena, text, "\f");
    replies_used = 0;
    const unsigned choice = (unsigned char)(*data - '0') % (ECOSYSTEM_COUNT + REVIEWER_CHAT);
    if (choice < ECOSYSTEM_COUNT)
        check_package(&arena, choice);
    else
        check_reviewer(&arena, choice - ECOSYSTEM_COUNT + REVIEWER_ANTHROPIC);
    const double score = cvss_score(text);
    assert(score < 0 || (score <= 10 && starts_with(text, "CVSS:3.")));
    return 0;
}
