#include "tests/support/mock.h"
#include "vet/sources/http.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(http, .init = fixture_open, .fini = fixture_close);

static struct http_reply send_to(const struct mock *mock, const char *path, const char *json)
{
    struct http_request request = {.url = format("%s%s", mock->url, path), .json = json, .timeout = 30};
    strings_add(&fixture.arena, &request.headers, "Authorization: Bearer hush");
    return http_send(&fixture.arena, &request);
}

static size_t requests(const struct mock *mock)
{
    size_t count = 0;
    for (const char *at = mock_requests(mock); (at = strstr(at, "User-Agent: safesh")); at++)
        count++;
    return count;
}

Test(http, retries_are_bounded_and_heed_retry_after)
{
    const struct mock mock = mock_start();
    mock_json(&mock, "/busy", "{}");
    mock_reply_once(&mock, "/busy", 429, "Retry-After: 1\r\n");
    cr_assert_str_eq(send_to(&mock, "/busy", NULL).body, "{}");
    cr_assert_eq(requests(&mock), 2);
    mock_reply(&mock, "/down", 503, "", "");
    cr_assert_str_eq(send_to(&mock, "/down", NULL).problem, "HTTP 503");
    cr_assert_eq(requests(&mock), 5);
    mock_reply(&mock, "/later", 429, "Retry-After: 3600\r\n", "");
    cr_assert_eq(send_to(&mock, "/later", NULL).status, 429);
    cr_assert_eq(requests(&mock), 6);
}

Test(http, secrets_do_not_follow_redirects)
{
    const struct mock first = mock_start(), second = mock_start();
    mock_reply(&first, "/a", 307, format("Location: %s/b\r\n", second.url), "");
    mock_json(&second, "/b", "{}");
    cr_assert_eq(send_to(&first, "/a", "{}").status, 307);
    cr_assert_eq(requests(&second), 0);
    cr_assert_eq(send_to(&first, "/a", NULL).status, 200);
    cr_assert(strstr(mock_requests(&first), "hush") && !strstr(mock_requests(&second), "hush"));
}

Test(http, a_redirect_cannot_lead_to_a_file)
{
    const struct mock mock = mock_start();
    mock_reply(&mock, "/a", 302, format("Location: file://%s/a.txt\r\n", fixture.workspace), "");
    const struct http_reply reply = send_to(&mock, "/a", NULL);
    cr_assert(reply.problem && reply.length == 0);
}

Test(http, the_cap_counts_decompressed_bytes)
{
    const struct mock mock = mock_start();
    cr_assert_eq(HOST("sh", "-c", "head -c 50M /dev/zero | gzip -1 >big; printf hello | gzip >small").status,
                 0);
    mock_raw(&mock, "/big", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", "big");
    mock_raw(&mock, "/small", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", "small");
    cr_assert_str_eq(send_to(&mock, "/small", NULL).body, "hello");
    const struct http_reply reply = send_to(&mock, "/big", NULL);
    cr_assert(reply.too_large && reply.status == 0);
}
