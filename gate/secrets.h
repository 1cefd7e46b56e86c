/* gate/secrets.h: decides on a command that names secret files.
 *
 * A command that only reads sees a masked copy of each, so that no part of a value can be cut out, and needs
 * no approval. One that could copy or send a file is held, since a masked copy would give it a wrong result.
 */
#ifndef SAFESH_GATE_SECRETS_H
#define SAFESH_GATE_SECRETS_H

#include "gate/gate.h"

/* Answers in `context`, for its `secrets`, and fills in the verdict's `masked`. */
void secrets_judge(struct check_context *context, const struct request *request, struct verdict *verdict);

#endif
