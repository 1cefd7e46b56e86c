/* Equivalent spellings of a command get one decision. The input picks a spelling, then gives the operand. */
#include "base/quote.h"
#include "config/grant.h"
#include "fuzz/example_gate.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* `@` stands for the operand. The first of a row is compared with one of the others. */
static const char *const spellings[][6] = {
    {"rm -rf @", "rm -fR @", "rm @ -r -f", "/bin/rm --recur --force -- @", "nice rm --recursive -f @",
     "env -C . rm -f -r @"},
    {"sort -o @ a.txt", "sort -o@ a.txt", "sort a.txt --output=@", "sort --out @ a.txt", "sort -uo @ a.txt",
     "timeout 5 sort -ruo@ a.txt"},
    {"sed -i s/a/b/ @", "sed -e s/a/b/ -i @", "sed s/a/b/ @ --in-place", "sed -ni --expr=s/a/b/ @",
     "sed --in s/a/b/ -- @", "sed -i.bak -es/a/b/ @"},
    {"cp -t @ a.txt", "cp a.txt -t@", "cp --target-directory=@ a.txt", "cp --target @ a.txt",
     "cp -vt @ a.txt", "cp -t @ -- a.txt"},
    {"tar -c -f @ src", "tar cf @ src", "tar -cf@ src", "tar --create --file=@ src", "tar fc @ src",
     "tar -c src --file @"},
};

static struct verdict judge(struct arena *arena, const char *spelling, const char *operand)
{
    const char *mark = strchr(spelling, '@');
    const char *line = arena_printf(arena, "%.*s%s%s", (int)(mark - spelling), spelling, operand, mark + 1);
    return fuzz_judge(arena, line, strlen(line), PROFILE_STANDARD);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3 || data[2] == '-' || data[2] == '\0')
        return 0;
    ARENA_SCOPED(arena);
    const char *const *row = spellings[data[0] % COUNT_OF(spellings)];
    const char *operand = quote_word(&arena, arena_copy(&arena, (const char *)data + 2, size - 2));
    const struct verdict first = judge(&arena, row[0], operand);
    const struct verdict other = judge(&arena, row[1 + data[1] % (COUNT_OF(*spellings) - 1)], operand);
    /* Only an rm with no wrapper may remove one of git's locks. */
    assert(first.finding.decision == other.finding.decision ||
           (first.plan.grants & GRANT_GIT && other.finding.decision == DECISION_DENY));
    return 0;
}
