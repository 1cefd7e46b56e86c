/* What the gate reads in an install command, and how it writes a version back. */
#include "base/quote.h"
#include "gate/gate.h"
#include "gate/packages.h"
#include "steps/advice.h"
#include "tests/view/views.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(installs, .init = fixture_open, .fini = fixture_close);

static bool approve_all(void *context, const struct package *package, const char **version)
{
    (void)context;
    *version = package->ecosystem == ECOSYSTEM_GO ? "v9.9.9" : "9.9.9";
    return true;
}

static struct request request_for(const char *command)
{
    return (struct request){.command = command, .command_length = strlen(command)};
}

static struct verdict judge(const char *command, bool approved)
{
    static struct config config;
    static struct gate gate;
    struct error error;
    if (!gate.view) {
        cr_assert(config_load(&fixture.arena, &view_options, &config, &error), "%s", error.text);
        cr_assert(gate_open(&fixture.arena, &config, must_view(fixture.workspace), (struct facts){0}, &gate,
                            &error));
    }
    gate.facts.package_approved = approved ? approve_all : NULL;
    const struct request request = request_for(command);
    struct verdict verdict;
    cr_assert(advice_judge(&fixture.arena, &gate, &request, &verdict, &error), "%s", error.text);
    return verdict;
}

static const char *packages_of(const struct verdict *verdict)
{
    struct strings labels = {0};
    VEC_EACH (package, &verdict->packages)
        strings_add(&fixture.arena, &labels,
                    format("%s%s%s", package_label(&fixture.arena, package), package->range ? "@" : "",
                           package->range ? package->range : ""));
    return strings_join(&fixture.arena, &labels, " ");
}

Test(installs, names_are_read_and_reviewed_versions_pinned)
{
    static const struct {
        const char *command, *packages, *pinned;
    } rows[] = {
        {"npm isntal -D a @s/b@^2", "npm:a npm:@s/b@^2", "npm isntal -D a @s/b@^2"},
        {"nice npm i -g x@npm:y@1", "npm:y@1", "nice npm i -g x@npm:y@9.9.9"},
        {"npm create vite@latest app", "npm:create-vite", "npm create vite@9.9.9 app"},
        {"npm init @s", "npm:@s/create", "npm init @s@9.9.9"},
        {"npm exec a --package=b -- -c", "npm:b", "npm exec a --package=b@9.9.9 -- -c"},
        {"npx -y a b", "npm:a", "npx -y a@9.9.9 b"},
        {"pnpm dlx a", "npm:a", "pnpm dlx a@9.9.9"},
        {"yarn workspace w add a", "npm:a", "yarn workspace w add a@9.9.9"},
        {"bun a -d a", "npm:a", "bun a -d a"},
        {"python3 -m pip install 'A_b[x] >=1, <2; os_name==\"posix\"'", "pypi:a-b@>=1,<2",
         "python3 -m pip install A_b[x]==9.9.9; os_name==\"posix\""},
        {"pip -q install -r wanted.txt", "pypi:a@>=1",
         "pip -q install --constraint=/safesh/constraints.txt -r wanted.txt"},
        {"uv run --with a b.py", "pypi:a", "uv run --with a==9.9.9 b.py"},
        {"uvx --from a b", "pypi:a", "uvx --from a==9.9.9 b"},
        {"uvx a@1.2", "pypi:a@==1.2", "uvx a==9.9.9"},
        {"pipx inject a b", "pypi:b", "pipx inject a b==9.9.9"},
        {"poetry add a@^1", "pypi:a@^1", "poetry add a@^1"},
        {"cargo add a_b@1 -F c", "cargo:a-b@1", "cargo add a_b@9.9.9 -F c"},
        {"cargo install a --version=1.2.3", "cargo:a@=1.2.3", "cargo install a --version=9.9.9"},
        {"go get -u a.invalid/b/... ./...", "go:a.invalid/b", "go get -u a.invalid/b/...@v9.9.9 ./..."},
        {"go run a.invalid/b@v1 c@d.e", "go:a.invalid/b@v1", "go run a.invalid/b@v9.9.9 c@d.e"},
        {"gem ins a -v 1", "rubygems:a@1", "gem ins a -v 9.9.9"},
        {"gem i a:1 b", "rubygems:a@1 rubygems:b", "gem i a:9.9.9 b:9.9.9"},
        {"bundle add a --gemfile b", "rubygems:a", "bundle add a --version=9.9.9 --gemfile b"},
        {"bundle add a b --gemfile c", "rubygems:a rubygems:b", "bundle add a b --gemfile c"},
        {"gem exec a b", "rubygems:a", "gem exec a --version=9.9.9 b"},
        {"npm init @s/a", "npm:@s/create-a", "npm init @s/a@9.9.9"},
        {"bun a -g a a b@workspace:*", "npm:a", "bun a -g a@9.9.9 a@9.9.9 b@workspace:*"},
        {"mvn dependency:get -Dartifact=a:b:1:pom", "maven:a:b@1",
         "mvn dependency:get -Dartifact=a:b:9.9.9:pom"},
        {"mvn a:b:run", "maven:a:b", "mvn a:b:9.9.9:run"},
    };
    fixture_write("wanted.txt", "a>=1\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct verdict before = judge(rows[i].command, false), after = judge(rows[i].command, true);
        cr_expect_str_eq(before.finding.code, "package.unreviewed", "%s: %s", rows[i].command,
                         before.finding.reason);
        cr_expect_str_eq(packages_of(&before), rows[i].packages, "%s: %s", rows[i].command,
                         packages_of(&before));
        cr_expect_eq(after.finding.decision, DECISION_ALLOW, "%s", rows[i].command);
        cr_expect(after.plan.grants & GRANT_REGISTRY, "%s", rows[i].command);
        const char *argv = strings_join(&fixture.arena, &after.plan.argv, " ");
        cr_expect_str_eq(argv, rows[i].pinned, "%s", argv);
    }
}

Test(installs, a_step_changes_only_the_refused_package)
{
    const struct request request = request_for("CI=1 pip install a 'b>=1' > \"my log\"");
    const struct verdict verdict = judge(request.command, false);
    cr_assert_eq(verdict.packages.count, 2);
    const struct steps steps =
        gate_steps_with_package(&fixture.arena, &request, &verdict, &verdict.packages.items[1],
                                &(struct package){ECOSYSTEM_PYPI, "c", "2.0"});
    cr_assert_eq(steps.count, 1);
    cr_assert_str_eq(steps.items->request.command,
                     format("CI=1 pip install a %s > \"my log\"", quote_word(&fixture.arena, "c==2.0")));
}

Test(installs, only_the_usual_registry_and_local_paths_pass)
{
    fixture_configure(
        "packages: {allow: ['npm:a', 'pypi:a', 'npm:@s/*', 'npm:rimraf'], deny: ['npm:@s/bad']}");
    static const struct verdict_row rows[] = {
        {"allow", "npm i a @s/b ./src x@file:src x-1.tgz"},
        {"allow", "npm i a --registry https://registry.npmjs.org/"},
        {"allow", "pip install a -e '.[dev]' dist/x.whl"},
        {"allow", "PIP_INDEX_URL=https://a.invalid npm i a"},
        {"allow", "npm config get registry"},
        {"package.denied", "npm i b a@npm:@s/bad"},
        {"package.source", "npm i b user/repo"},
        {"package.source", "npm i a@user/repo"},
        {"package.source", "npm i git@a.invalid:b"},
        {"package.source", "npm i a@https://a.invalid/a.tgz"},
        {"package.source", "npm ci --@s:registry=https://a.invalid"},
        {"package.source", "npm exec a --registry https://a.invalid"},
        {"package.source", "npm config set registry https://a.invalid"},
        {"package.source", "env NPM_CONFIG_REGISTRY=https://a.invalid npm i a"},
        {"package.source", "PIP_INDEX_URL=https://a.invalid pip install a"},
        {"package.source", "pip install --extra-index https://a.invalid a"},
        {"package.source", "pip install 'a @ https://a.invalid/a.whl'"},
        {"package.source", "pip install -r https://a.invalid/r.txt"},
        {"package.source", "cargo add a --git https://a.invalid/a"},
        {"package.source", "GOPROXY=direct go build"},
        {"package.source", "gem install a -s https://a.invalid"},
        {"package.source", "xargs npm i"},
        {"package.source", "xargs -Ia npm i a"},
        {"package.source", "xargs -Ia pip install -r a"},
        {"package.source", "pip install a -c https://a.invalid/c.txt"},
        {"allow", "pip install 'b @ file:dist/b.whl'"},
        {"package.unsupported", "conda install a"},
        {"path.", "npx rimraf@5 ."},
        {"path.", "npm exec rimraf -- -g ."},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    static const struct verdict_row strict[] = {
        {"rule.strict", "npm i a"}, {"rule.strict", "npx a"}, {"package.unreviewed", "npm i b"}};
    expect_verdicts("strict", strict, COUNT_OF(strict));
}

Test(installs, one_command_adds_a_bounded_number)
{
    struct text command = {.arena = &fixture.arena};
    text_add(&command, "npm i");
    for (int i = 0; i <= PACKAGES_MAX; i++)
        text_add(&command, " a");
    cr_expect_str_eq(judge(text_string(&command), true).finding.code, "limit.packages");
}

Test(installs, builds_read_the_manifest_that_they_use)
{
    must_run("true");
    fixture_write("web/package.json", "{\"dependencies\": {\"a\": \"1\"}}");
    fixture_write("crate/Cargo.toml", "[dependencies]\na = \"1\"\n");
    fixture_write("py/pyproject.toml", "[project]\ndependencies = [\"a\"]\n");
    fixture_write("mod/go.mod", "module m\nrequire a.invalid/b v1.0.0\n");
    fixture_write("more.txt", "a\n");
    fixture_write("index.txt", "--index-url https://a.invalid\n");
    static const struct verdict_row rows[] = {
        {"allow", "npm ci"},
        {"allow", "npm --prefix web test"},
        {"package.unreviewed", "npm --prefix web ci"},
        {"package.unreviewed", "npm i ./web"},
        {"package.unreviewed", "cargo test --manifest-path crate/Cargo.toml"},
        {"package.unreviewed", "cargo install --path crate"},
        {"package.unreviewed", "pip install -e 'py/[dev]'"},
        {"package.unreviewed", "uv run --project py pytest"},
        {"package.unreviewed", "pip install -r more.txt"},
        {"allow", "pip install -c more.txt ./src"},
        {"package.source", "pip install -c index.txt ./src"},
        {"package.unreviewed", "uv pip sync more.txt"},
        {"package.unreviewed", "go -C mod build ./..."},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

static void write_installer(const char *installs)
{
    fixture_write(
        format("%s/.config/safesh/rules.d/grab.yaml", fixture.home),
        format("decision: allow\noperands: text\noptions: {text: [--plus, --at], read: [--list]}\n%s\n"
               "examples: {allow: [grab]}\n",
               installs));
}

Test(installs, a_rule_can_describe_an_installer)
{
    static const struct {
        const char *installs, *command, *want;
    } rows[] = {
        {"installs: {ecosystem: npm}", "grab a b@1", "npm:a (and 1 more) must"},
        {"installs: {ecosystem: PyPI, packages: options, also: [--plus], requirements: --list}",
         "grab a --plus b --list more.txt", "pypi:b (and 1 more) must"},
        {"installs: {ecosystem: rubygems, packages: first, version: --at, version_apart: yes}",
         "grab a b --at 2", "rubygems:a must"},
        {"check: [cargo-packages]", "grab a", "cargo:a must"},
        {"installs: {packages: first}", "grab a", "needs an `ecosystem`"},
        {"installs: {ecosystem: npm, packages: frist}", "grab a", "did you mean"},
        {"installs: {ecosystem: npm, version_apart: true}", "grab a", "needs `version`"},
    };
    fixture_write("more.txt", "c\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        write_installer(rows[i].installs);
        const struct result result = SAFESH("check", "--json", "-c", rows[i].command);
        const char *said = format("%s%s", result.out, result.err);
        cr_expect(strstr(said, rows[i].want), "%s: %s", rows[i].installs, said);
    }
}
