/* The registry grant: real installers against mirrors on the host's loopback, and what the sandbox is told.
 */
#include "base/text.h"
#include "exec/registries/policy.h"
#include "tests/support/mock.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SECRET "s3cret"
#define CERTIFICATE "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"

TestSuite(registries, .init = fixture_open, .fini = fixture_close);

static const char *at_home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

/* The check for malware goes to the mirror too, which knows nothing of it. */
static void configure_for(const struct mock *mirror, const char *more)
{
    fixture_configure(format("packages: {urls: {osv: '%s'}}\n%s", mirror->url, more));
}

static void expect_in(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "no `%s` in:\n%s", part, text);
}

static void expect_not_in(const char *text, const char *part)
{
    cr_expect(!strstr(text, part), "`%s` is in:\n%s", part, text);
}

/* What a command with `grants` gets, as lines: `host NAME PORT [configured]`, variables, and files. */
static const char *access_for(const char *program, unsigned grants)
{
    struct arena *arena = &fixture.arena;
    struct config config;
    struct view view;
    struct error error;
    cr_assert(config_load(arena, &(struct config_options){0}, &config, &error) &&
                  view_build(arena, &config, NULL, &view, &error),
              "%s", error.text);
    struct plan plan = {.cwd = fixture.workspace, .grants = grants};
    strings_add(arena, &plan.installers, program);
    const struct execution execution = {.config = &config, .view = &view, .plan = &plan};
    struct net_policy policy;
    if (!net_policy_wanted(&execution))
        return "";
    if (!net_policy_build(arena, &execution, (struct net_policy_proxy){.host = "127.0.0.1", .port = 9},
                          &policy, &error))
        return format("%s", error.text);
    struct text out = {.arena = arena};
    VEC_EACH (host, &policy.hosts)
        text_printf(&out, "host %s %u%s\n", host->name, host->port, host->configured ? " configured" : "");
    VEC_EACH (variable, &policy.variables)
        text_printf(&out, "%s\n", *variable);
    VEC_EACH (file, &policy.files)
        text_printf(&out, "file %s\n%s", file->path, file->contents);
    return text_string(&out);
}

/* Runs `recipe` under the registry grant. */
static const char *make_prints(const char *recipe)
{
    fixture_write("Makefile", format("all:\n\t@%s\n", recipe));
    return must_run("make");
}

Test(registries, a_token_in_a_mirrors_path_is_masked_wherever_it_shows)
{
    setenv("PIP_INDEX_URL", "https://mirror.test/h7Gk2PzQ9sLw4VxB/team/simple/", true);
    const char *printed = make_prints("echo $$PIP_INDEX_URL | tee lock");
    expect_in(printed, "https://mirror.test/[secret:");
    expect_in(printed, "]/team/simple/\n");
    expect_in(fixture_read("lock"), "h7Gk2PzQ9sLw4VxB");
    cr_expect_str_eq(must_run("cat lock"), printed);
    expect_not_in(must_run("safesh show 1 --diff"), "h7Gk2PzQ9sLw4VxB");
}

Test(registries, public_hosts_come_with_the_grant_alone)
{
    cr_expect_str_empty(access_for("ls", GRANT_WORKSPACE));
    expect_in(access_for("make", GRANT_REGISTRY), "host registry.npmjs.org 0\n");
    expect_not_in(access_for("git", GRANT_REMOTE), "host registry.npmjs.org");
}

Test(registries, only_go_and_playwright_get_the_store_that_anyone_can_use)
{
    expect_in(access_for("playwright", GRANT_REGISTRY), "host cdn.playwright.dev 0\n");
    expect_not_in(access_for("make", GRANT_REGISTRY), "storage.googleapis.com");
    expect_in(access_for("go", GRANT_REGISTRY), "host storage.googleapis.com 0\n");
    fixture_write("go.mod", "module m\n");
    expect_in(access_for("make", GRANT_REGISTRY), "host storage.googleapis.com 0\n");
}

Test(registries, configured_hosts_need_no_grant)
{
    fixture_configure("network: {hosts: [A.test, '*.b.test:8443', '[fd00::1]:81', '127.0.0.1:82']}\n");
    const char *got = access_for("ls", 0);
    expect_in(got, "host a.test 0 configured\nhost *.b.test 8443 configured\nhost fd00::1 81 configured\n");
    expect_in(got, "\nNO_PROXY=localhost,::1,0.0.0.0\n");
    expect_not_in(got, "pypi.org");
    fixture_configure("network: {hosts: ['a.test:70000']}\n");
    expect_in(access_for("ls", 0), "a.test:70000 is no HOST");
}

Test(registries, mirrors_are_read_as_users_write_them)
{
    static const struct {
        const char *where, *text, *host, *setting; /* A file in the home folder, or $VARIABLE. */
    } rows[] = {
        {".npmrc",
         "\xef\xbb\xbfregistry = \"https://u:" SECRET "@NPM.test/r/\"\r\n//npm.test/:_authToken=" SECRET,
         "npm.test 443", "\nregistry=https://NPM.test/r/\n"},
        {".npmrc", "; ours\n@corp:registry=http://corp.test:81/ # note\n", "corp.test 81",
         "\n@corp:registry=http://corp.test:81/\n"},
        {"$npm_config_registry", "https://env.test/?token=" SECRET, "env.test 443",
         "npm_config_registry=https://env.test/\n"},
        {".yarnrc.yml", "npmRegistryServer: \"https://yarn.test\"\nnpmAuthToken: " SECRET, "yarn.test 443",
         "YARN_NPM_REGISTRY_SERVER=https://yarn.test\n"},
        {".pip/pip.conf", "[global]\nindex_url: https://me@x:" SECRET "@pip.test/simple\n", "pip.test 443",
         "PIP_INDEX_URL=https://pip.test/simple\n"},
        {".config/pip/pip.conf", "[install]\nextra-index-url =\n  https://a.test/s\n  https://b.test/s\n",
         "b.test 443", "PIP_EXTRA_INDEX_URL=https://a.test/s https://b.test/s\n"},
        {"$UV_DEFAULT_INDEX", "ours=https://" SECRET "@uv.test/s", "uv.test 443",
         "UV_DEFAULT_INDEX=ours=https://uv.test/s\n"},
        {".config/uv/uv.toml",
         "pip.index-url = 'https://pip.test'\n[[index]]\nurl = 'https://u:" SECRET
         "@own.test/s'\ndefault = true\n",
         "own.test 443",
         "uv.toml\npip.index-url = 'https://pip.test'\n[[index]]\nurl = 'https://own.test/s'\ndefault = "
         "true\n"},
        {".config/pdm/config.toml", "[pypi]\nurl = 'https://pdm.test/s'\npassword = '" SECRET "'\n",
         "pdm.test 443", "config.toml\npypi.url = 'https://pdm.test/s'\n"},
        {".cargo/config.toml",
         "[registries]\nours = { index = 'sparse+https://c.test/', token = '" SECRET "' }\n", "c.test 443",
         "registries.ours.index = \"sparse+https://c.test/\"\n"},
        {"$CARGO_REGISTRIES_X_INDEX", "sparse+http://[fd00::2]:83/", "fd00::2 83",
         "CARGO_REGISTRIES_X_INDEX=sparse+http://[fd00::2]:83/\n"},
        {".config/go/env", "GOPROXY=https://u:" SECRET "@go.test|other.test,direct\n", "other.test 443",
         "GOPROXY=https://go.test|https://other.test,direct\n"},
        {".gemrc", "---\n:sources:\n- https://u:" SECRET "@gems.test/\n:verbose: true\n", "gems.test 443",
         ":sources:\n- 'https://gems.test/'\n"},
        {".bundle/config", "---\nBUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: \"https://bundle.test\"\n",
         "bundle.test 443", "BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/=https://bundle.test\n"},
        {".m2/settings.xml",
         "<settings><password>" SECRET "</password><!-- <mirror><url>http://" SECRET
         ".test</url></mirror> -->"
         "<mirrors><mirror ><id>m</id><url>\n <![CDATA[https://maven.test/m2]]>\n</url><mirrorOf>*</mirrorOf>"
         "</mirror></mirrors></settings>",
         "maven.test 443", "<mirrorOf>*</mirrorOf><url>https://maven.test/m2</url>"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (*rows[i].where == '$')
            setenv(rows[i].where + 1, rows[i].text, true);
        else
            fixture_write(at_home(rows[i].where), rows[i].text);
        const char *got = access_for("make", GRANT_REGISTRY);
        expect_in(got, format("host %s configured\n", rows[i].host));
        expect_in(got, rows[i].setting);
        expect_not_in(got, SECRET);
    }
}

Test(registries, bun_and_yarn_get_their_own_mirrors_in_the_npmrc_that_they_read)
{
    fixture_write(at_home(".npmrc"), "registry=https://npm.test/\n");
    fixture_write(at_home(".yarnrc"), "# yarn lockfile v1\n\"@a:registry\" \"https://yarn.test/\"\n");
    fixture_write(
        at_home(".bunfig.toml"),
        "[install]\nregistry = 'https://bun.test/'\nscopes.b = {url = 'https://b.test/', token = '" SECRET
        "'}\n");
    expect_in(access_for("yarn", GRANT_REGISTRY),
              "/.npmrc\nregistry=https://npm.test/\n@a:registry=https://yarn.test/\n");
    expect_in(access_for("bunx", GRANT_REGISTRY),
              "/.npmrc\nregistry=https://bun.test/\n@b:registry=https://b.test/\n");
    expect_not_in(access_for("npm", GRANT_REGISTRY), "/.npmrc");
}

Test(registries, files_that_a_command_can_write_grant_nothing)
{
    fixture_write(".npmrc", "registry=https://planted.test/\n");
    fixture_write("pip.conf", "[global]\nindex-url=https://planted.test/\n");
    cr_assert_eq(symlink(format("%s/.npmrc", fixture.workspace), at_home(".npmrc")), 0);
    setenv("PIP_CONFIG_FILE", format("%s/pip.conf", fixture.workspace), true);
    expect_not_in(access_for("make", GRANT_REGISTRY), "planted.test");
}

Test(registries, a_passed_variable_keeps_its_password)
{
    setenv("PIP_INDEX_URL", "https://u:" SECRET "@pip.test/", true);
    fixture_configure("env: {pass: [PIP_INDEX_URL]}\nsecrets: {mask: false}\n");
    expect_in(access_for("make", GRANT_REGISTRY), "host pip.test 443 configured\n");
    expect_in(make_prints("env"), "PIP_INDEX_URL=https://u:" SECRET "@pip.test/\n");
}

Test(registries, certificates_leave_the_hidden_home_without_their_keys)
{
    const char *pem = "-----BEGIN PRIVATE KEY-----\n" SECRET "\n-----END PRIVATE KEY-----\n" CERTIFICATE;
    fixture_write(at_home("ca.pem"), pem);
    fixture_write(at_home("certs/0123abcd.0"), pem);
    fixture_write(at_home(".npmrc"), "cafile=~/ca.pem\n");
    setenv("SSL_CERT_FILE", at_home("ca.pem"), true);
    setenv("SSL_CERT_DIR", at_home("certs"), true);
    cr_expect_str_eq(make_prints("cat $$SSL_CERT_FILE $$NPM_CONFIG_CAFILE $$SSL_CERT_DIR/0123abcd.0"),
                     CERTIFICATE CERTIFICATE CERTIFICATE);
}

Test(registries, git_trusts_no_certificate_that_a_command_can_write)
{
    fixture_write("ca.pem", CERTIFICATE);
    setenv("GIT_SSL_CAINFO", format("%s/ca.pem", fixture.workspace), true);
    expect_in(access_for("make", GRANT_REGISTRY), "GIT_SSL_CAINFO=");
    expect_not_in(access_for("git", GRANT_REMOTE), "GIT_SSL_CAINFO=");
}

Test(registries, npm_installs_from_the_users_mirrors)
{
    const struct mock mirror = mock_start(), scoped = mock_start();
    mock_npm_package(&mirror, "tiny", "1.0.0");
    mock_npm_package(&scoped, "@corp/tool", "2.0.0");
    fixture_write(at_home(".npmrc"), format("registry=%s" MOCK_NPM "\n@corp:registry=%s" MOCK_NPM "\n"
                                            "//127.0.0.1:%u/:_authToken=" SECRET "\n",
                                            mirror.url, scoped.url, mirror.port));
    fixture_write("package.json", "{\"dependencies\":{\"tiny\":\"1\",\"@corp/tool\":\"2\"}}");
    configure_for(&mirror, "");
    must_run("npm install --fetch-retries=0");
    expect_in(fixture_read("node_modules/tiny/index.js"), "tiny 1.0.0");
    expect_in(fixture_read("node_modules/@corp/tool/index.js"), "@corp/tool 2.0.0");
    expect_not_in(mock_requests(&mirror), SECRET);
}

Test(registries, pip_installs_from_the_users_mirror)
{
    const struct mock mirror = mock_start();
    mock_pypi_package(&mirror, "tiny", "1.0.0");
    setenv("PIP_INDEX_URL", format("http://me:" SECRET "@127.0.0.1:%u" MOCK_PYPI, mirror.port), true);
    fixture_write("requirements.txt", "tiny\n");
    configure_for(&mirror, "");
    must_run("python3 -m pip install --target deps -r requirements.txt");
    expect_in(fixture_read("deps/tiny.py"), "tiny 1.0.0");
    expect_not_in(mock_requests(&mirror), "Authorization");
    expect_in(access_for("make", GRANT_REGISTRY), "\nNO_PROXY=localhost,127.0.0.1,");
}

Test(registries, cargo_fetches_from_the_users_mirror)
{
    const struct mock mirror = mock_start();
    mock_cargo_package(&mirror, "tiny", "1.0.0");
    configure_for(&mirror, MOCK_CARGO_SETTINGS);
    /* Beside the workspace's parents, where cargo would not find it by itself. */
    setenv("CARGO_HOME", at_home("elsewhere"), true);
    fixture_write(at_home("elsewhere/config.toml"),
                  format("[source.crates-io]\nreplace-with = 'ours' # nearer\n\n"
                         "[source.\"ours\"]\nregistry = \"sparse+%s" MOCK_CARGO "\"\n",
                         mirror.url));
    fixture_write("Cargo.toml",
                  "[package]\nname = \"app\"\nversion = \"0.1.0\"\n[dependencies]\ntiny = \"1\"\n");
    fixture_write("src/lib.rs", "");
    must_run("cargo fetch");
    expect_in(mock_requests(&mirror), "GET /crates/tiny/1.0.0/download ");
}

Test(registries, a_command_without_the_grant_cannot_reach_a_mirror)
{
    const struct mock mirror = mock_start();
    mock_reply(&mirror, "/hello", 200, "", "hello");
    setenv("GOPROXY", mirror.url, true);
    fixture_write("get.py", format("import urllib.request\n"
                                   "print(urllib.request.urlopen('%s/hello').read().decode())\n",
                                   mirror.url));
    const struct result result = SAFESH("-c", "python3 get.py");
    cr_expect_eq(result.status, 1);
    expect_in(result.err, "Connection refused");
    cr_expect_str_empty(mock_requests(&mirror));
    cr_expect_str_eq(make_prints("python3 get.py"), "hello\n");
}

Test(registries, maven_asks_the_users_mirror_and_says_nothing_of_it)
{
    const struct mock mirror = mock_start();
    fixture_write(at_home(".m2/settings.xml"),
                  format("<settings><mirrors><mirror><id>ours</id><mirrorOf>*</mirrorOf><url>%s/m2</url>"
                         "</mirror></mirrors></settings>",
                         mirror.url));
    const char *parent = "<groupId>g</groupId><artifactId>parent</artifactId><version>1</version>";
    const char *pom =
        format("<project><modelVersion>4.0.0</modelVersion>%s<packaging>pom</packaging></project>", parent);
    mock_reply(&mirror, "/m2/g/parent/1/parent-1.pom", 200, "", pom);
    mock_reply(&mirror, "/m2/g/parent/1/parent-1.pom.sha1", 200, "",
               child_finish(child_start(ARGV("sha1sum"), pom)).out);
    fixture_write("pom.xml", format("<project><modelVersion>4.0.0</modelVersion><parent>%s</parent>"
                                    "<artifactId>app</artifactId></project>",
                                    parent));
    const struct result result = SAFESH("-c", "mvn -B validate");
    cr_expect_eq(result.status, 0, "%s", result.out);
    expect_in(result.out, "[INFO] BUILD SUCCESS");
    /* Maven resets the colours there whatever it is told. */
    cr_expect_eq(result.err[strspn(result.err, "\033[0m")], '\0', "%s", result.err);
}
