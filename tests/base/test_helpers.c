#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <unistd.h>

Test(helpers, only_a_whole_word_is_among_others)
{
    static const struct {
        const char *word;
        bool among;
    } rows[] = {{"ab", true},   {"c", true},   {"def", true},   {"a", false},
                {"abc", false}, {"ef", false}, {"ab c", false}, {"", false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_eq(is_among(rows[i].word, " ab c  def"), rows[i].among, "%s", rows[i].word);
}

Test(helpers, a_stamp_reads_back_as_its_time)
{
    ARENA_SCOPED(arena);
    cr_expect_str_eq(clock_stamp(&arena, SECONDS_PER_DAY + 61), "1970-01-02T00:01:01Z");
    cr_expect_eq(clock_read_stamp("1970-01-02T00:01:01Z"), SECONDS_PER_DAY + 61);
    cr_expect_eq(clock_read_stamp("yesterday"), 0);
}

Test(helpers, a_spent_quota_is_a_full_disk)
{
    errno = EDQUOT;
    cr_expect(disk_is_full());
    errno = EIO;
    cr_expect_not(disk_is_full());
}

Test(helpers, a_scratch_folder_goes_with_its_arena_and_spares_what_it_links_to)
{
    ARENA_SCOPED(outer);
    struct arena inner = {0};
    struct error error;
    const char *kept = folder_make_scratch(&outer, "test", &error),
               *made = folder_make_scratch(&inner, "test", &error);
    cr_assert(kept && made, "%s", error.text);
    const char *gone = arena_string(&outer, made);
    cr_assert(folder_make(path_join(&outer, kept, "a"), &error) &&
              folder_make(path_join(&outer, gone, "b/c"), &error));
    cr_assert_eq(symlink(kept, path_join(&outer, gone, "link")), 0);
    arena_release(&inner);

    struct strings names = {0};
    cr_expect(!folder_list(&outer, gone, &names) && errno == ENOENT);
    cr_assert(folder_list(&outer, kept, &names));
    cr_expect_str_eq(strings_join(&outer, &names, " "), "a");
}

Test(helpers, a_path_is_tidy_only_with_real_names)
{
    static const char *const tidy[] = {"/a", "/a/.b/..c/...", "/a./b.."};
    static const char *const untidy[] = {"", "a", "/", "/a/", "//a", "/./a", "/a/..", "/a/../b"};
    for (size_t i = 0; i < COUNT_OF(tidy); i++)
        cr_expect(path_is_tidy(tidy[i]), "%s", tidy[i]);
    for (size_t i = 0; i < COUNT_OF(untidy); i++)
        cr_expect_not(path_is_tidy(untidy[i]), "%s", untidy[i]);
}
