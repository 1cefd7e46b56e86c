# Commands that wipe a database, for gate/databases.c. They are `ask` once a server of the host is in reach.
#
#   programs  their names. Without it the row is for all that runs project code, as a framework is started in many ways
#   pattern   PCRE2, sought in any letter case in the command's words, joined by spaces
#   client    it takes statements, so the pattern is also sought in its input, and in the .sql files that this names
#
# They are also sought in the scripts and recipes that a program of runners.yaml would run.
database_wipes:
  - programs: &sql_clients !words [psql, mysql, mariadb, pgcli, mycli, usql, cockroach, clickhouse, clickhouse-client, cqlsh, sqlcmd,
                      prisma]
    client: true
    pattern: '\bdrop\s+(table|database|schema|keyspace|owned|column|partition)\b|\btruncate(\s+[^\s(]|["`])'
  - programs: *sql_clients
    client: true
    pattern: '\bdelete\s+from\s+[^\s;]+(\s+where\s+(true|1|1\s*=\s*1))?\s*(;|$)'
  - programs: !words [dropdb, mongorestore, pg_restore, mysqladmin, mariadb-admin]
    pattern: '^dropdb\s(?!--(help|version))|^pg_restore\s(.*\s)?(--clean|(?-i)-[a-zA-Z]*c[a-zA-Z]*)\b|\s(--)?drop\b'
  - programs: !words [redis-cli, valkey-cli]
    client: true
    pattern: '\bflush(all|db)\b'
  - programs: !words [mongosh, mongo]
    client: true
    pattern: '\.drop(database)?\s*\(|\.(deletemany|remove)\s*\(\s*(\{\s*\})?\s*\)'
  # Django, Alembic and Flask
  - pattern: '\b(manage\.py|django-admin|django)\s(.*\s)?(flush|reset_db|reset_schema|migrate\s+\S+\s+zero)(\s|$)'
  - pattern: '\b(alembic|flask|aerich)\s(.*\s)?downgrade(\s|$)'
  # Tasks and scripts named as in Rails, Laravel, Ecto, Doctrine, TypeORM, Sequelize, Knex, Flyway and Liquibase
  - pattern: '\s(db|database|schema|ecto|flyway|liquibase)[:._-](drop|reset|wipe|purge|clean|truncate|fresh|rollback|nuke)'
  - pattern: '(?<!-k)\s(drop|reset|wipe|truncate)[:_-](db|database)\b|\sdb:(schema:load|test:(purge|prepare)|setup|seed:replant|migrate:(down|redo|reset|undo))'
  - pattern: '\s(migrate|migration):(fresh|refresh|reset|rollback|revert|down)\b|\sdoctrine:(\w+:drop|fixtures:load)'
  - pattern: '\b(flyway|liquibase|dbmate|goose|migrate|sqlx|diesel|supabase|dotnet\s+ef)\s(.*\s)?(clean|drop|drop-?all|reset|down|redo|rollback|revert)(\s|$)'
  - pattern: '\s:?(flywayClean|dropAll)(\s|$)|\bprisma\s.*\s--force-reset\b'
