#include "tests/support/fixture.h"

#include <criterion/criterion.h>

TestSuite(scripting, .init = fixture_open, .fini = fixture_close);

Test(scripting, runners_ask_only_for_a_download)
{
    fixture_write("node_modules/.bin/tsc", "");
    fixture_write("node_modules/.bin/rimraf", "");
    fixture_write("node_modules/typescript/package.json", "{}");
    fixture_write("node_modules/@scope/tool/package.json", "{}");
    fixture_write("src/node_modules/.bin/inner", "");
    static const struct verdict_row rows[] = {
        {"allow", "npx tsc -p src"},
        {"allow", "bunx --bun tsc"},
        {"allow", "bun x tsc"},
        {"allow", "npm exec -- tsc"},
        {"allow", "npx @scope/tool"},
        {"allow", "npx -p typescript tsc"},
        {"allow", "npx --no-install absent"},
        {"allow", "env -C src npx tsc"},
        {"allow", "env -C src npx inner"},
        {"allow", "npx rimraf build"},
        {"package.unreviewed", "npx inner"},
        {"package.unreviewed", "npx tsc@5"},
        {"package.unreviewed", "npx -p typescript -p absent tsc"},
        {"package.unreviewed", "npx -p tsc tsc"},
        {"package.unreviewed", "npx --no --yes absent"},
        {"package.source", "npx user/repository"},
        {"path.", "npx rimraf ."},
        {"path.", "npx tsc --outDir ~/photos"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(scripting, profiles_keep_their_word_on_packages)
{
    static const struct verdict_row strict[] = {
        {"rule.strict", "npm ci"},
        {"rule.strict", "yarn"},
        {"ask", "pip install -r a.txt"},
        {"allow", "pip list"},
        {"allow", "uv run --no-sync pytest"},
    };
    expect_verdicts("strict", strict, COUNT_OF(strict));
    static const struct verdict_row container[] = {
        {"ask", "npm publish"},
        {"ask", "twine upload a.txt"},
        {"package.source", "npm config set registry https://a.invalid"},
        {"package.unreviewed", "pip install requests"}};
    expect_verdicts("container", container, COUNT_OF(container));
}

Test(scripting, npm_installs_a_folder_and_runs_its_program)
{
    fixture_write("package.json", "{\"scripts\": {\"test\": \"greet > greeting\"}}");
    fixture_write("lib/package.json", "{\"name\": \"greet\", \"version\": \"1.0.0\", \"bin\": \"greet.js\"}");
    fixture_write("lib/greet.js", "#!/usr/bin/env node\nconsole.log('hello')\n");
    must_run("npm install --offline --no-audit --no-update-notifier ./lib");
    must_run("npm test --no-update-notifier");
    cr_assert_str_eq(fixture_read("greeting"), "hello\n");
    cr_assert_str_eq(must_run("npx --no-update-notifier greet"), "hello\n");
}
