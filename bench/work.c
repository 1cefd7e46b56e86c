/* What a night's work costs over the same work in plain bwrap, at two sizes. */
#include "bench/bench.h"

/* The scratch workspaces lie in /var/tmp. The network is the host's only to reach the registry on its
 * loopback. */
static const char *const plain_bwrap[] = {
    "bwrap", "--unshare-all", "--ro-bind", "/",        "/",      "--dev", "/dev", "--proc",
    "/proc", "--bind",        "/var/tmp",  "/var/tmp", "--bind", "/tmp",  "/tmp", NULL};
static const char *const online_bwrap[] = {
    "bwrap", "--unshare-all", "--share-net", "--ro-bind", "/",      "/",    "--dev", "/dev", "--proc",
    "/proc", "--bind",        "/var/tmp",    "/var/tmp",  "--bind", "/tmp", "/tmp",  NULL};

#define ROW(title, count, samples, limit, sandbox, command, ...)                                             \
    {                                                                                                        \
        .name = "work: " title ", " #count, .measure = measure_work, .target = (limit), .rounds = (samples), \
        .size = #count, .subject = ARGV("safesh", "-c", command), .reference = (sandbox), __VA_ARGS__        \
    }
#define WORK(title, small, large, limit, ...)               \
    ROW(title, small, 15, limit, plain_bwrap, __VA_ARGS__), \
        ROW(title, large, 5, limit, plain_bwrap, __VA_ARGS__)
#define INSTALL(title, small, large, limit, ...)            \
    ROW(title, small, 5, limit, online_bwrap, __VA_ARGS__), \
        ROW(title, large, 3, limit, online_bwrap, __VA_ARGS__)

/* `tree FOLDER TEXT` writes $N files of 40 lines, 50 to a folder. */
#define TREE                                                                                                \
    "tree() { for d in $(seq $((N / 50))); do mkdir -p $1/$d; done\n"                                       \
    "  awk -v n=$N -v top=$1 -v text=$2 'BEGIN { for (i = 0; i < n; i++) {\n"                               \
    "    file = top \"/\" int(i / 50 + 1) \"/\" i \".c\"\n"                                                 \
    "    for (line = 0; line < 40; line++) print \"int \" text i \"_\" line \" = \" i * line \";\" >file\n" \
    "    close(file) } }'; }\n"
#define COMMIT "git config gc.auto 0; git add -A; git commit -qm More\n"
#define PROJECT TREE "tree lib a\n" COMMIT
#define IGNORED(folder) "echo " folder " >>.gitignore\n" COMMIT

#define TWO_BRANCHES PROJECT "git switch -qc other; tree lib b\n" COMMIT
#define TEN_COMMITS                                                                                         \
    PROJECT                                                                                                 \
    "git switch -qc other; for n in $(seq 10); do echo $n >>lib/1/$n.c; git commit -qam $n; done; git tag " \
    "start\n"                                                                                               \
    "git switch -q main; echo >>src/main.c\n" COMMIT "git switch -q other\n"

#define TEMPORARY_FILES(folder)                                         \
    "cat >suite.py <<END\n"                                             \
    "import os, tempfile\n"                                             \
    "for n in range($N):\n"                                             \
    "    with tempfile.NamedTemporaryFile(dir='" folder "') as file:\n" \
    "        file.write(b'data'); file.flush(); os.stat(file.name)\n"   \
    "END\n"

#define DATABASE                                                                                         \
    "sqlite3 app.db \"create table t(x); insert into t select randomblob(1000) from generate_series(1, " \
    "$N)\"\n"                                                                                            \
    "seq -f 'insert into t values(%g);' 50 >add.sql\n" IGNORED("app.db")

#define RUST_CRATE                                                                                    \
    "ln -s \"$(dirname \"$(command -v cargo)\")/../../.rustup\" ~\n"                                  \
    "printf '[package]\\nname = \"app\"\\nversion = \"0.1.0\"\\nedition = \"2021\"\\n' >Cargo.toml\n" \
    "for n in $(seq $N); do echo \"pub mod m$n;\" >>src/lib.rs\n"                                     \
    "  seq -f \"pub fn f%g(v: &[u32]) -> String { format!(\\\"{:?}\\\", v.iter().max()) }\" 20 "      \
    ">src/m$n.rs; done\n"                                                                             \
    "cargo build -q\n" IGNORED("target")

#define TYPESCRIPT                                                                               \
    "echo '{\"compilerOptions\": {\"outDir\": \"dist\", \"types\": [], \"lib\": [\"es5\"]}}' "   \
    ">tsconfig.json\n"                                                                           \
    "for n in $(seq $N); do seq -f 'export const f%g = (v: number[]) => v.map(x => x + 1);' 20 " \
    ">src/m$n.ts; done\n" IGNORED("dist")

/* Serves ~/registry until the row's home is gone, and leaves its address in $url. */
#define SERVE                                                                                               \
    "mkdir ~/registry; /usr/bin/python3 -c 'import http.server as h, os, threading, time\n"                 \
    "os.chdir(os.environ[\"HOME\"] + \"/registry\"); h.ThreadingHTTPServer.request_queue_size = 256\n"      \
    "server = h.ThreadingHTTPServer((\"127.0.0.1\", 0), h.SimpleHTTPRequestHandler)\n"                      \
    "threading.Thread(target=server.serve_forever, daemon=True).start()\n"                                  \
    "print(server.server_port, file=open(\"port\", \"w\"), flush=True)\n"                                   \
    "while os.path.exists(\"port\"): time.sleep(1)' >/dev/null 2>&1 &\n"                                    \
    "until [ -s ~/registry/port ]; do sleep 0.1; done; url=http://127.0.0.1:$(cat ~/registry/port)\n"       \
    "mkdir -p ~/.config/safesh; echo \"packages: {urls: {npm: $url, npm_downloads: $url, pypi: $url, osv: " \
    "$url,\n"                                                                                               \
    "  github: $url, deps_dev: $url}}\" >~/.config/safesh/config.yaml\n"

/* $N packages of 50 files. */
#define NPM_PACKAGES                                                                                         \
    SERVE TREE "printf \"registry=$url\\naudit=false\\nfund=false\\nupdate-notifier=false\\n\" >~/.npmrc\n"  \
               "for n in $(seq $N); do (cd ~/registry; N=50 tree package p$n; id='\"name\": \"p'$n'\", "     \
               "\"version\": \"1.0.0\"'\n"                                                                   \
               "  echo \"{$id}\" >package/package.json; tar czf p$n.tgz package\n"                           \
               "  echo '{\"versions\": {\"1.0.0\": {'$id', \"dist\": {\"tarball\": \"'$url/p$n.tgz'\"}}}}' " \
               ">p$n) done\n"                                                                                \
               "echo \"{\\\"dependencies\\\": {$(seq -s, -f '\"p%g\": \"1\"' $N)}}\" >package.json; npm "    \
               "install\n" IGNORED("node_modules")

#define WHEELS                                                                                              \
    SERVE TREE                                                                                              \
        "mkdir ~/.config/pip; printf \"[global]\\nindex-url=$url\\ndisable-pip-version-check=true\\n\" "    \
        ">~/.config/pip/pip.conf\n"                                                                         \
        "for n in $(seq $N); do (mkdir ~/registry/p$n; cd ~/registry/p$n; N=50 tree p$n a; "                \
        "info=p$n-1.dist-info; mkdir $info\n"                                                               \
        "  printf \"Metadata-Version: 2.1\\nName: p$n\\nVersion: 1\\n\" >$info/METADATA; : >$info/RECORD\n" \
        "  printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' >$info/WHEEL\n"                           \
        "  /usr/bin/python3 -m zipfile -c p$n-1-py3-none-any.whl p$n $info) done\n"                         \
        "seq -f 'p%g==1' $N >requirements.txt; /usr/bin/python3 -m venv .venv\n" IGNORED(".venv")

/* It rewrites each file in place, and does no other work. */
#define FORMATTER                                                              \
    "cat >format.py <<'END'\n"                                                 \
    "import glob\n"                                                            \
    "for path in glob.glob('lib/*/*.c'):\n"                                    \
    "    with open(path) as old: lines = old.readlines()\n"                    \
    "    with open(path, 'w') as new: new.writelines(lines[1:] + lines[:1])\n" \
    "END\n"

#define DOWNLOAD                                                                           \
    SERVE "head -c ${N}M /dev/urandom >~/registry/file\n"                                  \
          "echo \"network: {hosts: ['${url#http://}']}\" >>~/.config/safesh/config.yaml\n" \
          "printf '#!/bin/sh\\nexec curl -fsS -o /dev/null %s/file\\n' $url >download; chmod +x download\n"

const struct benchmark everyday_work[] = {
    WORK("git status", 1000, 10000, 1.5, "git status --short", .setup = PROJECT),
    WORK("git commit", 1000, 10000, 1.5, "git commit -qam Edit", .setup = PROJECT,
         .reset = "echo >>lib/1/1.c"),
    WORK("git switch", 1000, 10000, 1.8, "git switch -q main", .setup = TWO_BRANCHES,
         .reset = "git switch -q other"),
    WORK("git rebase", 1000, 10000, 1.8, "git rebase -q main", .setup = TEN_COMMITS,
         .reset = "git reset -q --hard start"),
    WORK("grep -r", 1000, 10000, 1.3, "grep -r _1 lib", .setup = PROJECT),
    WORK("large output, MB", 6, 60, 2, "cat output",
         .setup = "head -c $((N * 700000)) /dev/urandom | base64 >output"),
    WORK("output with 50 secrets, MB", 6, 60, 2, "cat output",
         .setup = "head -c $((N * 700000)) /dev/urandom | base64 >output\n"
                  "for n in $(seq 50); do echo TOKEN_$n=$(head -c $((6 + n)) /dev/urandom | base64 -w0); "
                  "done >.env"),
    WORK("temporary files in /tmp", 1000, 10000, 2.2, "/usr/bin/python3 suite.py",
         .setup = TEMPORARY_FILES("/tmp")),
    WORK("temporary files in the project", 1000, 10000, 2.2, "/usr/bin/python3 suite.py",
         .setup = TEMPORARY_FILES(".")),
    WORK("SQLite, kB", 5000, 50000, 1.5, "sqlite3 -init add.sql app.db .quit", .setup = DATABASE),
    WORK("rm -rf node_modules", 1000, 10000, 3, "rm -rf node_modules", .setup = IGNORED("node_modules"),
         .reset = TREE "tree node_modules a"),
    WORK("cp -r", 1000, 10000, 2.5, "cp -r lib copy", .setup = PROJECT, .reset = "rm -rf copy"),
    WORK("mv of a folder", 500, 5000, 2.5, "mv lib moved", .setup = PROJECT,
         .reset = "[ -d lib ] || mv moved lib"),
    WORK("mv of files", 500, 5000, 6, "find lib -type f -exec mv -t flat {} +", .setup = PROJECT,
         .reset = "git checkout -q .; rm -rf flat; mkdir flat"),
    WORK("a formatter", 500, 5000, 2.5, "/usr/bin/python3 format.py", .setup = FORMATTER PROJECT),
    WORK("chmod -R", 1000, 10000, 6, "chmod -R g+w lib", .setup = PROJECT, .reset = "chmod -R g-w lib"),
    WORK("Rust rebuild, modules", 10, 100, 1.1, "cargo build -q", .setup = RUST_CRATE,
         .reset = "echo \"pub fn g$(date +%s%N)() {}\" >>src/m1.rs"),
    WORK("TypeScript rebuild, modules", 20, 200, 1.1, "tsc", .setup = TYPESCRIPT),
    INSTALL("proxy, MB", 20, 200, 1.5, "./download", .setup = DOWNLOAD),
    INSTALL("npm ci, packages", 10, 100, 1.5, "npm ci --silent --cache cache", .setup = NPM_PACKAGES,
            .reset = "rm -rf node_modules cache"),
    INSTALL("pip install, packages", 10, 100, 1.5,
            ".venv/bin/pip install -q --no-cache-dir -r requirements.txt", .setup = WHEELS,
            .reset = "rm -rf .venv/lib/*/site-packages/p[0-9]*"),
    {0},
};
