#include "base/text.h"
#include "config/config.h"
#include "config/quantity.h"
#include "tests/support/fixture.h"
#include "view/patterns.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(config, .init = fixture_open, .fini = fixture_close);

static struct config_options options;
static struct config config;
static struct error error;

static void load(void)
{
    cr_assert(config_load(&fixture.arena, &options, &config, &error), "%s", error.text);
}

static void load_text(const char *yaml)
{
    fixture_configure(yaml);
    load();
}

static void expect_error(const char *want)
{
    cr_assert_not(config_load(&fixture.arena, &options, &config, &error), "%s", want);
    cr_expect_not_null(strstr(error.text, want), "\"%s\" lacks \"%s\"", error.text, want);
}

static const char *joined(const struct strings *list)
{
    return strings_join(&fixture.arena, list, " ");
}

Test(config, needs_no_file)
{
    load();
    cr_expect_eq(config.profile, PROFILE_STANDARD);
    cr_expect_eq(config.limits.timeout, 600);
    cr_expect_eq(config.limits.max_timeout, 3600);
    cr_expect(0 < config.limits.memory && config.limits.memory < config.limits.memory_total);
    cr_expect_str_eq(joined(&config.protected_branches), "main master production release/*");
    cr_expect_str_eq(config.rules_folder, format("%s/.config/safesh/rules.d", fixture.home));
    cr_expect_str_eq(config.state_folder, format("%s/.local/state/safesh", fixture.home));
}

Test(config, reads_every_key_in_any_letter_case)
{
    load_text("Profile: STRICT\n"
              "LIMITS: {timeout: 1, max_timeout: 2, memory: 3, Memory_Total: 4, processes: 5,\n"
              "         cpu_seconds: 6, file_size: 7, written: 8, output: 9, concurrent: 10}\n"
              "paths: {read: [~/data/, /srv//x], write: ~/out, protect: [./LICENSE], secret: ['!~/a.key'],\n"
              "        disposable: [gen/]}\n"
              "network: {hosts: ['*.Example.com'], host_ports: [05432], publish_ports: 3000}\n"
              "env: {pass: [CI, RUST_LOG]}\n"
              "git: {protected_branches: [refs/heads/trunk]}\n");
    cr_expect_eq(config.profile, PROFILE_STRICT);
    cr_expect_arr_eq(&config.limits, (&(struct limits){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 43200, 600}),
                     sizeof config.limits);
    cr_expect_str_eq(joined(&config.paths.read), format("%s/data /srv/x", fixture.home));
    cr_expect_str_eq(joined(&config.paths.write), format("%s/out", fixture.home));
    cr_expect(strings_contain(&config.paths.protect, "LICENSE"));
    cr_expect(strings_contain(&config.paths.protect, ".claude"));
    cr_expect(ends_with(joined(&config.paths.secret), format(" !%s/a.key", fixture.home)));
    cr_expect(strings_contain(&config.paths.disposable, "gen"));
    cr_expect_str_eq(joined(&config.network.hosts), "*.example.com");
    cr_expect_str_eq(joined(&config.network.host_ports), "5432");
    cr_expect_str_eq(joined(&config.network.publish_ports), "3000");
    cr_expect_str_eq(joined(&config.env_pass), "CI RUST_LOG");
    cr_expect_str_eq(joined(&config.protected_branches), "trunk");
}

Test(config, an_empty_value_means_the_default)
{
    load_text("profile: ''\nlimits:\n  timeout:\n  output: null\npaths:\ngit: {protected_branches: ~}\n");
    cr_expect_eq(config.profile, PROFILE_STANDARD);
    cr_expect_eq(config.limits.timeout, 600);
    cr_expect_eq(config.limits.output, 64 << 20);
    cr_expect_eq(config.protected_branches.count, 4);
    load_text("git: {protected_branches: []}");
    cr_expect_eq(config.protected_branches.count, 0);
}

Test(config, a_default_gives_way_to_its_partner)
{
    load_text("limits: {timeout: 2h, memory: 100T}");
    cr_expect_eq(config.limits.max_timeout, 7200);
    cr_expect_eq(config.limits.memory_total, config.limits.memory);
    load_text("limits: {max_timeout: 30, memory_total: 1M}");
    cr_expect_eq(config.limits.timeout, 30);
    cr_expect_eq(config.limits.memory, 1 << 20);
}

Test(config, reads_quantities_as_people_write_them)
{
    static const struct {
        enum quantity_kind kind;
        const char *spellings;
        uint64_t want; /* 0 for a refusal. */
    } rows[] = {
        {QUANTITY_BYTES, "4G|4GB|4GiB|4 gb|4Gi|4096M|4294967296", UINT64_C(4) << 30},
        {QUANTITY_BYTES, "1.5G|1536 MiB", UINT64_C(3) << 29},
        {QUANTITY_SECONDS, "600|600s|10m|10 min|10 Minutes|+600|600.0", 600},
        {QUANTITY_SECONDS, "1.5h|90m", 5400},
        {QUANTITY_COUNT, "8|08", 8},
        {QUANTITY_BYTES, "0|0G|-1|-4G|G|4X|1,5G|1.5|1.2.3G|0x10|1e3|inf|nan|4G 2M|99999999999999999999T", 0},
        {QUANTITY_SECONDS, "0|0.5|500ms|4G|1h30m|2147483648|none", 0},
        {QUANTITY_COUNT, "2.048|2.000|2,048|8k", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct strings spellings = strings_split(&fixture.arena, rows[i].spellings, "|");
        VEC_EACH (text, &spellings) {
            uint64_t value = 0;
            cr_expect_eq(quantity_parse(rows[i].kind, *text, &value, &error), rows[i].want != 0, "%s", *text);
            cr_expect_eq(value, rows[i].want, "%s", *text);
        }
    }
}

Test(config, names_the_line_and_cause)
{
    static const char *const rows[][2] = {
        {"limits:\n  timout: 5\n", "config.yaml:2: unknown key \"timout\"; did you mean \"timeout\"?"},
        {"limit: {}\n", ":1: unknown key \"limit\"; did you mean \"limits\"?"},
        {"limits:\ntimeout: 5\n", ":2: unknown key \"timeout\" here; indent it under limits"},
        {"env:\n  profile: strict\n", "belongs at the top level"},
        {"profile: strict\nPROFILE: container\n", ":2: PROFILE is already set on line 1"},
        {"profile: strcit\n", "unknown profile \"strcit\"; did you mean \"strict\"?"},
        {"profile:strict\n", "a space after each colon"},
        {"limits: {memory: lots}", ":1: memory must be a size, such as 512M or 4G, not \"lots\""},
        {"limits: {timeout: 0}", "timeout must be more than zero"},
        {"limits: {timeout: [1]}", "timeout needs one value"},
        {"limits: {timeout: 9, max_timeout: 8}", "limits.timeout is more than limits.max_timeout"},
        {"limits: {memory: 2G, memory_total: 1G}", "limits.memory is more than limits.memory_total"},
        {"paths: {read: [$HOME/data]}", "\"$HOME/data\" in paths.read must be an absolute path"},
        {"paths: {write: ['']}", "must be an absolute path"},
        {"paths: {protect: ['*.md']}", "no wildcard"},
        {"paths: {protect: [src\\a.c]}", "forward slashes"},
        {"paths:\n  protect: a.txt, b.txt\n",
         ":2: \"a.txt, b.txt\" would be one name; write protect as a list"},
        {"paths:\n  secret:\n    -a.token\n", "\"-a.token\" would be one name"},
        {"paths: {protect: [../x]}", "below the workspace"},
        {"paths: {secret: ['!']}", "a name or a pattern"},
        {"paths: {disposable: [a/b]}", "not a path"},
        {"env: {pass: [A=1]}", "one variable's name"},
        {"git:\n  protected_branches: main, dev\n", "in a list such as"},
        {"packages: {allow: [react]}", "must be ECOSYSTEM:NAME"},
        {"packages: {min_stars: {nmp: 1}}", "did you mean \"npm\""},
        {"packages: {min_stars: {npm: -1}}", "npm must be"},
        {"packages: {model: m}", "indent it under packages.reviewer"},
        {"packages: {urls: {osv: osv.dev}}", "packages.urls.osv must be a URL"},
        {"packages: {urls: {osv: 'https://a:b@c'}}", "no space, query or password"},
        {"packages: {reviewer: {command: [./review]}}", "its absolute path"},
        {"packages: {reviewer: {command: 'a | b'}}", "write a list"},
        {"packages: {reviewer: {command: a, api: openai}}", "not both"},
        {"packages: {reviewer: {model: m}}", "needs api"},
        {"packages: {reviewer: {api: chat}}", "needs a model"},
        {"packages: {reviewer: {key_env: sk-1}}", "key_env must be one variable's name"},
        {"packages: {reviewer: {api: openai}}\nenv: {pass: OPENAI_API_KEY}", "every command OPENAI_API_KEY"},
        {"env: {pass: T}\npackages: {github_token_env: T}", "every command T"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fixture_configure(rows[i][0]);
        expect_error(rows[i][1]);
    }
}

Test(config, options_override_and_add)
{
    fixture_write("own/c.yaml", "profile: strict\npaths: {read: [/srv]}\n");
    options = (struct config_options){.file = "./own/c.yaml", .profile = "Container"};
    strings_add(&fixture.arena, &options.read, "../data/");
    strings_add(&fixture.arena, &options.write, "~/out");
    load();
    cr_expect_eq(config.profile, PROFILE_CONTAINER);
    cr_expect_str_eq(config.rules_folder, format("%s/own/rules.d", fixture.workspace));
    cr_expect_str_eq(joined(&config.paths.read), format("/srv %s/../data", fixture.workspace));
    cr_expect_str_eq(joined(&config.paths.write), format("%s/out", fixture.home));
    strings_add(&fixture.arena, &options.write, "");
    expect_error("--write needs a path");
    options.profile = "standrad";
    expect_error("--profile: unknown profile");
}

Test(config, a_file_that_was_meant_is_never_skipped)
{
    options.file = "missing.yaml";
    expect_error("missing.yaml: No such file");
    options.file = "/dev/zero";
    expect_error("larger than the limit");
    options.file = NULL;
    load();
    fixture_write(".safesh.yml", "profile: strict\n");
    cr_expect_not(config_tighten(&fixture.arena, fixture.workspace, &config, &error));
    cr_expect(ends_with(error.text, ".safesh.yml to .safesh.yaml"), "%s", error.text);
    cr_expect(strings_contain(&config.paths.protect, ".safesh.yml"), "or a command could stop all others");
    fixture_write(format("%s/.config/safesh/safesh.yaml", fixture.home), "profile: strict\n");
    expect_error("safesh.yaml to config.yaml");
    fixture_write(format("%s/.config/safesh/config.yml", fixture.home), "profile: strict\n");
    expect_error("config.yml to config.yaml");
    cr_assert_eq(symlink("gone", format("%s/.config/safesh/config.yaml", fixture.home)), 0);
    expect_error("config.yaml: No such file");
}

Test(config, follows_only_absolute_xdg_variables)
{
    setenv("XDG_CONFIG_HOME", "relative", 1);
    setenv("XDG_STATE_HOME", "", 1);
    load();
    cr_expect_str_eq(config.file, format("%s/.config/safesh/config.yaml", fixture.home));
    cr_expect_str_eq(config.state_folder, format("%s/.local/state/safesh", fixture.home));
    setenv("XDG_CONFIG_HOME", format("%s/c/", fixture.root), 1);
    setenv("XDG_STATE_HOME", format("%s/s", fixture.root), 1);
    load();
    cr_expect_str_eq(config.file, format("%s/c/safesh/config.yaml", fixture.root));
    cr_expect_str_eq(config.state_folder, format("%s/s/safesh", fixture.root));
    unsetenv("HOME");
    expect_error("set HOME");
}

Test(config, tells_secrets_from_their_lookalikes)
{
    static const char *const secret[] = {".env",       ".env.local",  "id_ed25519",  "server.key",
                                         "deploy.pem", "privkey.pem", "cert-key.pem"};
    static const char *const harmless[] = {
        ".env.example", ".env.local.sample", ".env.template",  "id_ed25519.pub",
        "cacert.pem",   "fullchain.pem",     "public_key.pem", "env.py"};
    load();
    for (size_t i = 0; i < COUNT_OF(secret); i++)
        cr_expect(patterns_match(&config.paths.secret, secret[i]), "%s", secret[i]);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        cr_expect_not(patterns_match(&config.paths.secret, harmless[i]), "%s", harmless[i]);
}

Test(config, a_project_can_only_make_undo_safer)
{
    load_text("undo: {required: false, keep_days: 3, keep_size: 2G}");
    cr_expect(!config.undo.required && config.undo.keep_days == 3 && config.undo.keep_size == 2UL << 30);
    fixture_write(".safesh.yaml", "undo: {required: true, keep_days: 9, keep_size: 1G}");
    cr_assert(config_tighten(&fixture.arena, fixture.workspace, &config, &error), "%s", error.text);
    cr_expect(config.undo.required && config.undo.keep_days == 9 && config.undo.keep_size == 1UL << 30);
    static const char *const looser[] = {"required: false", "keep_days: 1", "keep_size: 1T"};
    for (size_t i = 0; i < COUNT_OF(looser); i++) {
        load_text("");
        fixture_write(".safesh.yaml", format("undo: {%s}", looser[i]));
        cr_expect_not(config_tighten(&fixture.arena, fixture.workspace, &config, &error), "%s", looser[i]);
        cr_expect_not_null(strstr(error.text, "can only tighten"), "%s", error.text);
    }
}

Test(config, loads_a_file_with_every_section)
{
    load_text("profile: standard\n"
              "limits: {timeout: 600, max_timeout: 3600, memory: 4G, memory_total: 6G, processes: 2048,\n"
              "         cpu_seconds: 3600, file_size: 4G, written: 20G, output: 64M, concurrent: 8}\n"
              "paths: {read: [], write: [], protect: [], secret: [], devices: [], sockets: []}\n"
              "env: {pass: []}\n"
              "git: {protected_branches: [main, master, production, \"release/*\"]}\n"
              "network: {hosts: [], host_ports: [], publish_ports: []}\n"
              "undo: {required: true, keep_days: 7, keep_size: 10G}\n"
              "node: {permission: false, modules: []}\n"
              "packages: {allow: [\"npm:react\"], deny: [], min_stars: {npm: 500, maven: 100},\n"
              "           reviewer: {command: []}}\n");
    cr_expect_str_eq(joined(&config.packages.allow), "npm:react");
    cr_expect_eq(config.packages.min_stars[ECOSYSTEM_MAVEN], 100);
    cr_expect_eq(config.packages.reviewer.command.count, 0);
}

Test(config, reads_nested_package_settings)
{
    load_text("Packages:\n  MIN_STARS: {Go: 0, npm: 7}\n  timeout: 1m\n  urls: {osv: 'http://localhost:1/'}\n"
              "  reviewer: {command: ~/bin/llm -m big}\n");
    cr_expect(config.packages.min_stars[ECOSYSTEM_GO] == 0 && config.packages.min_stars[ECOSYSTEM_NPM] == 7);
    cr_expect(config.packages.timeout == 60 && config.packages.min_age_days == 90);
    cr_expect_str_eq(config.packages.urls.osv, "http://localhost:1");
    cr_expect_str_eq(config.packages.urls.pypi, "https://pypi.org");
    cr_expect_eq(config.packages.reviewer.command.count, 3);
    cr_expect_str_eq(joined(&config.packages.reviewer.command), format("%s/bin/llm -m big", fixture.home));
}

Test(config, a_project_can_only_deny_packages_and_raise_minimums)
{
    load_text("packages: {deny: 'npm:a'}");
    fixture_write(".safesh.yaml", "packages: {deny: 'npm:b', min_stars: {npm: 900}}");
    cr_assert(config_tighten(&fixture.arena, fixture.workspace, &config, &error), "%s", error.text);
    cr_expect_str_eq(joined(&config.packages.deny), "npm:a npm:b");
    cr_expect_eq(config.packages.min_stars[ECOSYSTEM_NPM], 900);
    static const char *const looser[] = {
        "allow: 'npm:a'",           "min_stars: {npm: 0}",   "min_age_days: 1",    "urls: {osv: 'http://a'}",
        "reviewer: {command: cat}", "reviewer: {api: none}", "github_token_env: A"};
    for (size_t i = 0; i < COUNT_OF(looser); i++) {
        load_text("");
        fixture_write(".safesh.yaml", format("packages: {%s}", looser[i]));
        cr_expect_not(config_tighten(&fixture.arena, fixture.workspace, &config, &error), "%s", looser[i]);
        cr_expect_not_null(strstr(error.text, "can only tighten"), "%s", error.text);
    }
}

Test(config, the_printed_settings_read_back_as_themselves)
{
    fixture_configure("{limits: {timeout: 90s}, paths: {secret: ['!a: b', 'null']}}");
    const char *defaults = SAFESH("config", "--defaults").out;
    cr_expect_not_null(strstr(defaults, "\n  timeout: 10m\n"), "%s", defaults);
    cr_expect_not_null(strstr(SAFESH("config", "--defaults", "--json").out, "\"file_size\":4294967296,"));

    load_text(SAFESH("config").out);
    cr_expect_eq(config.limits.timeout, 90);
    cr_expect(ends_with(joined(&config.paths.secret), "!a: b null"));
    load_text(defaults);
    cr_expect_eq(config.limits.timeout, 600);
    cr_expect_eq(config.undo.keep_size, UINT64_C(10) << 30);
    cr_expect(patterns_match(&config.paths.secret, "/a/.env.local"));
    cr_expect_not(patterns_match(&config.paths.secret, "/a/.env.example"));
}
