/* Counts what an install costs beyond the installer: runs of its resolver, and requests for facts. */
#include "base/file.h"
#include "bench/bench.h"
#include "bench/sample.h"

#include <stdio.h>
#include <stdlib.h>

/* One reply serves as npm's registry and as every source of facts. The project's own `npm` counts the
 * resolver's runs. The server ends by itself if the script is killed. */
static const char script[] =
    "mkdir -p package .venv/bin ~/.config/safesh\n"
    "echo '{\"name\":\"tiny\",\"version\":\"1.0.0\"}' >package/package.json\n"
    "tar -czf ~/tiny.tgz package\n"
    "echo '{}' >package.json\n"
    "printf '#!/bin/sh\\ncase $* in *--no-dry-run*) echo >>/tmp/resolved;; esac\\nexec %s \"$@\"\\n' \\\n"
    "    \"$(command -v npm)\" >.venv/bin/npm\n"
    "chmod +x .venv/bin/npm; touch .venv/pyvenv.cfg\n"
    "mkfifo ~/port; : >~/requests\n"
    "node -e 'const fs = require(\"fs\"), home = process.env.HOME, old = \"2020-01-01T00:00:00Z\";\n"
    "const server = require(\"http\").createServer(({url, headers}, reply) => {\n"
    "  if (url.startsWith(\"/facts\")) fs.appendFileSync(`${home}/requests`, \"\\n\");\n"
    "  reply.end(url.endsWith(\".tgz\") ? fs.readFileSync(`${home}/tiny.tgz`) : JSON.stringify(\n"
    "    url.endsWith(\"batch\") ? {results: [{}]} : url.endsWith(\"query\") ? {} : {\n"
    "      name: \"tiny\", \"dist-tags\": {latest: \"1.0.0\"}, time: {\"1.0.0\": old}, repository: "
    "\"a/tiny\",\n"
    "      downloads: 1e6, stargazers_count: 1e4, versions: {\"1.0.0\":\n"
    "        {name: \"tiny\", version: \"1.0.0\", dist: {tarball: `http://${headers.host}/tiny.tgz`}}}}));\n"
    "}).listen(0, \"127.0.0.1\", () => fs.writeFileSync(`${home}/port`, `${server.address().port}`));\n"
    "setTimeout(process.exit, 300000)' & trap \"kill $!\" EXIT\n"
    "url=http://127.0.0.1:$(cat ~/port)\n"
    "echo \"registry=$url/\" >~/.npmrc\n"
    "{ printf 'packages:\\n  urls:\\n'\n"
    "  for source in npm npm_downloads github deps_dev osv; do echo \"    $source: $url/facts\"; done\n"
    "} >~/.config/safesh/config.yaml\n"
    "count() { \"$0\" -c 'touch /tmp/resolved'; \"$0\" -c 'wc -l </tmp/resolved'; }\n"
    "\"$0\" -c 'npm install --no-audit tiny'\n"
    "first=$(count); : >~/requests; rm -r ~/.local/state/safesh/facts\n"
    "\"$0\" -c 'npm install --no-audit'\n"
    "\"$0\" -c 'npm ci --no-audit'\n"
    "echo $first $(($(count) - first)) $(wc -l <~/requests) >counts\n";

bool measure_install(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    (void)benchmark;
    ARENA_SCOPED(arena);
    struct text counts = {.arena = &arena};
    if (!sample_prepare(script, error) || !file_read("counts", BUFSIZ, &counts, error))
        return false;
    char *rest = arena_string(&arena, text_string(&counts));
    const long first = strtol(rest, &rest, 10), later = strtol(rest, &rest, 10),
               requests = strtol(rest, &rest, 10);
    figure->value = (double)(first + later + requests);
    snprintf(figure->shown, sizeof figure->shown, "new: %ld; recognised: %ld, with %ld requests", first,
             later, requests);
    return first > 0 || fail(error, "the resolver's run was not counted");
}
