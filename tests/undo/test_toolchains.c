/* Real toolchains work while their changes are recorded, and all that they make can be taken back. */
#include "tests/undo/trial.h"

#include <stdlib.h>
#include <string.h>

/* The system's toolchains come first: a version manager finds none of its own in the fixture's home. */
static void open_with_system_tools(void)
{
    fixture_open();
    setenv("PATH", format("/usr/bin:%s", getenv("PATH")), 1);
}

TestSuite(undo_toolchains, .init = open_with_system_tools, .fini = fixture_close);

static void expect_to_work(const char *build, const char *use, const char *output)
{
    const struct snapshot before = trial_snapshot();
    const char *first = trial_run(build);
    expect_changed_since(&before);
    const char *printed = must_run(use);
    cr_expect(strstr(printed, output), "`%s` printed:\n%s", use, printed);
    trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--since", first), NULL));
    expect_as_before(&before);
}

Test(undo_toolchains, cargo)
{
    fixture_write("Cargo.toml", "[package]\nname = \"sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    fixture_write("src/main.rs", "fn main() { println!(\"sum {}\", 1 + 2); }\n");
    expect_to_work("cargo build --offline", "cargo run --offline", "sum 3");
}

Test(undo_toolchains, javac)
{
    fixture_write("Sum.java",
                  "class Sum { public static void main(String[] a) { System.out.println(40 + 2); } }\n");
    expect_to_work("javac -d classes Sum.java", "java -cp classes Sum", "42");
}

Test(undo_toolchains, venv)
{
    expect_to_work("python3 -m venv .venv", ".venv/bin/pip --version", "/.venv/lib/");
}

Test(undo_toolchains, npm)
{
    fixture_write("sum/package.json", "{\"name\": \"sum\", \"version\": \"1.0.0\"}\n");
    fixture_write("sum/index.js", "console.log('sum', 1 + 2);\n");
    fixture_write("package.json", "{\"dependencies\": {\"sum\": \"file:sum\"}}\n");
    fixture_write("main.js", "require('sum');\n");
    fixture_write("install.sh", "npm install --offline --install-links --no-audit\n");
    expect_to_work("sh install.sh", "node main.js", "sum 3");
}

Test(undo_toolchains, asan_finds_a_leak)
{
    fixture_write(
        "leak.c",
        "#include <stdlib.h>\nint main(void) { for (int i = 0; i < 9; i++) *(char *)malloc(7) = 0; }\n");
    fixture_write("leak.sh", "./leak >report 2>&1; cat report\n");
    expect_to_work("cc -fsanitize=address -o leak leak.c", "sh leak.sh", "detected memory leaks");
}

Test(undo_toolchains, gdb_stops_a_program_that_writes)
{
    fixture_write("write.c", "#include <stdio.h>\nvoid done(int sum) {}\n"
                             "int main(void) { fclose(fopen(\"a.txt\", \"w\")); done(1 + 2); }\n");
    expect_to_work("cc -g -o write write.c", "gdb -batch -ex 'break done' -ex run ./write", "done (sum=3)");
}
