/* exec/remotes/tunnel.c: ssh's ProxyCommand in the sandbox. It joins its own streams to a CONNECT tunnel. */
#include "base/file.h"
#include "base/quote.h"
#include "exec/remotes/remote.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_ANSWER_BYTES = 4096 };

static void copy(int from, int to)
{
    char bytes[65536];
    for (ssize_t count; (count = read(from, bytes, sizeof bytes)) > 0;)
        if (!fd_write_all(to, bytes, (size_t)count))
            return;
}

static void *send_input(void *proxy)
{
    copy(STDIN_FILENO, *(int *)proxy);
    shutdown(*(int *)proxy, SHUT_WR);
    return NULL;
}

static bool open_tunnel(int proxy, char **arguments, struct error *error)
{
    ARENA_SCOPED(arena);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(arguments[1], NULL, 10))};
    const char *target = strchr(arguments[2], ':')
                             ? arena_printf(&arena, "[%s]:%s", arguments[2], arguments[3])
                             : arena_printf(&arena, "%s:%s", arguments[2], arguments[3]);
    const char *request = arena_printf(&arena, "CONNECT %s HTTP/1.1\r\nHost: %s\r\n\r\n", target, target);
    if (inet_pton(AF_INET, arguments[0], &address.sin_addr) != 1 ||
        connect(proxy, (struct sockaddr *)&address, sizeof address) != 0 ||
        !fd_write_all(proxy, request, strlen(request)))
        return fail_errno(error, "cannot reach the proxy");
    /* A byte at a time, since what follows the head belongs to ssh. */
    struct text head = {.arena = &arena};
    for (char byte; !ends_with(text_string(&head), "\r\n\r\n") && head.length < MAX_ANSWER_BYTES &&
                    read(proxy, &byte, 1) == 1;)
        text_add_char(&head, byte);
    const char *status = strchrnul(text_string(&head), ' ');
    return starts_with(status, " 200") ||
           fail(error, "no tunnel to %s:%s", quote_visible(&arena, target),
                quote_visible(&arena, arena_copy(&arena, status, strcspn(status, "\r\n"))));
}

int remote_tunnel_main(int argc, char **argv)
{
    static int proxy; /* The sending thread outlives this function. */
    proxy = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct error error = {TUNNEL_ARGUMENT " is only for safesh's own use"};
    pthread_t sender;
    if (argc != 6 || !open_tunnel(proxy, argv + 2, &error) ||
        (pthread_create(&sender, NULL, send_input, &proxy) != 0 && !fail(&error, "cannot start a thread"))) {
        fprintf(stderr, "safesh: %s\n", error.text);
        return EXIT_FAILURE;
    }
    pthread_detach(sender);
    copy(proxy, STDOUT_FILENO);
    return EXIT_SUCCESS;
}
