#!/bin/bash
# A throw-away PostgreSQL cluster for the tests, reached only by a socket in DIR.
#
#   bash postgresql.sh start DIR    prints the URL, for PBEM_TEST_POSTGRESQL
#   bash postgresql.sh stop DIR
#
# It needs Debian's package `postgresql`. Take DIR from `mktemp -d`.
set -euo pipefail
[[ $# == 2 && $1 =~ ^(start|stop)$ ]] || { echo "usage: postgresql.sh start|stop DIR" >&2; exit 1; }
D=$(realpath "$2")
BIN=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
cd "$D"
AS=()
if [[ $EUID == 0 ]]; then # The server refuses to run as root.
  chown postgres "$D"
  AS=(runuser -u postgres --)
fi

if [[ $1 == stop ]]; then exec "${AS[@]}" "$BIN/pg_ctl" stop -s -D data -m immediate; fi
[[ -d data ]] || "${AS[@]}" "$BIN/initdb" -D data -U pbem -A trust -E UTF8 --locale=C --no-sync >/dev/null
"${AS[@]}" "$BIN/pg_ctl" start -s -w -D data -l log \
  -o "-c listen_addresses= -k $D -c fsync=off -c max_connections=200"
echo "postgresql://pbem@/postgres?host=$D"
