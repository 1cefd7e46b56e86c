#include "run/output/json.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

Test(wire, reads_every_field_of_a_request)
{
    ARENA_SCOPED(arena);
    const char *line =
        "{\"command\":\"cat\",\"cwd\":\"src\",\"stdin\":\"a\\nb\",\"head\":1,\"tail\":2,\"timeout\":3}";
    struct error error;
    struct request request;
    const cJSON *object = json_parse_object(&arena, line, strlen(line), &error);
    cr_assert(object && request_from_json(object, &request, &error));
    cr_expect_str_eq(format("%s %zu %s %s %zu", request.command, request.command_length, request.cwd,
                            request.input, request.input_length),
                     "cat 3 src a\nb 3");
    cr_expect(request.head == 1 && request.tail == 2 && request.timeout == 3);
    fixture_close();
}
