#include "vet/sources/http.h"

#include "base/memory.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_ATTEMPTS = 3,
    MAX_REDIRECTS = 5,
    MAX_RETRY_AFTER = 10,
    MAX_TIMEOUT = 86400,
    PAUSE_MS = 200,
    MAX_CONNECTIONS = 8,
    UNTOLD_WAIT = 60
};

struct transfer {
    struct http_call *call;
    CURL *handle;
    struct curl_slist *headers;
    char *bytes;
    size_t length, capacity;
    CURLcode result;
    bool too_large, settled;
};

/* Leaving through libcurl's frames is not safe, so this alone allocates without base/memory.h. */
static bool make_room(struct transfer *transfer, size_t length)
{
    if (length < transfer->capacity)
        return true;
    char *grown = realloc(transfer->bytes, 2 * length + 1);
    if (!grown)
        return false;
    transfer->bytes = grown;
    transfer->capacity = 2 * length + 1;
    return true;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const size_t more = size * count;
    transfer->too_large = more > HTTP_MAX_BYTES - transfer->length;
    if (transfer->too_large || !make_room(transfer, transfer->length + more))
        return 0;
    memcpy(transfer->bytes + transfer->length, bytes, more);
    transfer->length += more;
    return more;
}

static void add_header(struct transfer *transfer, const char *header)
{
    transfer->headers = curl_slist_append(transfer->headers, header);
    if (!transfer->headers)
        memory_exhausted();
}

static bool add_headers(struct transfer *transfer)
{
    const struct http_request *request = &transfer->call->request;
    add_header(transfer, "Expect:");
    if (request->json)
        add_header(transfer, "Content-Type: application/json");
    VEC_EACH (header, &request->headers) {
        if (strpbrk(*header, "\r\n"))
            return false;
        add_header(transfer, *header);
    }
    return true;
}

static bool configure(struct transfer *transfer)
{
    const struct http_request *request = &transfer->call->request;
    const uint64_t timeout = request->timeout > MAX_TIMEOUT ? MAX_TIMEOUT : request->timeout;
    const char *onward = starts_with(request->url, "http:") ? "http,https" : "https";
#define SET(option, value) (curl_easy_setopt(transfer->handle, CURLOPT_##option, value) == CURLE_OK)
    return SET(URL, request->url) && SET(PROTOCOLS_STR, "http,https") && SET(REDIR_PROTOCOLS_STR, onward) &&
           SET(FOLLOWLOCATION, request->json ? 0L : 1L) && SET(MAXREDIRS, (long)MAX_REDIRECTS) &&
           SET(TIMEOUT, timeout ? (long)timeout : 1L) && SET(USERAGENT, "safesh-vet (package review)") &&
           SET(ACCEPT_ENCODING, "gzip") && SET(HTTPHEADER, transfer->headers) &&
           SET(WRITEFUNCTION, receive) && SET(WRITEDATA, transfer) && SET(PRIVATE, transfer) &&
           (!request->json || SET(POSTFIELDS, request->json));
#undef SET
}

static void refuse(struct transfer *transfer, const char *problem)
{
    transfer->call->reply = (struct http_reply){.body = "", .problem = problem};
    transfer->settled = true;
}

static void transfer_open(struct transfer *transfer, struct http_call *call)
{
    *transfer = (struct transfer){.call = call, .handle = curl_easy_init()};
    if (!add_headers(transfer))
        refuse(transfer, "a key or header holds a line break");
    else if (!transfer->handle || !configure(transfer))
        refuse(transfer, "libcurl cannot make the request");
}

static void transfer_close(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->handle);
    curl_slist_free_all(transfer->headers);
    free(transfer->bytes);
}

static void drive(CURLM *multi)
{
    int running = 0, left = 0;
    while (curl_multi_perform(multi, &running) == CURLM_OK && running > 0 &&
           curl_multi_poll(multi, NULL, 0, 1000, NULL) == CURLM_OK)
        continue;
    for (const CURLMsg *message; (message = curl_multi_info_read(multi, &left));) {
        void *transfer = NULL;
        if (curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer) == CURLE_OK)
            ((struct transfer *)transfer)->result = message->data.result;
    }
}

/* One attempt at each unsettled transfer. One that libcurl never finishes keeps its failure. */
static void attempt_all(struct transfer *transfers, size_t count)
{
    CURLM *multi = curl_multi_init();
    if (!multi)
        memory_exhausted();
    curl_multi_setopt(multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)MAX_CONNECTIONS);
    for (struct transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        transfer->length = 0;
        transfer->result = CURLE_FAILED_INIT;
        if (!transfer->settled)
            curl_multi_add_handle(multi, transfer->handle);
    }
    drive(multi);
    for (size_t i = 0; i < count; i++)
        curl_multi_remove_handle(multi, transfers[i].handle);
    curl_multi_cleanup(multi);
}

/* -1 if the reply has no such header. */
static long long header_number(const struct transfer *transfer, const char *name)
{
    struct curl_header *header;
    return curl_easy_header(transfer->handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? strtoll(header->value, NULL, 10)
               : -1;
}

/* GitHub answers 403 past its limit, and says when that is reset. npm's counter answers a bare 429. */
static uint64_t wait_asked(const struct transfer *transfer, long status)
{
    curl_off_t asked = 0;
    if (status != 429 && status != 403)
        return 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RETRY_AFTER, &asked);
    if (asked <= 0 && header_number(transfer, "x-ratelimit-remaining") == 0)
        asked = header_number(transfer, "x-ratelimit-reset") - time(NULL);
    if (asked > 0)
        return (uint64_t)asked;
    return status == 429 && transfer->call->request.optional ? UNTOLD_WAIT : 0;
}

static struct http_reply reply_of(struct arena *arena, const struct transfer *transfer)
{
    struct http_reply reply = {.body = "", .too_large = transfer->too_large};
    if (transfer->too_large) {
        reply.problem = arena_printf(arena, "the reply is over %d MiB", HTTP_MAX_BYTES >> 20);
    } else if (transfer->result != CURLE_OK) {
        reply.problem = curl_easy_strerror(transfer->result);
    } else {
        curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &reply.status);
        reply.wait = wait_asked(transfer, reply.status);
        reply.length = transfer->length;
        reply.body = reply.length ? arena_copy(arena, transfer->bytes, reply.length) : "";
        reply.problem = reply.status == 200 ? NULL : arena_printf(arena, "HTTP %ld", reply.status);
    }
    return reply;
}

static bool may_pass(const struct transfer *transfer)
{
    static const CURLcode broken[] = {CURLE_COULDNT_CONNECT, CURLE_GOT_NOTHING,  CURLE_SEND_ERROR,
                                      CURLE_RECV_ERROR,      CURLE_PARTIAL_FILE, CURLE_HTTP2_STREAM};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        if (transfer->result == broken[i])
            return true;
    return transfer->call->reply.status == 429 || transfer->call->reply.status >= 500;
}

/* Milliseconds until another attempt is welcome, or 0 if there is to be none. */
static long retry_pause(const struct transfer *transfer, int attempts)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RETRY_AFTER, &asked);
    if (attempts == MAX_ATTEMPTS || !may_pass(transfer) || asked > MAX_RETRY_AFTER ||
        transfer->call->reply.wait > MAX_RETRY_AFTER)
        return 0;
    if (asked > 0)
        return (long)asked * 1000;
    return transfer->call->request.slowly ? 1000 : (long)PAUSE_MS * attempts;
}

/* Gives the longest pause that any transfer needs, which is 0 once all are settled. */
static long settle_all(struct arena *arena, struct transfer *transfers, size_t count, int attempts)
{
    long longest = 0;
    for (struct transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        if (transfer->settled)
            continue;
        transfer->call->reply = reply_of(arena, transfer);
        const long pause = retry_pause(transfer, attempts);
        transfer->settled = pause == 0;
        longest = pause > longest ? pause : longest;
    }
    return longest;
}

void http_send_all(struct arena *arena, struct http_call *const *calls, size_t count)
{
    struct transfer *transfers = arena_alloc(arena, count, sizeof *transfers);
    for (size_t i = 0; i < count; i++)
        transfer_open(&transfers[i], calls[i]);
    for (int attempts = 1; count > 0; attempts++) {
        attempt_all(transfers, count);
        const long pause = settle_all(arena, transfers, count, attempts);
        if (pause == 0)
            break;
        usleep((useconds_t)pause * 1000);
    }
    for (size_t i = 0; i < count; i++)
        transfer_close(&transfers[i]);
}

struct http_reply http_send(struct arena *arena, const struct http_request *request)
{
    struct http_call call = {.request = *request}, *only = &call;
    http_send_all(arena, &only, 1);
    return call.reply;
}

bool http_is_absent(const struct http_reply *reply)
{
    return reply->status == 404 || reply->status == 410;
}

const char *http_escape(struct arena *arena, const char *segment)
{
    char *escaped = curl_easy_escape(NULL, segment, 0);
    if (!escaped)
        memory_exhausted();
    arena_defer(arena, curl_free, escaped);
    return escaped;
}
