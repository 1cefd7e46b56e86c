"""Serves the repositories in ROOT on loopback until its parent ends, and prints its port.

git_server.py http ROOT: git http-backend and LFS, for the user `ada` with the password `open-sesame`.
git_server.py https ROOT: the same, with the key and certificate in ROOT/tls.pem.
git_server.py forge ROOT: an HTTP proxy, whose tunnels all lead to that server, with forge.py for its API.
git_server.py ssh ROOT: sshd with ROOT/host_key, for the user `git` with ROOT/authorized_keys and ROOT on
PATH.
"""
import base64
import http.server
import json
import os
import pathlib
import socketserver
import ssl
import subprocess
import sys

import forge

MODE, ROOT = sys.argv[1:]


def tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{ROOT}/tls.pem")
    return context


class Http(http.server.BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        with tls().wrap_socket(self.connection, server_side=True) as tunnel:
            Http(tunnel, self.client_address, self.server)

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/api/graphql" and self.headers.get("Authorization") == "token open-sesame":
            content = json.dumps({"data": forge.answer(body, f"{ROOT}/changes")}).encode()
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n"
                             b"Content-Length: %d\r\n\r\n" % len(content) + content)
            return
        if self.headers.get("Authorization") != "Basic " + base64.b64encode(b"ada:open-sesame").decode():
            self.wfile.write(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n")
            return
        path, _, query = self.path.removeprefix("/served").partition("?")
        if "/info/lfs/" in path:
            self.serve_lfs(*path.split("/info/lfs/"), body)
            return
        variables = dict(os.environ, GIT_PROJECT_ROOT=ROOT, GIT_HTTP_EXPORT_ALL="1", REMOTE_USER="ada",
                         PATH_INFO=path, QUERY_STRING=query, REQUEST_METHOD=self.command,
                         CONTENT_TYPE=self.headers.get("Content-Type", ""),
                         GIT_PROTOCOL=self.headers.get("Git-Protocol", ""))
        answer = subprocess.run(["git", "http-backend"], input=body, env=variables, capture_output=True)
        head, _, content = answer.stdout.partition(b"\r\n\r\n")
        head = head if b"Content-Length" in head else head + b"\r\nContent-Length: %d" % len(content)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + head + b"\r\n\r\n" + content)

    def serve_lfs(self, repository, name, body):
        def stored(oid):
            return pathlib.Path(ROOT + repository, "lfs/objects", oid[:2], oid[2:4], oid)

        status, content = 200, b""
        if name == "objects/batch":
            batch = json.loads(body)
            for item in batch["objects"]:
                href = f"{MODE}://{self.headers['Host']}{repository}/info/lfs/{item['oid']}"
                header = {"Authorization": self.headers["Authorization"]}
                item["actions"] = {batch["operation"]: {"href": href, "header": header}}
            content = json.dumps({"objects": batch["objects"]}).encode()
        elif self.command == "PUT":
            stored(name).parent.mkdir(parents=True, exist_ok=True)
            stored(name).write_bytes(body)
        elif self.command == "GET" and stored(name).is_file():
            content = stored(name).read_bytes()
        else:
            status = 404
        self.wfile.write(b"HTTP/1.0 %d -\r\nContent-Type: application/vnd.git-lfs+json\r\n"
                         b"Content-Length: %d\r\n\r\n" % (status, len(content)) + content)

    do_GET = do_POST = do_PUT = serve


class Ssh(socketserver.BaseRequestHandler):
    def handle(self):
        """In a user namespace with its own passwd, sshd is unprivileged whoever runs the test."""
        subprocess.run(["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000",
                        "--ro-bind", f"{ROOT}/passwd", "/etc/passwd", "--die-with-parent",
                        "/usr/sbin/sshd", "-i", "-f", "/dev/null", "-h", f"{ROOT}/host_key",
                        "-o", f"AuthorizedKeysFile={ROOT}/authorized_keys", "-o", "StrictModes=no",
                        "-o", f"SetEnv=PATH={ROOT}:{os.environ['PATH']}"],
                       stdin=self.request, stdout=self.request)


def main():
    parent = os.getppid()
    with open(f"{ROOT}/passwd", "w") as passwd:
        passwd.write(f"git:x:1000:1000::{ROOT}:/bin/sh\n")
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Ssh if MODE == "ssh" else Http)
    if MODE == "https":
        server.socket = tls().wrap_socket(server.socket, server_side=True)
    server.daemon_threads = True
    server.timeout = 0.2
    print(server.server_address[1], flush=True)
    while os.getppid() == parent:
        server.handle_request()


main()
