/* `safesh diff`, `log PATH` and `undo --since AGE`. */
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned long nights, first_seed;

static void open_nights(void)
{
    nights = number_from_environment("NIGHTS", 4);
    first_seed = number_from_environment("NIGHTS_SEED", 1);
    fixture_open();
}

TestSuite(diff, .init = open_nights, .fini = fixture_close);

static const char *shell(const char *script)
{
    const struct result result = HOST("bash", "-ec", script, fixture.program);
    cr_assert_eq(result.status, 0, "%s: %s%s", script, result.out, result.err);
    return result.out;
}

Test(diff, is_the_net_change_of_a_period)
{
    static const char *const commands[] = {"sed -i s/cat/dog/ a.txt",
                                           "sed -i s/dog/cow/ a.txt",
                                           "touch passing",
                                           "rm passing",
                                           "rm -r notes",
                                           "sed -i s/b/c/ src/b.c",
                                           "sed -i s/c/b/ src/b.c",
                                           "echo 1 > node_modules/x/index.js",
                                           "git commit -qam Work"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(commands[i]);
    const struct result result = SAFESH("diff", "--since", "1h");
    cr_expect_str_eq(
        result.out,
        "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n start\n-cat\n+cow\n end\n"
        "diff --git a/notes/n.md b/notes/n.md\ndeleted file mode 100644\n--- a/notes/n.md\n+++ /dev/null\n@@ "
        "-1 +0,0 @@\n-only copy\n");
    cr_expect_str_eq(result.err, "safesh: rebuildable files that changed too: 1\n");
    cr_expect(strstr(must_run("safesh diff --since 2 a.txt"), "-dog\n+cow\n"));
    cr_expect_str_eq(SAFESH("diff", "--stat").out,
                     "changed  a.txt       +1 -1\ndeleted  notes/n.md  +0 -1\n2 files, +1 -2\n");
    cr_expect(strstr(SAFESH("diff", "--json", "notes").out, "\"action\":\"deleted\",\"id\":\"5\""));
    const char *log = SAFESH("log", "a.txt").out;
    cr_expect(strstr(log, "s/cat/dog/") && strstr(log, "s/dog/cow/") && !strstr(log, "notes") &&
                  !strstr(log, "commit"),
              "%s", log);
    cr_assert_eq(SAFESH("undo", "--since", "1h").status, 0);
    cr_expect_str_empty(SAFESH("diff").out);
}

Test(diff, says_what_it_cannot_show)
{
    cr_expect(strstr(SAFESH("undo", "--since", "1h").err, "nothing to undo"));
    cr_expect(strstr(SAFESH("diff", "--since", "yesterday").err, "an age such as 12h"));
    cr_expect(strstr(SAFESH("diff", "3").err, "--since 3") &&
              strstr(SAFESH("log", "3").err, "safesh show 3"));
    must_run("head -c 9 /dev/zero > a.bin");
    cr_expect_str_eq(SAFESH("diff").out, "Files /dev/null and b/a.bin differ: binary\n");
    shell("rm -r ~/.local/state/safesh/*/journal/*[0-9]");
    cr_expect(strstr(SAFESH("diff").err, "expired or are damaged: 1"));
}

Test(diff, stays_text_and_keeps_secrets)
{
    fixture_write(".env", "TOKEN=old8Zq1x7Kp2Lm\n");
    fixture_write("go.sh",
                  "printf '\\033[2J<script>\\n' > \"$(printf 'a\\033b')\"; echo TOKEN=new4Rt9w3Vb6Nc > .env");
    must_run("sh go.sh");
    cr_assert_eq(SAFESH("report", "--html", "../page").status, 0);
    const char *const forms[] = {SAFESH("diff").out, must_run("safesh diff"), SAFESH("diff", "--stat").out,
                                 fixture_read("../page")};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_expect(!strchr(forms[i], '\033') && !strstr(forms[i], "8Zq1x7") && !strstr(forms[i], "4Rt9w3"),
                  "%s", forms[i]);
    cr_expect(strstr(forms[3], "<details>") && strstr(forms[3], "&#60;script&#62;</ins>") &&
              !strstr(forms[3], "<script"));
    const char *on_terminal = shell("script -qec \"$0 diff\" /dev/null");
    cr_expect(strstr(on_terminal, "\033[32m+") && !strstr(on_terminal, "\033[2J"));
}

static const char *pick(unsigned *seed, const char *const *choices, size_t count)
{
    return choices[(size_t)rand_r(seed) % count];
}

/* One that fails, as when its file is missing, changes nothing. */
static const char *random_operation(unsigned *seed)
{
    static const char *const names[] = {"a", "b", "d/a", "d/b", "e/a", "'s p'", "'q\"é'", "big"};
    static const char *const operations[] = {"echo $N >> $A",
                                             "seq $N 30 > $A",
                                             "sed -i \"2s/$/ $N/\" $A",
                                             "printf \"no end $N\" >> $A",
                                             "printf \"$N\\r\\n\\351\\033\\n\" >> $A",
                                             "true > $A",
                                             "rm $A",
                                             "mv $A $B",
                                             "cp $A $B",
                                             "chmod +x $A",
                                             "chmod -x $A",
                                             "touch $A",
                                             "ln -sfn $N.target link",
                                             "rm link; echo $N > link",
                                             "mv $A t; mv $B $A; mv t $B",
                                             "mv -T d e",
                                             "mv -T e d",
                                             "rm -r d",
                                             "mkdir -p d e",
                                             "seq 40000 | sed ${N}d > big",
                                             "ln $A $B"};
    const char *one = pick(seed, names, COUNT_OF(names)), *other = pick(seed, names, COUNT_OF(names));
    const int number = 1 + rand_r(seed) % 29;
    struct text line = {.arena = &fixture.arena};
    text_printf(&line, "N=%d; ", number);
    for (const char *at = pick(seed, operations, COUNT_OF(operations)); *at; at++)
        if (*at == '$' && (at[1] == 'A' || at[1] == 'B'))
            text_add(&line, *++at == 'A' ? one : other);
        else
            text_add_char(&line, *at);
    return text_string(&line);
}

#define LIST_TREE                                                                                            \
    "list() { (cd $1; find . -type l -printf '%p %l\\n' -o -type f -perm -100 -printf '%p runs\\n'; find . " \
    "-type f -exec cksum {} +) | sort; }; "

Test(diff, turns_a_random_evening_into_its_morning)
{
    for (unsigned long night = first_seed; night < first_seed + nights; night++) {
        unsigned seed = (unsigned)night;
        const char *work = format("%s/night%lu", fixture.home, night);
        struct text story = {.arena = &fixture.arena};
        shell(format("mkdir -p %s/d; cd %s; seq 20 | tee a d/a d/b > 's p'; seq 40000 > big; rm -rf "
                     "../by-git ../by-patch; cp -a . ../by-git; cp -a . ../by-patch",
                     work, work));
        for (int request = 0; request < 10; request++) {
            const char *first = random_operation(&seed), *second = random_operation(&seed);
            const char *script = format("%s\n%s\ntrue\n", first, second);
            text_printf(&story, "--\n%s", script);
            fixture_write(format("%s/step.sh", work), script);
            const struct result result = SAFESH("--workspace", work, "--cwd", work, "-c", "sh step.sh");
            cr_assert_eq(result.status, 0, "%s", result.err);
        }
        cr_assert_eq(unlink(format("%s/step.sh", work)), 0);
        const char *check =
            format("%s cd ~; $0 --workspace %s diff > night.patch; git -C by-git apply --allow-empty "
                   "../night.patch; patch -s --binary -d by-patch -p1 < night.patch; "
                   "diff <(list by-git) <(list %s); diff <(list by-patch) <(list %s)",
                   LIST_TREE, work, work, work);
        const struct result result = HOST("bash", "-ec", check, fixture.program);
        cr_assert_eq(result.status, 0, "night %lu: %s%s\n%s", night, result.out, result.err,
                     text_string(&story));
    }
}
