/* The checks of readers.h that need no file. */
#undef NDEBUG
#include "base/quote.h"
#include "base/utf8.h"
#include "exec/proxy/endpoint.h"
#include "exec/proxy/upstream.h"
#include "exec/registries/mirrors.h"
#include "exec/remotes/url.h"
#include "fuzz/readers.h"
#include "gate/wildcard.h"
#include "git/config_file.h"
#include "parser/parser.h"
#include "view/variables.h"

#include <arpa/inet.h>
#include <assert.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static bool same(const char *left, const char *right)
{
    return left && right ? equals(left, right) : left == right;
}

static bool only(const char *text, const char *bytes)
{
    return !text[strspn(text, bytes)];
}

/* Each setting, once written, is read back as itself and as nothing more. */
void check_gitconfig(const struct fuzz_input *input)
{
    for (struct git_config_file file = {.arena = input->arena, .next = input->text};
         git_config_file_next(&file);) {
        struct text written = {.arena = input->arena};
        git_config_file_write(&written, &file.setting);
        struct git_config_file again = {.arena = input->arena, .next = text_string(&written)};
        assert(git_config_file_next(&again));
        assert(equals(git_config_file_name(input->arena, &again.setting),
                      git_config_file_name(input->arena, &file.setting)));
        assert(equals(again.setting.value, file.setting.value));
        assert(!git_config_file_next(&again) && !*again.next);
    }
}

/* What goes into ssh's command line is no option and no syntax, and a site leads to the host it came from. */
static void check_remote_url(const struct fuzz_input *input)
{
    const struct remote_url url = remote_url_parse(input->arena, input->text);
    if (url.transport != TRANSPORT_HTTP && url.transport != TRANSPORT_SSH)
        return;
    assert(!strchr("-", *url.host) && only(url.host, NAME_BYTES ":") && url.port <= UINT16_MAX);
    if (url.transport == TRANSPORT_SSH) {
        assert(!url.user || (!strchr("-", *url.user) && only(url.user, NAME_BYTES "@+")));
        return;
    }
    const struct remote_url site = remote_url_parse(input->arena, url.site);
    assert(same(site.host, url.host) && site.port == url.port && !site.user);
}

/* A mirror's URL keeps no login and needs no quotes, and the one host granted is the one that it names. */
static void check_mirror_url(const struct fuzz_input *input)
{
    struct net_policy policy = {0};
    const struct execution execution = {.plan = &(struct plan){.cwd = "/"}};
    const struct net_setup net_setup = {.arena = input->arena, .execution = &execution, .policy = &policy};
    const char *url = mirrors_grant(&net_setup, input->text);
    assert(policy.hosts.count == (url != NULL));
    if (!url)
        return;
    assert(only(url, NAME_BYTES "~:/@%+=[]") && same(mirrors_grant(&net_setup, url), url));
    const struct remote_url named = remote_url_parse(input->arena, strstr(url, "http"));
    const struct net_policy_host *granted = policy.hosts.items;
    assert(!named.user && (!named.host || named.port == granted->port));
    assert(!named.host || strncasecmp(named.host, granted->name, strlen(granted->name)) == 0);
}

void check_url(const struct fuzz_input *input)
{
    check_remote_url(input);
    check_mirror_url(input);
}

/* https_proxy, then no_proxy. The loopback goes direct, and a login stays within one header. */
void check_upstream(const struct fuzz_input *input)
{
    /* setenv would keep every value for ever. */
    environ = arena_alloc(input->arena, 3, sizeof *environ);
    environ[0] = arena_printf(input->arena, "https_proxy=%s", input->first);
    environ[1] = arena_printf(input->arena, "no_proxy=%s", input->rest);
    struct upstream upstream;
    struct error error;
    const struct proxy_request local = {.target = {"127.0.0.1", 443}, .tunnel = true},
                               far = {.target = {"a.b.invalid", 443}, .tunnel = true};
    assert(upstream_choose(input->arena, &local, &upstream, &error) && upstream.kind == UPSTREAM_NONE);
    if (!upstream_choose(input->arena, &far, &upstream, &error))
        return;
    if (upstream.kind == UPSTREAM_NONE) {
        assert(!*input->first || strchr(input->rest, '*') || strcasestr(input->rest, "invalid"));
        return;
    }
    struct endpoint again;
    assert(upstream.endpoint.port &&
           endpoint_parse(endpoint_print(input->arena, &upstream.endpoint), &again));
    assert(equals(again.name, upstream.endpoint.name) && again.port == upstream.endpoint.port);
    const char *header = upstream_authorization(input->arena, &upstream);
    assert(!upstream.user == !upstream.password &&
           equals(header + strcspn(header, "\r\n"), *header ? "\r\n" : ""));
}

static const char *kind_of_ipv6(const char *name)
{
    struct sockaddr_in6 address = {.sin6_family = AF_INET6};
    assert(inet_pton(AF_INET6, name, &address.sin6_addr) == 1);
    return address_inner_kind((const struct sockaddr *)&address);
}

/* An address, then a range. An IPv4 address has one kind however IPv6 carries it, and ranges are masks. */
void check_address(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    struct sockaddr_in address = {.sin_family = AF_INET};
    const bool in_range = address_in_range(input->first, input->rest);
    assert(!in_range || address_in_range(input->first, "::/0"));
    if (inet_pton(AF_INET, input->first, &address.sin_addr) != 1)
        return;
    const uint32_t number = ntohl(address.sin_addr.s_addr);
    const char *kind = address_inner_kind((const struct sockaddr *)&address);
    assert(same(kind, kind_of_ipv6(arena_printf(arena, "::ffff:%s", input->first))));
    assert(same(kind, kind_of_ipv6(arena_printf(arena, "64:ff9b::%s", input->first))));
    assert(same(kind, kind_of_ipv6(arena_printf(arena, "2002:%x:%x::1", number >> 16, number & 0xffff))));
    const char *slash = strchrnul(input->rest, '/');
    const unsigned long bits = *slash ? strtoul(slash + 1, NULL, 10) : 0;
    struct in_addr base;
    if (bits >= 1 && bits <= 32 &&
        inet_pton(AF_INET, arena_copy(arena, input->rest, (size_t)(slash - input->rest)), &base) == 1)
        assert(in_range == !((number ^ ntohl(base.s_addr)) >> (32 - bits)));
}

static bool is_ascii(const char *text)
{
    while ((signed char)*text > 0)
        text++;
    return !*text;
}

/* A glob as it is typed, then a name. In ASCII, the match is glibc's. */
void check_wildcard(const struct fuzz_input *input)
{
    const char *line = arena_printf(input->arena, "p %s", input->first), *name = input->rest;
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(input->arena, line, strlen(line), &command, &refusal) || command.words.count < 2)
        return;
    const char *pattern = command.words.items[1].pattern;
    if (!pattern || strchr(pattern, '/'))
        return;
    const bool matches = wildcard_matches(pattern, name), hidden = *name == '.' && *pattern != '.';
    /* glibc matches nothing if a pattern ends inside a range, where bash takes the `[` for text. */
    if (is_ascii(pattern) && is_ascii(name) && !ends_with(pattern, "-"))
        assert(matches == (!hidden && fnmatch(pattern, name, 0) == 0));
}

/* Whether it is whole characters, each in its shortest form, and none below `least`. */
static bool is_utf8(struct arena *arena, const char *bytes, size_t length, uint32_t least)
{
    struct text encoded = {.arena = arena};
    uint32_t point;
    for (size_t at = 0, size; at < length; at += size) {
        size = utf8_decode(bytes + at, length - at, &point);
        if (!size || point < least)
            return false;
        assert(point <= 0x10ffff && (point < 0xd800 || point > 0xdfff) && utf8_encode(&encoded, point));
    }
    assert(encoded.length == length && memcmp(text_string(&encoded), bytes, length) == 0);
    return true;
}

/* What is made fit for JSON or a terminal is so, and what was fit already stays as it is. */
void check_utf8(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    const char *json = quote_utf8(arena, input->text, input->length),
               *shown = quote_visible(arena, input->text);
    assert(is_utf8(arena, json, strlen(json), 1));
    assert(is_utf8(arena, input->text, input->length, 1) == equals(json, input->text));
    assert(is_utf8(arena, shown, strlen(shown), ' ') && !strchr(shown, 0x7f) && !strstr(shown, "\xc2\x9b"));
    assert(equals(quote_visible(arena, shown), shown));
}

/* A note of direnv or mise never names a variable that it does not spell. */
void check_variables(const struct fuzz_input *input)
{
    const struct text note = variables_unpack(input->arena, input->rest);
    assert(!variables_noted(&note, input->first) ||
           memmem(note.bytes, note.length, input->first, strlen(input->first)));
}
