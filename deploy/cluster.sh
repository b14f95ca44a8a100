#!/usr/bin/env bash
# Starts a whole cluster on this machine's loopback: PostgreSQL, Redis, two workers, the publisher, and Dagster.
# Each worker has a home of its own, as on another machine; they share only the store. Ctrl-C stops everything.
#
#   sudo apt-get install postgresql redis-server
#   pip install '.[cluster]'
#   deploy/cluster.sh FOLDER
set -euo pipefail

[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
PYTHON=${PYTHON:-python3}
POSTGRES_PORT=${POSTGRES_PORT:-55432} REDIS_PORT=${REDIS_PORT:-56379} UI_PORT=${UI_PORT:-3000}
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if [ ! -x "$postgres_bin/initdb" ] || ! command -v redis-server >/dev/null; then
  echo "$0: run apt-get install postgresql redis-server" >&2; exit 1
fi
if ! "$PYTHON" -c 'import dagster_celery, dagster_postgres' 2>/dev/null; then
  echo "$0: install finnote with its cluster extra, and activate that environment or set PYTHON" >&2; exit 1
fi

mkdir -p "$1"/{logs,postgres,store,publisher/dagster}
root=$(realpath "$1")

# Other users of this machine can reach loopback too, so both servers take a password.
[ -s "$root/password" ] || (umask 077; "$PYTHON" -c 'import secrets; print(secrets.token_hex(16))' >"$root/password")
password=$(cat "$root/password")
(umask 077; cat >"$root/cluster.env") <<EOF
export FINNOTE_POSTGRES_URL=postgresql+psycopg2://finnote:$password@127.0.0.1:$POSTGRES_PORT/postgres
export FINNOTE_REDIS_URL=redis://:$password@127.0.0.1:$REDIS_PORT/0
export FINNOTE_STORE=$(printf %q "${FINNOTE_STORE:-$root/store}")
export FINNOTE_HOME=$(printf %q "$root/publisher")
export DAGSTER_HOME=$(printf %q "$root/publisher/dagster")
EOF
. "$root/cluster.env"
[ -e "$DAGSTER_HOME/dagster.yaml" ] || cp "$(dirname "$0")/dagster.yaml" "$DAGSTER_HOME"

as_postgres=()
if [ "$(id -u)" -eq 0 ]; then  # PostgreSQL refuses to run as root
  chown postgres "$root/postgres"
  as_postgres=(setpriv --reuid postgres --regid postgres --init-groups)
fi
pg() { (cd /; "${as_postgres[@]}" "$postgres_bin/$1" --pgdata "$root/postgres" "${@:2}") >>"$root/logs/postgres.log"; }

services=()
start() {  # start NAME COMMAND...: in a process group of its own, whose id is in logs/NAME.pid
  setsid "${@:2}" >>"$root/logs/$1.log" 2>&1 &
  echo $! >"$root/logs/$1.pid"
  services=($! "${services[@]}")
}
stop() {
  trap '' INT TERM
  for group in "${services[@]}"; do
    kill -- "-$group" 2>/dev/null && wait "$group" || true
  done
  pg pg_ctl stop --mode fast
}

if [ ! -e "$root/postgres/PG_VERSION" ]; then
  (umask 077; echo "$password" >"$root/postgres.password")
  chown --reference "$root/postgres" "$root/postgres.password"
  pg initdb --username finnote --pwfile "$root/postgres.password" --auth scram-sha-256 --encoding UTF8
  rm "$root/postgres.password"
fi
pg pg_ctl start --wait --options "-h 127.0.0.1 -p $POSTGRES_PORT -k ''"
trap stop EXIT
trap exit INT TERM

(umask 077; printf '%s\n' "bind 127.0.0.1" "port $REDIS_PORT" "requirepass $password" 'save ""' >"$root/redis.conf")
start redis redis-server "$root/redis.conf"

export DAGSTER_DISABLE_TELEMETRY=1 OMP_NUM_THREADS=1
"$PYTHON" -m dagster instance info >/dev/null  # makes Dagster's tables before several processes try to
worker=("$PYTHON" -m celery --app finnote_pipeline.assets.cluster worker --concurrency 1)
for name in worker1 worker2; do
  start $name env FINNOTE_HOME="$root/$name" FINNOTE_PUBLISHER=false "${worker[@]}" --queues dagster --hostname $name@%h
done
start publisher "${worker[@]}" --queues publisher --hostname publisher@%h
start dagster "$PYTHON" -m finnote_pipeline ui --port "$UI_PORT"

echo "Dagster:   http://127.0.0.1:$UI_PORT"
echo "Inbox:     $FINNOTE_HOME/inbox"
echo "Warehouse: $FINNOTE_HOME/warehouse.duckdb"
wait "${services[0]}"
