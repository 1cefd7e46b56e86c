#include "run/packages/vet_result.h"

#include "base/text.h"
#include "run/output/messages.h"

#include <string.h>

enum { REASON_BYTES = 400 };

struct review review_undecided(struct arena *arena, const struct package *package, const char *cause)
{
    const char *reason = arena_printf(arena, "%s is not reviewed: %s", package_label(arena, package), cause);
    return (struct review){.package = *package, .finding = {DECISION_ASK, "package.uncertain", reason}};
}

static bool read_finding(const cJSON *answer, struct finding *finding)
{
    *finding = (struct finding){.code = json_string(answer, "code", ""),
                                .reason = json_string(answer, "reason", NULL)};
    for (; finding->decision <= DECISION_ALLOW; finding->decision++)
        if (equals(json_string(answer, "decision", ""), decision_name(finding->decision)))
            return finding->reason && starts_with(finding->code, "package.") &&
                   (finding->decision == DECISION_ALLOW) == equals(finding->code, "package.approved");
    return false;
}

struct review review_of_answer(struct arena *arena, const struct package *package, const char *answer)
{
    struct error damage;
    struct review review = {.package = *package,
                            .answer = json_parse_object(arena, answer, strlen(answer), &damage)};
    const char *label = package_label(arena, package), *version = json_string(review.answer, "version", "");
    review.version = package_is_version(version) ? version : NULL;
    review.use = json_string(review.answer, "use", NULL);
    if (!read_finding(review.answer, &review.finding) ||
        !equals(json_string(review.answer, "package", ""), label) ||
        (review.finding.decision == DECISION_ALLOW && !review.version))
        return review_undecided(arena, package, "safesh-vet gave no verdict");
    const char *reason =
        message_shorten(arena, review.finding.reason, strlen(review.finding.reason), REASON_BYTES);
    review.finding.reason = strstr(reason, label) ? reason : arena_printf(arena, "%s: %s", label, reason);
    return review;
}

void review_describe(const struct review *review, cJSON *object)
{
    ARENA_SCOPED(arena);
    json_add_string(object, "package", package_label(&arena, &review->package));
    json_add_string(object, "version", review->version);
    json_add_string(object, "decision", decision_name(review->finding.decision));
    json_add_string(object, "code", review->finding.code);
    json_add_string(object, "reason", review->finding.reason);
}
