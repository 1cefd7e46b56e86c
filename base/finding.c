#include "base/finding.h"

void finding_raise(struct arena *arena, struct finding *finding, enum decision decision, const char *code,
                   const char *format, ...)
{
    if (decision >= finding->decision)
        return;
    va_list arguments;
    va_start(arguments, format);
    *finding = (struct finding){decision, code, arena_vprintf(arena, format, arguments)};
    va_end(arguments);
}

const char *const decision_names[] = {
    [DECISION_DENY] = "deny", [DECISION_ASK] = "ask", [DECISION_ALLOW] = "allow", NULL};

const char *decision_name(enum decision decision)
{
    return decision_names[decision];
}
