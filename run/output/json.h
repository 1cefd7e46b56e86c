/* run/output/json.h: requests, verdicts and results as JSON. docs/reference/json.md has the fields. */
#ifndef SAFESH_RUN_OUTPUT_JSON_H
#define SAFESH_RUN_OUTPUT_JSON_H

#include "base/json.h"
#include "run/output/capture.h"
#include "run/types.h"

/* `request` borrows from `object`. */
MUST_CHECK bool request_from_json(const cJSON *object, struct request *request, struct error *error);
/* The same, but `command` may be missing. */
MUST_CHECK bool request_fields_from_json(const cJSON *object, struct request *request, struct error *error);
void request_add_json(cJSON *object, const struct request *request);
cJSON *verdict_to_json(struct arena *arena, const struct verdict *verdict);
/* What the journal has of the run, as the log and a result both tell it. */
void changes_add_json(cJSON *fields, const struct run *run);
cJSON *result_to_json(struct arena *arena, const struct run *run, const struct capture *out,
                      const struct capture *err);

#endif
