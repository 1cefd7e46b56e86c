#include "gate/confine.h"

void profile_confine(struct inquiry *inquiry, const struct judged_commands *commands, struct plan *plan)
{
    (void)inquiry, (void)commands, (void)plan;
}
