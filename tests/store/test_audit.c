#include "store/audit.h"
#include "tests/support/fixture.h"

#include "base/text.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(audit, .init = fixture_open, .fini = fixture_close);

#define LOG "state/audit.jsonl"

static struct error error;

static const char *state(void)
{
    return format("%s/state", fixture.workspace);
}

static const char *begin(const char *command)
{
    cJSON *fields = json_object(&fixture.arena);
    json_add_string(fields, "command", command);
    return audit_begin(&fixture.arena, state(), fields, &error);
}

static void summarise(void *context, const cJSON *entry)
{
    const cJSON *status = cJSON_GetObjectItemCaseSensitive(entry, "exit");
    text_printf(context, "%s:%.12s:%d ", json_string(entry, "id", "?"), json_string(entry, "command", "?"),
                status ? status->valueint : -1);
}

static const char *recent(uint64_t count)
{
    struct text summary = {.arena = &fixture.arena};
    const bool was_read = audit_recent(state(), count, summarise, &summary, &error);
    cr_assert(was_read, "%s", error.text);
    return text_string(&summary);
}

/* Fails unless each line is a whole record. */
static size_t count_records(void)
{
    const struct strings lines = strings_split(&fixture.arena, fixture_read(LOG), "\n");
    VEC_EACH (line, &lines)
        cr_assert_not_null(json_parse_object(&fixture.arena, *line, strlen(*line), &error), "%s", *line);
    return lines.count;
}

static const char *sample(void)
{
    return fixture_read(format("%s/tests/store/audit-v1.jsonl", fixture.source));
}

Test(audit, opens_and_continues_the_first_format)
{
    fixture_write(LOG, sample());
    cr_expect_str_eq(recent(10), "4:cat café.tx:-1 3:sleep 900:124 2:ls | wc:-1 1:make test:2 ");
    cr_expect_str_eq(begin("next"), "5");
    cr_expect_str_eq(recent(2), "5:next:-1 4:cat café.tx:-1 ");
}

Test(audit, is_private_and_made_only_by_a_write)
{
    cr_expect_str_empty(recent(5));
    cr_expect_not(fixture_exists("state"));
    cr_expect_str_eq(begin("first"), "1");
    struct stat folder, file;
    cr_assert(stat("state", &folder) == 0 && stat(LOG, &file) == 0);
    cr_expect_eq(folder.st_mode & 0777, 0700);
    cr_expect_eq(file.st_mode & 0777, 0600);
}

Test(audit, recovers_from_a_write_torn_at_any_byte)
{
    const char *whole = sample();
    size_t finished = 0;
    for (size_t length = 0; length <= strlen(whole); length++) {
        finished += whole[length] == '\n';
        fixture_write(LOG, format("%.*s", (int)length, whole));
        cr_assert_not_null(begin("after"), "%s", error.text);
        cr_assert_eq(count_records(), finished + 1, "torn at %zu", length);
    }
}

Test(audit, passes_over_damage_and_reads_long_records)
{
    fixture_write(LOG, format("%snot a record\n\n", sample()));
    cr_expect_str_eq(begin(format("long%0100000d", 0)), "5");
    cr_expect_str_eq(begin("short"), "6");
    cr_expect_str_eq(recent(3), "6:short:-1 5:long00000000:-1 4:cat café.tx:-1 ");
}

Test(audit, never_reads_further_back_than_it_must)
{
    fixture_write(LOG, format("{\"version\":2}\n%s", sample()));
    cr_expect_str_eq(begin("next"), "5");
    cr_expect_str_eq(recent(1), "5:next:-1 ");
    struct text summary = {.arena = &fixture.arena};
    cr_expect_not(audit_recent(state(), 10, summarise, &summary, &error));
    cr_expect_not_null(strstr(error.text, "newer safesh"));
}

Test(audit, takes_back_a_record_that_does_not_fit)
{
    cr_assert_str_eq(begin("first"), "1");
    const char *before = fixture_read(LOG);
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(before) + 20, usual.rlim_max}), 0);
    const char *id = begin("second");
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_expect_null(id);
    cr_expect_str_eq(fixture_read(LOG), before);
    cr_expect_str_eq(begin("third"), "3");
}

enum { WRITERS = 8, ROUNDS = 50 };

static _Noreturn void write_rounds(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        const char *id = begin(format("%05000d", 0));
        if (!id || !audit_end(state(), id, json_object(&fixture.arena), &error))
            _exit(1);
    }
    _exit(0);
}

Test(audit, concurrent_writers_share_no_id_and_no_line)
{
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        if ((writers[i] = fork()) == 0)
            write_rounds();
    for (int i = 0; i < WRITERS; i++) {
        int status = -1;
        cr_assert(writers[i] > 0 && waitpid(writers[i], &status, 0) > 0 && status == 0);
    }
    cr_expect_eq(count_records(), (size_t)2 * WRITERS * ROUNDS);
    cr_expect_str_eq(begin("last"), format("%d", WRITERS * ROUNDS + 1));
}

Test(audit, no_id_returns_after_a_power_cut)
{
    begin("one");
    const char *synced = fixture_read("state/last-id");
    begin("two");
    begin("three");
    /* The size was committed, and the bytes were not. */
    FILE *counter = fopen("state/last-id", "r+");
    cr_assert(fputs(synced, counter) >= 0 && fflush(counter) == 0 && unlink(LOG) == 0);
    cr_expect_str_eq(begin("four"), "4");
    /* Nothing was committed, and the machine has booted since. */
    rewind(counter);
    cr_assert(fprintf(counter, "%.19sanother boot", synced) > 0 && fclose(counter) == 0);
    cr_assert(truncate("state/last-id", (off_t)strlen(synced) + 1) == 0 && unlink(LOG) == 0);
    cr_expect_str_eq(begin("five"), "101");
    cr_expect_str_eq(begin("six"), "102");
}
