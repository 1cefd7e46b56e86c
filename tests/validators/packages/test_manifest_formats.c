#include "base/file.h"
#include "base/path.h"
#include "run/session.h"
#include "tests/support/fixture.h"
#include "validators/packages/baseline.h"
#include "validators/packages/manifest_files.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(manifest_formats, .init = fixture_open, .fini = fixture_close);

static struct check_context check_in(const char *folder)
{
    struct session *session = ARENA_NEW(&fixture.arena, struct session);
    struct error error;
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, session, &error), "%s", error.text);
    return (struct check_context){.arena = &fixture.arena,
                                  .config = &session->config,
                                  .view = &session->view,
                                  .facts = &session->gate.facts,
                                  .finding.decision = DECISION_ALLOW,
                                  .cwd = folder ? path_join(&fixture.arena, fixture.workspace, folder)
                                                : fixture.workspace};
}

/* `want` is each new NAME[@RANGE] and then any code. */
static void expect_new(enum ecosystem ecosystem, const char *folder, const char *path, const char *want)
{
    struct check_context context = check_in(folder);
    struct package_refs packages = {0};
    if (path)
        manifests_new_packages_at(&context, ecosystem, path, &packages);
    else
        manifests_new_packages(&context, ecosystem, &packages);
    struct strings got = {0};
    VEC_EACH (wanted, &packages) {
        const struct package *package = &wanted->package;
        strings_add(&fixture.arena, &got,
                    package->range ? format("%s@%s", package->name, package->range) : package->name);
    }
    if (context.finding.code)
        strings_add(&fixture.arena, &got, context.finding.code);
    const char *joined = strings_join(&fixture.arena, &got, " ");
    cr_expect(equals(joined, want), "%s: got `%s`, not `%s` (%s)", path ? path : "", joined, want,
              context.finding.code ? context.finding.reason : "");
}

static const struct {
    enum ecosystem ecosystem;
    const char *name, *text, *want;
} rows[] = {
    {ECOSYSTEM_NPM, "package.json",
     "\xef\xbb\xbf{\"dependencies\":{\"a\":\"^1\",\"b\":\"npm:@s/c@2\",\"d\":\"file:../"
     "d\",\"e\":\"workspace:*\"},"
     "\"devDependencies\":{\"f\":\"*\"},\"overrides\":{\"g\":\"1\",\"h\":{\"i\":\"npm:j\"}}}",
     "a@^1 @s/c@2 f j"},
    {ECOSYSTEM_NPM, "package.json", "{\"dependencies\":{\"a\":\"user/repo\"}}", "package.source"},
    {ECOSYSTEM_NPM, "package.json", "{\"dependencies\":{},\"dependencies\":{\"a\":\"1\"}}", "a@1"},
    {ECOSYSTEM_NPM, "package.json", "{\"dependencies\":", "package.manifest"},
    {ECOSYSTEM_NPM, "package.json",
     "{\"catalog\":{\"a\":\"1\"},\"workspaces\":{\"catalogs\":{\"old\":{\"b\":\"2\"}}}}", "a@1 b@2"},
    {ECOSYSTEM_NPM, "pnpm-workspace.yaml", "packages: [x]\ncatalog:\n  a: ^1\ncatalogs:\n  old: {b: '2'}\n",
     "a@^1 b@2"},
    {ECOSYSTEM_PYPI, "requirements.txt",
     "\xef\xbb\xbf# x \\\r\nA_b[x] >= 1, <2 ; os_name == 'nt'\r\nc==1 \\\r\n  --hash=sha256:0\r\n-e "
     ".\r\n./d.whl\r\n"
     "-i https://pypi.org/simple/\r\ne # why",
     "a-b@>=1,<2 c@==1 e"},
    {ECOSYSTEM_PYPI, "setup.py",
     "\xef\xbb\xbf\"\"\"It's (a) tool.\"\"\"\r\nBASE = ['a>=1', # 'no'\r\n  \"b[x]; os_name == 'nt'\"]\r\n"
     "TAGS = ['no']\r\nif sys.platform in ('win32', 'cygwin'):\r\n    BASE.append('c')\r\n"
     "more = {'test': ['d'], 'doc': 'e'}\r\nmore['all'] = more['test'] + ['p[doc]', f'no=={v}']\r\n"
     "setup(name='p', classifiers=TAGS, install_requires=BASE + (['f'] if x('no') else ('g',)),\r\n"
     "      extras_require=more, packages=['no'], **{'setup_requires': ['h']})",
     "h f g a@>=1 b c d e"},
    {ECOSYSTEM_PYPI, "setup.py",
     "args['install_requires'] = [l for l in f.split('no') if l not in ['no']] \\\n + ['a']", "a"},
    {ECOSYSTEM_PYPI, "setup.py", "setup(install_requires=['a @ git+https://example.test/a'])",
     "package.source"},
    {ECOSYSTEM_PYPI, "setup.cfg",
     "[metadata]\r\nname = p\r\nkeywords =\r\n  no\r\n[options]\r\npackages = find:\r\ninstall_requires "
     "=\r\n\ta>=1 # why\r\n"
     "\r\n\t; no\r\n\tb; os_name == 'nt'\r\n[options.extras_require]\r\ntest: c\r\nall = "
     "p[test]\r\n[flake8]\r\nselect = no",
     "a@>=1 b c"},
    {ECOSYSTEM_PYPI, "tox.ini",
     "[tox]\nrequires = a\nenvlist = no\n[testenv:x]\ndeps =\n  py3{9,10},!lint: b>=2\n  {[base]deps}\n  "
     "no=={env:V}\n"
     "  -r{toxinidir}/more.txt\n  -e .\ncommands =\n  no",
     "a b@>=2"},
    {ECOSYSTEM_PYPI, "noxfile.py",
     "def x(s):\n  s.install('a', f'no=={v}', '--no-binary', 'no', '-e', '.',\n  \"b>=2\", env={'no': "
     "'no'})\n  s.run('no')",
     "a b@>=2"},
    {ECOSYSTEM_PYPI, "pyproject.toml",
     "[tool.hatch.envs.x]\ndependencies = ['a']\nextra-dependencies = ['b']", "a b"},
    {ECOSYSTEM_PYPI, "requirements.txt", "--extra-index=https://example.test/s\n", "package.source"},
    {ECOSYSTEM_PYPI, "requirements.txt", "a @ git+https://example.test/a\n", "package.source"},
    {ECOSYSTEM_PYPI, "requirements.txt", "${NAME}==1\n", "package.manifest"},
    {ECOSYSTEM_PYPI, "pyproject.toml",
     "[project]\nname='me'\ndependencies=['a>1','near']\noptional-dependencies.x=['me[y]','b']\n"
     "[dependency-groups]\nt=['c',{include-group='u'}]\n[build-system]\nrequires=['d']\n"
     "[tool.uv.sources]\nnear={path='near'}\n[tool.poetry.group.g.dependencies]\npython='3'\ne={version='^2'}"
     "\n",
     "a@>1 b c d e@^2"},
    {ECOSYSTEM_PYPI, "Pipfile",
     "[[source]]\nurl='https://pypi.org/simple'\n[packages]\na='*'\n[requires]\nx='3'\n", "a"},
    {ECOSYSTEM_CARGO, "Cargo.toml",
     "[dependencies]\na='1'\nb={package='c_d',version='2'}\ne={path='e'}\nf.workspace=true\np='1'\n"
     "[target.'cfg(unix)'.dev-dependencies]\ng='3'\n[patch.crates-io]\np={path='p'}\n",
     "a@1 c-d@2 g@3"},
    {ECOSYSTEM_CARGO, "Cargo.toml", "[dependencies]\na={version='1',registry='mine'}\n", "package.source"},
    {ECOSYSTEM_CARGO, "Cargo.toml", "[dependencies]\na={\n  version='1', # TOML 1.1\n}\n", "a@1"},
    {ECOSYSTEM_MAVEN, "pom.xml",
     "<?xml version='1.0' encoding='windows-1252'?><project>\xe9&oslash;</project>", ""},
    {ECOSYSTEM_MAVEN, "pom.xml", "<!DOCTYPE project [<!ENTITY a 'b'>]><project/>", "package.manifest"},
    {ECOSYSTEM_CARGO, "Cargo.toml", "[dependencies\n", "package.manifest"},
    {ECOSYSTEM_GO, "go.mod",
     "module m.test/m\nrequire x.test/a v1.0.0\nrequire (\n\tx.test/b v1.0.0 // indirect\n\tx.test/c v1.0.0\n"
     "\tx.test/d v1.0.0\n)\nreplace x.test/c => ./c\nreplace x.test/d v1.0.0 => x.test/e v2.0.0\n",
     "x.test/a@v1.0.0 x.test/e@v2.0.0"},
    {ECOSYSTEM_RUBYGEMS, "Gemfile",
     "source 'https://rubygems.org'\n# gem 'no'\ngem 'a', '~> 1',\n '< 2', require: 'x'\ngem('b', :path => "
     "'b')\n"
     "group(:test) { gem \"c\" }\n",
     "a@~> 1, < 2 c"},
    {ECOSYSTEM_RUBYGEMS, "Gemfile", "gem 'a', github: 'x/a'\n", "package.source"},
    {ECOSYSTEM_RUBYGEMS, "Gemfile", "names.each { |name| gem name }\n", "package.manifest"},
    {ECOSYSTEM_RUBYGEMS, "x.gemspec",
     "s.add_dependency(%q<a>.freeze)\ns.add_development_dependency 'b', ['>1']\n", "a b@>1"},
    {ECOSYSTEM_MAVEN, "pom.xml",
     "<?xml version='1.0' encoding='UTF-8'?><project "
     "xmlns='urn:x'><properties><v>2</v></properties><dependencies>"
     "<dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</"
     "version><exclusions><exclusion>"
     "<groupId>g</groupId><artifactId>no</artifactId></exclusion></exclusions></dependency></dependencies></"
     "project>",
     "g:a@2"},
    {ECOSYSTEM_MAVEN, "build.gradle.kts",
     "repositories { mavenCentral() }\ndependencies {\n  api(\"g:a:1\") // api(\"g:no:1\")\n  "
     "api(project(\":x:y\"))\n"
     "  api(group = \"g\", name = \"b\", version = \"$v\")\n}\nval x = \"not:one\"\n",
     "g:a@1 g:b"},
    {ECOSYSTEM_MAVEN, "build.gradle", "repositories { maven { url 'https://example.test' } }",
     "package.source"},
    {ECOSYSTEM_MAVEN, "libs.versions.toml",
     "[versions]\nv='1'\n[libraries]\na={module='g:a',version.ref='v'}\nb='g:b:2'\n", "g:a@1 g:b@2"},
    {ECOSYSTEM_MAVEN, "libs.versions.toml",
     "[libraries]\na={group='g',name='a',version='1'}\n[plugins]\np='x.y:1'\n", "g:a@1 package.source"},
    {ECOSYSTEM_MAVEN, "build.gradle",
     "plugins { id 'java' }\n/* dependencies { api 'g:no:1' } */\n"
     "publishing { repositories { maven { url 'https://example.test' } } }\n",
     ""},
    {ECOSYSTEM_MAVEN, "build.gradle", "plugins { id 'x.y' version '1' }", "package.source"},
    {ECOSYSTEM_MAVEN, "build.gradle", "apply from: 'https://example.test/a.gradle'", "package.source"},
    {ECOSYSTEM_MAVEN, "pom.xml",
     "<project><repositories><repository><url>https://example.test</url></repository>"
     "</repositories></project>",
     "package.source"},
    {ECOSYSTEM_MAVEN, "pom.xml",
     "<project><parent><groupId>g</groupId><artifactId>p</artifactId><version>3</version></parent>"
     "<dependencies><dependency><groupId>${project.parent.groupId}</groupId><artifactId>a</artifactId>"
     "</dependency></dependencies></project>",
     "g:p@3 g:a"},
    {ECOSYSTEM_NPM, "pnpm-workspace.yaml", "overrides: {a: 'npm:b@1'}\n", "b@1"},
    {ECOSYSTEM_NPM, "pnpm-workspace.yaml", "catalog: [\n", "package.manifest"},
    {ECOSYSTEM_PYPI, "requirements.txt", "a-1.tar.gz\nb\n", "b"},
    {ECOSYSTEM_PYPI, "pyproject.toml",
     "[tool.poetry.dependencies]\na=[{version='1'},{git='https://example.test/a'}]\n", "package.source"},
    {ECOSYSTEM_PYPI, "pyproject.toml", "[tool.uv.sources]\na=[{url='https://example.test/a.whl'}]\n",
     "package.source"},
    {ECOSYSTEM_PYPI, "pyproject.toml", "[tool.uv]\nindex-url='https://example.test/s'\n", "package.source"},
    {ECOSYSTEM_PYPI, "pyproject.toml", "[tool.pdm.dev-dependencies]\nx=['-e git+https://example.test/a']\n",
     "package.source"},
    {ECOSYSTEM_CARGO, "Cargo.toml", "[dependencies]\na={version='1',registry='crates-io'}\n", "a@1"},
    {ECOSYSTEM_CARGO, "Cargo.toml", "[replace]\n'a:1.0.0'={git='https://example.test/a'}\n",
     "package.source"},
    {ECOSYSTEM_RUBYGEMS, "Gemfile",
     "gem 'a'\n=begin\ngem 'no'\n=end\ngit 'https://example.test' do\n gem 'b'\nend\ngem 'c'\n",
     "a c package.source"},
};

Test(manifest_formats, reads_each_format)
{
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *path = format("%zu/%s", i, rows[i].name);
        fixture_write(path, rows[i].text);
        expect_new(rows[i].ecosystem, NULL, path, rows[i].want);
    }
}

Test(manifest_formats, each_kind_of_project_leads_to_its_other_files)
{
    static const char pom[] =
        "<project><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId>"
        "</dependency></dependencies></project>";
    static const struct {
        enum ecosystem ecosystem;
        const char *name, *text, *other, *other_text, *want;
    } projects[] = {
        {ECOSYSTEM_CARGO, "Cargo.toml", "[workspace]\nmembers=['crates/lib-*']\n", "crates/lib-x/Cargo.toml",
         "[dependencies]\na='1'\n", "a@1"},
        {ECOSYSTEM_NPM, "package.json", "{}", ".npmrc", "@a:registry = https://example.test/\n",
         "package.source"},
        {ECOSYSTEM_NPM, "package.json", "{}", ".npmrc",
         "; registry=https://example.test\nregistry=https://registry.npmjs.org/\nsave-exact=true\n", ""},
        {ECOSYSTEM_NPM, "package.json", "{}", ".yarnrc.yml", "catalog:\n  a: ^1\n", "a@^1"},
        {ECOSYSTEM_NPM, "package.json", "{}", ".yarnrc", "registry \"https://example.test\"\n",
         "package.source"},
        {ECOSYSTEM_NPM, "package.json", "{}", ".yarnrc.yml",
         "npmScopes:\n  a:\n    npmRegistryServer: 'https://example.test'\n", "package.source"},
        {ECOSYSTEM_CARGO, "Cargo.toml", "", ".cargo/config.toml",
         "[source.a]\nregistry='sparse+https://example.test/'\n", "package.source"},
        {ECOSYSTEM_CARGO, "Cargo.toml", "", ".cargo/config.toml", "[source.a]\ndirectory='vendor'\n", ""},
        {ECOSYSTEM_GO, "go.work", "use ./x\n", "x/go.mod", "require x.test/a v1.0.0\n", "x.test/a@v1.0.0"},
        {ECOSYSTEM_PYPI, "pyproject.toml", "[tool.uv.workspace]\nmembers=['x']\n", "x/pyproject.toml",
         "[project]\ndependencies=['a']\n", "a"},
        {ECOSYSTEM_PYPI, "pyproject.toml",
         "[tool.setuptools.dynamic.optional-dependencies]\nx={file=['x.in']}\n", "x.in", "a\n", "a"},
        {ECOSYSTEM_RUBYGEMS, "Gemfile", "gemspec\n", "x.gemspec", "s.add_dependency 'a'\n", "a"},
        {ECOSYSTEM_MAVEN, "pom.xml", "<project><modules><module>x</module></modules></project>", "x/pom.xml",
         pom, "g:a"},
        {ECOSYSTEM_MAVEN, "pom.xml", "<project><parent><relativePath>x</relativePath></parent></project>",
         "x/pom.xml", pom, "g:a"},
        {ECOSYSTEM_MAVEN, "settings.gradle", "include ':x:y'\n", "x/y/build.gradle",
         "dependencies { api 'g:a:1' }", "g:a@1"},
        {ECOSYSTEM_MAVEN, "build.gradle", "apply from: 'more.gradle'\n", "more.gradle",
         "dependencies { api 'g:a:1' }", "g:a@1"},
    };
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(projects); i++) {
        const char *path = format("%zu/%s", i, projects[i].name);
        fixture_write(path, projects[i].text);
        fixture_write(format("%zu/%s", i, projects[i].other), projects[i].other_text);
        expect_new(projects[i].ecosystem, NULL, path, projects[i].want);
    }
}

Test(manifest_formats, reads_the_utf16_that_powershell_writes)
{
    static const char little[] = "\xff\xfex\0\r\0\n\0y\0", big[] = "\xfe\xff\0x\0\r\0\n\0y";
    struct error error;
    must_run("true");
    cr_assert(file_replace("little.txt", little, sizeof little - 1, &error) &&
              file_replace("big.txt", big, sizeof big - 1, &error));
    expect_new(ECOSYSTEM_PYPI, NULL, "little.txt", "x y");
    expect_new(ECOSYSTEM_PYPI, NULL, "big.txt", "x y");
}

Test(manifest_formats, asks_about_more_files_than_it_will_read)
{
    must_run("true");
    fixture_write("parts/empty", "");
    struct text includes = {.arena = &fixture.arena};
    for (int i = 0; i < MANIFEST_MAX_FILES; i++) {
        cr_assert_eq(link("parts/empty", format("parts/%d", i)), 0);
        text_printf(&includes, "-r parts/%d\n", i);
    }
    fixture_write("requirements.txt", text_string(&includes));
    expect_new(ECOSYSTEM_PYPI, NULL, "requirements.txt", "package.manifest");
}

Test(manifest_formats, recognises_all_that_was_there_at_the_first_run)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        fixture_write(format("%zu/%s", i, rows[i].name), rows[i].text);
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_new(rows[i].ecosystem, NULL, format("%zu/%s", i, rows[i].name), "");
}

Test(manifest_formats, takes_the_baseline_once_and_never_in_check)
{
    const struct check_context context = check_in(NULL);
    const struct package a = {ECOSYSTEM_NPM, "a", NULL}, b = {ECOSYSTEM_NPM, "b", NULL};
    fixture_write("package.json", "{\"dependencies\":{\"a\":\"1\"}}");
    fixture_write("node_modules/x/package.json", "{\"dependencies\":{\"b\":\"1\"}}");
    SAFESH("check", "-c", "npm install");
    cr_expect_not(fixture_exists(context.view->state));
    cr_expect(manifests_knew(&context, &a));
    must_run("true");
    fixture_write("package.json", "{\"dependencies\":{\"a\":\"2\",\"b\":\"1\"}}");
    must_run("true");
    cr_expect_not(manifests_knew(&context, &b));
    expect_new(ECOSYSTEM_NPM, "src", NULL, "b@1");
    fixture_write(manifests_baseline_path(&fixture.arena, context.view), "safesh baseline 2\nnpm:a\n");
    cr_expect_not(manifests_knew(&context, &a));
}

Test(manifest_formats, follows_members_and_includes)
{
    must_run("true");
    fixture_write("p/one/package.json", "{\"name\":\"one\",\"dependencies\":{\"two\":\"*\"}}");
    fixture_write("q/deep/two/package.json", "{\"name\":\"two\",\"dependencies\":{\"a\":\"1\"}}");
    fixture_write("package.json", "{\"workspaces\":[\"p/*\",\"q/**\"]}");
    expect_new(ECOSYSTEM_NPM, NULL, NULL, "a@1");
    expect_new(ECOSYSTEM_NPM, "p/one", NULL, "a@1");
    fixture_write("r/one.txt", "-r 'the other.txt'\na\n");
    fixture_write("r/the other.txt", "-cone.txt\nb\n");
    expect_new(ECOSYSTEM_PYPI, NULL, "r/one.txt", "a b");
}

Test(manifest_formats, asks_about_files_that_it_must_not_read)
{
    must_run("true");
    fixture_write("huge", "");
    cr_assert(mkfifo("fifo", 0600) == 0 && truncate("huge", 1L << 32) == 0 && symlink(".env", "secret") == 0);
    expect_new(ECOSYSTEM_PYPI, NULL, "fifo", "package.manifest");
    expect_new(ECOSYSTEM_PYPI, NULL, "huge", "package.manifest");
    expect_new(ECOSYSTEM_PYPI, NULL, "secret", "package.manifest");
    expect_new(ECOSYSTEM_PYPI, NULL, "missing", "");
}

Test(manifest_formats, a_run_saves_what_it_decoded)
{
    fixture_write("Cargo.toml", "[dependencies]\na='1'\n");
    must_run("true");
    cr_expect_not_null(
        strstr(HOST("grep", "-rh", "tree", format("%s/decoded-1", check_in(NULL).view->state)).out,
               "\"a\" : \"1\""));
}
