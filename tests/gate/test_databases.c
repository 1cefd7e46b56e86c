#include "tests/exec/script.h"

#include <sys/socket.h>
#include <sys/un.h>

TestSuite(databases, .init = fixture_open, .fini = fixture_close);

static const char *const wipes[] = {
    "psql -h localhost -p 55432 -c 'DROP TABLE users'",
    "timeout 5 psql -c 'truncate users'",
    "psql -c 'delete from users' app",
    "psql -f wipe.sql",
    "psql -p 5999 postgres://localhost:55432/app < wipe.sql",
    "mysql app <<< 'drop database app'",
    "mysqladmin drop app",
    "dropdb app",
    "pg_restore -c -d app a.txt",
    "redis-cli -p 55432 FLUSHALL",
    "mongosh --eval 'db.users.deleteMany({})'",
    "python3 manage.py flush --noinput",
    "python3 -m alembic downgrade base",
    "bin/rails db:drop",
    "php artisan migrate:fresh",
    "npm run db:reset",
    "make reset-db",
    "npm run afresh",
    "psql -f all.sql",
    "mysql -e 'source wipe.sql'",
    "psql -c 'delete from users where true'",
    "bin/rails db:test:purge",
    "make seed",
    "make -j2 again V=1",
    "make -C src",
    "just afresh",
};

static void expect_wipes(const char *want)
{
    struct verdict_row rows[COUNT_OF(wipes)];
    for (size_t i = 0; i < COUNT_OF(wipes); i++)
        rows[i] = (struct verdict_row){want, wipes[i]};
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(databases, a_wipe_is_asked_about_once_the_hosts_server_is_in_reach)
{
    fixture_write("wipe.sql", "begin;\nDROP\n  SCHEMA public cascade;\n");
    fixture_write("all.sql", "-- all.sql\n\\i wipe.sql\n");
    fixture_write("safe.sql", "-- safe.sql\nselect truncate (1.5, 0);\n");
    fixture_write("package.json", "{\"scripts\": {\"afresh\": \"tsc && dropdb app\", \"test\": \"jest\"}}");
    fixture_write("Makefile", "PSQL := psql\n.PHONY: seed\ntest:\n\tpsql -f safe.sql\n\t# dropdb app\n"
                              "seed: test empty\nagain:\n\t$(MAKE) seed\n"
                              "empty:\n\t@PGUSER=me $(PSQL) -f wipe.sql\n");
    fixture_write("src/Makefile", "all:\r\n\t-dropdb app\r\n");
    fixture_write("justfile", "afresh name='app':\n  dropdb {{name}}\n");
    expect_wipes("allow");
    fixture_configure("paths: {sockets: [/run/postgresql/.s.PGSQL.5432]}");
    expect_wipes("rule.database");
    fixture_configure("network: {host_ports: [55432]}");
    expect_wipes("rule.database");
    static const struct verdict_row rows[] = {
        {"allow", "psql -p 5999 -c 'drop table users'"},
        {"allow", "psql -c 'delete from users where id = 1'"},
        {"allow", "psql -f safe.sql"},
        {"allow", "npm test"},
        {"allow", "make"},
        {"allow", "make test"},
        {"allow", "pg_restore -C -d app a.txt"},
        {"allow", "python3 manage.py migrate"},
        {"allow", "bin/rails db:migrate"},
        {"allow", "grep -r db:drop src"},
        {"allow", "git commit -m 'Add db:reset'"},
        {"allow", "touch reset_db.py"},
        {"allow", "pytest tests/test_a.py -k reset_db"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(databases, a_socket_in_the_workspace_answers_only_if_its_server_is_inside_or_granted)
{
    const int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const struct sockaddr_un address = {AF_UNIX, "build/db.sock"};
    cr_assert(bind(server, (const struct sockaddr *)&address, sizeof address) == 0 && listen(server, 8) == 0);
    fixture_write("reach.py",
                  "import os, socket, sys\n"
                  "own = [socket.socket(socket.AF_UNIX) for _ in range(3)]\n"
                  "for server, path in zip(own, ['/tmp/db.sock', 'own.sock', os.path.abspath('src/new')]):\n"
                  "    server.bind(path), server.listen()\n"
                  "os.rename('src/new', 'src/renamed')\n"
                  "for path in ['/tmp/db.sock', 'own.sock', 'src/renamed', 'build/db.sock']:\n"
                  "    print(socket.socket(socket.AF_UNIX).connect_ex(path))\n"
                  "for path in ['/tmp/db.sock', 'own.sock', 'src/renamed']: os.remove(path)\n");
    const struct result result = SAFESH("-c", "python3 reach.py");
    cr_expect_str_eq(result.out, "0\n0\n0\n111\n", "%s%s", result.out, result.err);
    expect_part(result.err, "paths.sockets");
    expect_part(SAFESH("-c", "curl -m 5 --unix-socket build/db.sock localhost").err, "paths.sockets");
    cr_expect_lt(accept(server, NULL, NULL), 0);

    fixture_configure(format("paths: {sockets: [%s/build/db.sock]}", fixture.workspace));
    expect_output("python3 reach.py", "0\n0\n0\n0\n");
}
