/* The benchmarks: one row each. */
#include "bench/bench.h"

static const char *const bare_true[] = {"/usr/bin/true", NULL};
static const char *const bare_bwrap[] = {"bwrap", "--unshare-all", "--ro-bind", "/",    "/", "--dev",
                                         "/dev",  "--proc",        "/proc",     "true", NULL};

/* Just under the default output limit. Random bytes are the worst case for JSON. */
static const char make_noise[] = "head -c 60000000 /dev/urandom >noise";

/* The scratch workspaces lie in /var/tmp. */
#define IN_BWRAP(...)                                                                                   \
    ARGV("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", \
         "/var/tmp", "/var/tmp", __VA_ARGS__)

/* `tree` gets folders of 100 small files. */
#define MAKE_TREE(folders)     \
    "for d in $(seq " #folders \
    "); do mkdir -p tree/$d; for f in $(seq 100); do echo $f >tree/$d/$f.c; done; done\n"
#define COMMIT "git add -A; git -c gc.auto=0 commit -qm More\n"
/* A script, since the gate asks before so large a delete. */
#define MAKE_CLEAR "printf '#!/bin/sh\\nrm -r tree\\n' >clear; chmod +x clear\n"
#define MAKE_ARCHIVE "tar cf tree.tar tree\n"

#define MAKE_LARGE "head -c 200M /dev/urandom >large; sync large\n"
#define ONE_BYTE "dd if=/dev/urandom of=large bs=1 count=1 seek=1000000 conv=notrunc status=none"

static const char make_c_project[] =
    "for f in $(seq 24); do\n"
    "  printf '#include <%s.h>\\n' stdio stdlib string >src/part$f.c\n"
    "  for n in $(seq 20); do\n"
    "    echo \"int f${f}_$n(char *s) { int t = 0; while (*s) t += printf(s++, $n) * atoi(s); return t; }\"\n"
    "  done >>src/part$f.c\n"
    "done\n"
    "printf 'build/app: $(patsubst src/%%.c,build/%%.o,$(wildcard src/*.c))\\n\\tcc -o $@ $^\\n' >Makefile\n"
    "printf 'build/%%.o: src/%%.c\\n\\tcc -O2 -w -c -o $@ $<\\n' >>Makefile\n"
    "echo build >.gitignore\n" COMMIT;

static const char make_rules[] =
    "mkdir -p ../0 ../1000/rules.d; touch ../0/config.yaml ../1000/config.yaml\n"
    "for n in $(seq 1000); do\n"
    "  echo \"{decision: allow, examples: {allow: [tool$n]}}\" >../1000/rules.d/tool$n.yaml\n"
    "done\n";

#define TOUCH(files, folders)                                                                  \
    {                                                                                          \
        .name = "journal: touch among " files " files", .measure = measure_ratio, .target = 2, \
        .rounds = 201, .subject = ARGV("safesh", "-c", "touch tree/1/1.c"),                    \
        .reference = IN_BWRAP("touch", "tree/1/1.c"), .setup = MAKE_TREE(folders) COMMIT       \
    }

static const char make_wide_workspaces[] =
    "for n in 1000 100000; do (\n"
    "  git init -q ../$n; cd ../$n; touch 1\n"
    "  for d in $(seq $((n / 100))); do mkdir d$d; seq -f d$d/%g 100; done | xargs touch\n" COMMIT
    "); done\n";

#define GROWTH_WITH_FILES(command)                                                                         \
    {                                                                                                      \
        .name = "growth: 100,000 files, " command, .measure = measure_ratio, .target = 1.1, .rounds = 201, \
        .subject = ARGV("safesh", "--workspace", "../100000", "--cwd", "../100000", "-c", command),        \
        .reference = ARGV("safesh", "--workspace", "../1000", "--cwd", "../1000", "-c", command),          \
        .setup = make_wide_workspaces                                                                      \
    }

#define GROWTH_WITH_NIGHT(command)                                                                    \
    {                                                                                                 \
        .name = command ": ten times the night", .measure = measure_ratio, .target = 11, .rounds = 9, \
        .subject = ARGV("safesh", "--workspace", "../1000", command),                                 \
        .reference = ARGV("safesh", "--workspace", "../100", command), .setup = make_long_nights      \
    }

#define CHECK(command)                                                                   \
    {                                                                                    \
        .name = "check: " command, .measure = measure_ratio, .target = 3, .rounds = 501, \
        .subject = ARGV("safesh", "check", "-c", command), .reference = bare_true        \
    }

/* The first run takes the baseline. */
#define RECOGNISED(command, write_manifest)                                                                \
    {                                                                                                      \
        .name = "packages: " command ", 200 names", .measure = measure_excess, .target = 2, .rounds = 201, \
        .subject = ARGV("safesh", "check", "-c", command),                                                 \
        .reference = ARGV("safesh", "check", "-c", "true"), .setup = write_manifest "\n\"$0\" -c true"     \
    }

static const char make_hook_messages[] =
    "ln -s \"$0\" ../safesh; touch f\n"
    "for event in Pre Post; do\n"
    "  printf '{\"hook_event_name\": \"%sToolUse\", \"cwd\": \"%s\", \"tool_use_id\": \"1\",'"
    "'\"tool_name\": \"Write\", \"tool_input\": {\"file_path\": \"f\"}}' $event \"$PWD\" >../$event\n"
    "done\n";

const struct benchmark benchmarks[] = {
    CHECK("true"),
    CHECK("grep -rn main src"),
    CHECK("rm -rf build"),
    CHECK("git commit -m 'Fix a bug'"),
    RECOGNISED("npm install",
               "echo \"{\\\"dependencies\\\": {$(seq -s, -f '\"p%g\": \"1\"' 200)}}\" >package.json"),
    RECOGNISED("cargo build", "{ echo '[dependencies]'; seq -f 'p%g = \"1\"' 200; } >Cargo.toml"),
    {.name = "run: ten steps over ten calls",
     .measure = measure_ratio,
     .target = 1,
     .rounds = 51,
     .subject = ARGV("safesh", "--steps", "../steps.json"),
     .reference = ARGV("sh", "../calls.sh"),
     .setup = "for n in $(seq 10); do echo \"'$0' -c true\"; done >../calls.sh\n"
              "echo \"[$(yes '{\"command\": \"true\"}' | head | paste -sd,)]\" >../steps.json\n"},
    {.name = "check --batch", .measure = measure_batch, .target = 20000, .at_least = true, .rounds = 5},
    {
        .name = "run: true",
        .measure = measure_ratio,
        .target = 1.5,
        .rounds = 201,
        .subject = ARGV("safesh", "-c", "true"),
        .reference = bare_bwrap,
    },
    {
        .name = "start: with every cache",
        .measure = measure_ratio,
        .target = 1.5,
        .rounds = 201,
        .subject = ARGV("safesh", "-c", "true"),
        .reference = bare_bwrap,
        .setup =
            "cd && mkdir -p .cache/ms-playwright .cache/puppeteer .cache/pre-commit .npm/_cacache "
            ".cache/node/corepack .local/share/pnpm/store .cache/pnpm .cache/yarn .yarn/berry .cache/pip "
            ".cache/uv "
            ".local/share/uv/python .cache/pypoetry/virtualenvs .cargo/registry go/pkg/mod .m2/repository "
            ".gradle/caches/modules-2 .gradle/wrapper/dists",
    },
    {
        .name = "peers: the start",
        .measure = measure_peers,
        .target = 3,
        .at_least = true,
        .rounds = 51,
        .subject = ARGV("safesh", "-c", "true"),
        .reference = bare_bwrap,
    },
    {
        .name = "peers: a write with undo on",
        .measure = measure_peers,
        .target = 1,
        .at_least = true,
        .rounds = 51,
        .subject = ARGV("safesh", "-c", "touch src/main.c"),
        .reference = bare_bwrap,
    },
    GROWTH_WITH_FILES("cat 1"),
    GROWTH_WITH_FILES("touch 1"),
    {
        .name = "growth: 100,000 log entries",
        .measure = measure_ratio,
        .target = 1.1,
        .rounds = 201,
        .subject = ARGV("safesh", "--workspace", "../100000", "-c", "true"),
        .reference = ARGV("safesh", "--workspace", "../10000", "-c", "true"),
        .setup = make_long_logs,
    },
    {
        .name = "growth: 1,000 user rules",
        .measure = measure_ratio,
        .target = 1.1,
        .rounds = 201,
        .subject = ARGV("safesh", "--config", "../1000/config.yaml", "-c", "true"),
        .reference = ARGV("safesh", "--config", "../0/config.yaml", "-c", "true"),
        .setup = make_rules,
    },
    {
        .name = "memory: 60 MB of output",
        .measure = measure_memory,
        .target = 8,
        .rounds = 3,
        .subject = ARGV("safesh", "-c", "cat noise"),
        .setup = make_noise,
    },
    {
        .name = "memory: 60 MB of output, --json",
        .measure = measure_memory,
        .target = 8,
        .rounds = 3,
        .subject = ARGV("safesh", "--json", "-c", "cat noise"),
        .setup = make_noise,
    },
    {
        .name = "hook: before and after an edit",
        .measure = measure_ratio,
        .target = 1,
        .rounds = 201,
        .subject =
            ARGV("sh", "-ec", "../safesh hook claude <../Pre; echo $$ >f; ../safesh hook claude <../Post"),
        .reference = ARGV("sh", "-ec", "../safesh -c 'touch f'; :"),
        .setup = make_hook_messages,
    },
    {
        .name = "mcp: run true",
        .measure = measure_mcp_call,
        .target = 1,
        .rounds = 201,
        .reference = ARGV("safesh", "-c", "true"),
    },
    {.name = "packages: resolver runs", .measure = measure_install, .target = 1},
    {.name = "mcp: memory over 10,000 calls", .measure = measure_mcp_growth, .target = 1.05, .rounds = 10000},
    {
        .name = "report: ten times the log",
        .measure = measure_ratio,
        .target = 11,
        .rounds = 5,
        .subject = ARGV("safesh", "--workspace", "../100000", "report"),
        .reference = ARGV("safesh", "--workspace", "../10000", "report"),
        .setup = make_long_logs,
    },
    GROWTH_WITH_NIGHT("report"),
    GROWTH_WITH_NIGHT("diff"),
    TOUCH("1,000", 10),
    TOUCH("100,000", 1000),
    {
        .name = "journal: a C build",
        .measure = measure_ratio,
        .target = 1.1,
        .rounds = 9,
        .subject = ARGV("safesh", "-c", "make -j2"),
        .reference = IN_BWRAP("make", "-j2"),
        .setup = make_c_project,
        .reset = "rm -f build/*",
    },
    {
        .name = "journal: unpack 20,000 files",
        .measure = measure_ratio,
        .target = 2.5,
        .rounds = 5,
        .subject = ARGV("safesh", "-c", "tar xf tree.tar"),
        .reference = IN_BWRAP("tar", "xf", "tree.tar"),
        .setup = MAKE_TREE(200) MAKE_ARCHIVE,
        .reset = "rm -r tree",
    },
    {
        .name = "journal: undo 20,000 deletions",
        .measure = measure_ratio,
        .target = 1,
        .rounds = 5,
        .subject = ARGV("safesh", "undo"),
        .reference = ARGV("safesh", "-c", "tar xf tree.tar"),
        .setup = MAKE_TREE(200) MAKE_ARCHIVE MAKE_CLEAR,
        .reset = "rm -r tree",
        .stage = "tar xf tree.tar; \"$0\" -c ./clear 2>/dev/null",
    },
    {
        .name = "journal: rename 200 MB",
        .measure = measure_ratio,
        .target = 2.5,
        .rounds = 51,
        .subject = ARGV("safesh", "-c", "mv large moved"),
        .reference = IN_BWRAP("mv", "large", "moved"),
        .setup = MAKE_LARGE,
        .reset = "[ -e large ] || mv moved large",
    },
    {
        .name = "journal: another byte in 200 MB",
        .measure = measure_ratio,
        .target = 4,
        .rounds = 15,
        .subject = ARGV("safesh", "-c", ONE_BYTE),
        .reference = ARGV("cat", "large"),
        .setup = MAKE_LARGE,
    },
    {
        .name = "journal: memory, a byte in 200 MB",
        .measure = measure_memory,
        .target = 64,
        .rounds = 2,
        .subject = ARGV("safesh", "-c", ONE_BYTE),
        .setup = MAKE_LARGE,
    },
    {
        .name = "journal: memory, 200,000 deleted",
        .measure = measure_memory,
        .target = 64,
        .rounds = 1,
        .subject = ARGV("safesh", "-c", "./clear"),
        .setup = MAKE_TREE(2000) MAKE_CLEAR,
    },
    {
        .name = "journal: memory, 200,000 made",
        .measure = measure_memory,
        .target = 64,
        .rounds = 1,
        .subject = ARGV("safesh", "-c", "tar xf tree.tar"),
        .setup = MAKE_TREE(2000) MAKE_ARCHIVE,
        .reset = "rm -r tree",
    },
    {0},
};
