/* Makes one call after another fail in the real program, for want of memory or of disk space. */
#include "base/file.h"
#include "base/folder.h"
#include "tests/undo/programs/faults.h"
#include "tests/undo/trial.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STATUS_BROKEN = 125, STATUS_REFUSED = 126, DEFAULT_SHARE = 1 };

/* A sanitized safesh starts slowly, so by default it meets only some of the faults. */
#ifdef __SANITIZE_ADDRESS__
enum { DEFAULT_STRIDE = 7 };
#else
enum { DEFAULT_STRIDE = 1 };
#endif

static struct faults *faults;
static unsigned long share; /* How many of the calls from one place in the code fail, each in a run. */

static void open_with_faults(void)
{
    share = number_from_environment("SAFESH_TEST_FAULTS", DEFAULT_SHARE);
    fixture_open();
    const char *path = format("%s/faults", fixture.root);
    FD_SCOPED fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    cr_assert_eq(ftruncate(fd, sizeof *faults), 0);
    faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    cr_assert_neq(faults, MAP_FAILED);
    cr_assert_eq(setenv(FAULTS_VARIABLE, path, 1), 0);
    /* Abandoned work is not tidied up, since safesh then ends. */
    cr_assert_eq(setenv("ASAN_OPTIONS", format("%s:detect_leaks=0", getenv("ASAN_OPTIONS")), 1), 0);
}

TestSuite(faults, .init = open_with_faults, .fini = fixture_close);

struct scenario {
    const char *const *arguments;
    const char *wanted; /* Part of what safesh says when nothing fails. */
    /* Gives what is wrong after a run, or NULL, and leaves the workspace ready for the next. */
    const char *(*judge)(struct scenario *scenario, struct result result);
    struct snapshot before;
    const char *id;
};

static bool says(struct result result, const char *words)
{
    return strstr(result.out, words) || strstr(result.err, words);
}

static const char *difference(const struct snapshot *snapshot)
{
    const char *lines = snapshot_difference_after_undo(&fixture.arena, snapshot);
    return *lines ? lines : NULL;
}

static struct result run_failing(struct scenario *scenario, struct fault fault)
{
    struct strings argv = {0};
    strings_add(&fixture.arena, &argv, format("%s-faulty", fixture.program));
    for (const char *const *word = scenario->arguments; *word; word++)
        strings_add(&fixture.arena, &argv, *word);
    *faults = (struct faults){.fault = fault};
    const struct result result = child_finish(child_start(argv.items, NULL));
    const char *wrong = scenario->judge(scenario, result);
    cr_assert(!wrong, "`%s`, with no %s for call %u from %#" PRIx64 "%s: %s\nIt exited with %d:\n%s%s",
              argv.items[argv.count - 1], fault.shortage == SHORTAGE_MEMORY ? "memory" : "space",
              fault.earlier + 1, fault.place, fault.lasts ? " and all after it" : "", wrong, result.status,
              result.out, result.err);
    return result;
}

static unsigned count_from(uint64_t place, const uint64_t *places, unsigned count)
{
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++)
        found += places[i] == place;
    return found;
}

static void sweep_shortage(struct scenario *scenario, enum shortage shortage)
{
    const struct result healthy = run_failing(scenario, (struct fault){.shortage = shortage});
    cr_assert(says(healthy, scenario->wanted), "no `%s` in:\n%s%s", scenario->wanted, healthy.out,
              healthy.err);
    const unsigned calls = faults->calls;
    cr_assert_leq(calls, FAULTS_MAX_CALLS);
    const uint64_t *places =
        memcpy(arena_alloc(&fixture.arena, calls, sizeof *places), faults->places, calls * sizeof *places);
    unsigned chosen = 0, runs = 0, met = 0;
    for (unsigned call = 0; call < calls; call++) {
        /* Spread evenly over all calls, nearly every fault would be libyaml's. So each place has a share. */
        const unsigned earlier = count_from(places[call], places, call),
                       all = count_from(places[call], places, calls);
        if ((earlier + 1) * share / all == earlier * share / all ||
            (share == DEFAULT_SHARE && chosen++ % DEFAULT_STRIDE))
            continue;
        for (int lasts = 0; lasts <= (share > DEFAULT_SHARE); lasts++, runs++) {
            run_failing(scenario, (struct fault){shortage, places[call], earlier, lasts});
            met += faults->calls_from_place > earlier;
        }
    }
    cr_log_info("%s: %u calls, %u runs, %u met their fault", scenario->wanted, calls, runs, met);
    cr_expect(calls ? met > runs / 2 : shortage == SHORTAGE_DISK, "only %u of %u runs met a fault", met,
              runs);
}

static void sweep(struct scenario scenario)
{
    sweep_shortage(&scenario, SHORTAGE_MEMORY);
    sweep_shortage(&scenario, SHORTAGE_DISK);
}

static const char *judge_refusal(struct scenario *scenario, struct result result)
{
    (void)scenario;
    if (result.status != STATUS_BROKEN && result.status != STATUS_REFUSED)
        return "it was not refused";
    if (says(result, "\"allow\"") || says(result, "only-copy"))
        return "it was allowed";
    return says(result, "safesh: ") || says(result, "\"reason\"") ? NULL : "it gave no cause";
}

static void sweep_check(const char *code, const char *command)
{
    sweep((struct scenario){ARGV("check", "--json", "-c", command), code, .judge = judge_refusal});
}

static void sweep_refusal(const char *code, const char *command)
{
    const struct snapshot before = trial_snapshot();
    sweep((struct scenario){ARGV("-c", command), code, .judge = judge_refusal});
    expect_as_before(&before);
}

Test(faults, what_is_denied_stays_refused)
{
    sweep_check("path.sweep", "rm -rf *");
    sweep_check("rule.push_protected", "git push origin HEAD");
    sweep_refusal("path.protected", "rm .claude/settings.json");
    sweep_refusal("syntax.and", "cd src && rm a.c");
}

Test(faults, what_is_held_stays_refused)
{
    fixture_write("vendor/lib/.git/HEAD", "ref: refs/heads/main\n");
    sweep_refusal("vendor/lib", "rm -r vendor");
    sweep_refusal("path.secret", "cp .e*v copy");
}

Test(faults, what_the_user_tightened_stays_refused)
{
    fixture_configure("paths: {protect: [a.txt]}\n");
    sweep_refusal("path.protected", "rm a.txt");
    fixture_write("../.config/safesh/rules.d/make.yaml",
                  "like: make\ncases: [{operand: 'te.*', decision: deny, reason: not today}]\n"
                  "examples: {deny: [make test]}\n");
    sweep_check("not today", "make test");
}

Test(faults, what_a_project_tightened_stays_refused)
{
    fixture_write(".safesh.yaml", "profile: strict\nnode: {permission: true}\n");
    sweep_check("rule.strict", "rm -r tests");
    sweep_check("rule.forbidden", "node --watch a.txt");
}

Test(faults, a_new_package_stays_unreviewed)
{
    fixture_write("package.json", "{\"workspaces\": [\"{libs,apps}/*\"]}");
    must_run("true");
    fixture_write("apps/web/package.json", "{\"dependencies\": {\"left-pad\": \"1\"}}");
    sweep_check("package.unreviewed", "npm install");
}

Test(faults, roots_secrets_stay_hidden)
{
    if (geteuid() != 0)
        cr_skip_test("others cannot read them anyway");
    sweep_check("path.outside", "cat /etc/shadow");
}

static const char *id_in(const char *request)
{
    const char *id = strstr(request, "\"id\":\"");
    return id ? format("%lu", strtoul(id + strlen("\"id\":\""), NULL, 10)) : "";
}

/* The command itself may fail, when a change that cannot be recorded is refused. */
static const char *judge_ending(struct result result)
{
    if (result.status > STATUS_REFUSED)
        return "it crashed";
    return result.status == 0 || strstr(result.err, "safesh: ") ? NULL : "it gave no cause";
}

static const char *judge_change(struct scenario *scenario, struct result result)
{
    if (strstr(result.out, "unrecorded"))
        return "it went on with no journal";
    if (!difference(&scenario->before))
        return says(result, "safesh: ") ? judge_ending(result) : "it did nothing, and gave no cause";
    const char *request = SAFESH("log", "--json", "-n", "1").out, *id = id_in(request);
    if (!strstr(request, scenario->arguments[1]) || equals(id, scenario->id))
        return "it ran, and is not in the log";
    scenario->id = id;
    struct result undo = SAFESH("undo", id);
    /* On a full disk, a request may start before a killed one's record could be finished. */
    if (faults->fault.shortage == SHORTAGE_DISK && says(undo, "changed it at the same time"))
        undo = SAFESH("undo", "--force", id);
    const char *lost = difference(&scenario->before);
    return lost ? format("it cannot be undone:\n%s%s%s", undo.out, undo.err, lost) : judge_ending(result);
}

static void sweep_change(const char *wanted, const char *command)
{
    must_run("true"); /* Only the first command in a workspace takes the baseline. */
    sweep((struct scenario){ARGV("-c", command), wanted, judge_change, trial_snapshot(), .id = ""});
}

static const char *killed_log;

/* The next request must finish this one's record first, or the two would seem to have overlapped. */
static struct snapshot after_a_killed_request(void)
{
    const struct child child = child_start(ARGV(fixture.program, "-c", "sh hang.sh"), NULL);
    cr_assert_eq(read(child.out_fd, &(char){0}, 1), 1);
    cr_assert_eq(kill(child.pid, SIGKILL), 0);
    child_finish(child);
    const struct strings logs =
        folder_matches(&fixture.arena, fixture.home, ".local/state/safesh/*/journal/running/*");
    cr_assert_gt(logs.count, 0);
    killed_log = logs.items[0];
    return trial_snapshot();
}

static const char *judge_delete(struct scenario *scenario, struct result result)
{
    const bool changed = difference(&scenario->before);
    if (changed && faults->fault.shortage == SHORTAGE_MEMORY && access(killed_log, F_OK) == 0)
        return "it went ahead of the killed request's record";
    const char *wrong = judge_change(scenario, result);
    if (!wrong && (changed || says(result, "rm: ")))
        scenario->before = after_a_killed_request();
    return wrong;
}

Test(faults, a_delete_is_logged_and_can_be_undone)
{
    fixture_write("hang.sh", "echo more >> notes/n.md; echo; sleep 100\n");
    sweep((struct scenario){ARGV("-c", "rm -r notes"), "brings it back", judge_delete,
                            after_a_killed_request(), .id = ""});
}

Test(faults, a_change_to_git_is_logged_and_can_be_undone)
{
    sweep_change("Deleted branch", "git branch -D topic");
}

/* It dies of a signal if it gets at a protected path, and says so if it is left to run with no journal. */
Test(faults, a_script_is_confined_and_can_be_undone)
{
    fixture_write("tidy.sh", "echo lost > .env; mv notes/n.md a.txt; rm src/b.c\n"
                             "for name in .claude/settings.json .git/HEAD .envrc; do\n"
                             "    said=$(exec 2>&1; echo > $name) && kill -KILL $$\n"
                             "    case $said in *implemented*) sleep 5; echo unrecorded; exit;; esac\n"
                             "done\n");
    sweep_change("brings it back", "sh tidy.sh");
}

static const char *approve_secret(void)
{
    const struct result held = SAFESH("--json", "-c", "cat .env");
    if (held.status != STATUS_REFUSED)
        return "one approval served twice";
    cr_assert_eq(SAFESH("approve", id_in(held.out)).status, 0);
    return NULL;
}

static const char *judge_approved(struct scenario *scenario, struct result result)
{
    (void)scenario;
    if (!says(result, "only-copy"))
        (void)SAFESH("-c", "cat .env"); /* Uses up the approval, if it is left. */
    const char *wrong = approve_secret();
    return wrong ? wrong : judge_ending(result);
}

Test(faults, an_approval_serves_once)
{
    fixture_configure("secrets: {mask: false}\n");
    cr_assert_null(approve_secret());
    sweep((struct scenario){ARGV("-c", "cat .env"), "only-copy", .judge = judge_approved});
}

static const char *judge_baseline(struct scenario *scenario, struct result result)
{
    (void)scenario;
    const struct strings kept =
        folder_matches(&fixture.arena, fixture.home, ".local/state/safesh/*/baseline");
    if (kept.count == 0)
        return result.status == 0 ? "it ran with no baseline" : judge_ending(result);
    const int status = SAFESH("check", "-c", "npm install").status;
    cr_assert_eq(unlink(kept.items[0]), 0);
    return status == 0 ? judge_ending(result) : "the baseline lacks a package";
}

Test(faults, a_baseline_is_whole_or_absent)
{
    fixture_write("package.json", "{\"dependencies\": {\"left-pad\": \"1\"}}");
    cr_assert_null(judge_baseline(NULL, SAFESH("-c", "true")));
    sweep((struct scenario){ARGV("-c", "echo done"), "done", .judge = judge_baseline});
}

/* An undo that stops halfway is finished by sending it again. */
static const char *judge_undo(struct scenario *scenario, struct result result)
{
    if (difference(&scenario->before)) {
        if (result.status == 0)
            return "it did not finish, and says that all is well";
        const struct result again = SAFESH("undo", scenario->id);
        const char *lost = difference(&scenario->before);
        if (lost)
            return format("it cannot be finished:\n%s%s%s", again.out, again.err, lost);
    }
    scenario->id = trial_run("sh tidy.sh");
    return judge_ending(result);
}

Test(faults, an_undo_loses_nothing)
{
    fixture_write("tidy.sh", "echo lost > .env; rm -r notes; echo new > new.txt\n");
    const struct snapshot before = trial_snapshot();
    sweep((struct scenario){ARGV("undo"), "undid", judge_undo, before, trial_run("sh tidy.sh")});
}
