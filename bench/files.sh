#!/bin/bash
# Measures the tables of docs/import.md and docs/parquet.md. It needs Linux, and runs from the top of the repository.
#
#	bench/files.sh import [ROWS...]
#	bench/files.sh parquet [SCALE]     needs duckdb on PATH or in QSERVER_DUCKDB_BIN
set -euo pipefail
work=$(mktemp -d) server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -rf "$work"' EXIT
qserver=${QSERVER_BINARY:-$work/qserver}
[ -n "${QSERVER_BINARY:-}" ] || go build -o "$qserver" ./cmd/qserver
mkfifo "$work/never"

# anonymous sets kb to the RssAnon of a process. It starts no program, so that it can run every 5 ms.
anonymous() {
	local field value
	kb=0
	while read -r field value _; do
		if [ "$field" = RssAnon: ]; then kb=$value; fi
	done 2>/dev/null <"/proc/$1/status" || true
}

server_ticks() { awk '{ print $14 + $15 }' "/proc/$server/stat"; }

# measure runs a command, and sets seconds to its CPU time, and peak and server_peak to the most kB held meanwhile.
measure() {
	local TIMEFORMAT='%U %S' timer pid
	: >"$work/pid"
	{ time sh -c 'echo $$ >"$0/pid" && exec "$@" >"$0/out" 2>&1' "$work" "$@"; } 2>"$work/time" &
	timer=$! peak=0 server_peak=0
	while kill -0 $timer 2>/dev/null; do
		if read -r pid <"$work/pid"; then anonymous "$pid"; peak=$((kb > peak ? kb : peak)); fi
		if [ -n "$server" ]; then anonymous "$server"; server_peak=$((kb > server_peak ? kb : server_peak)); fi
		read -rt 0.005 <>"$work/never" || true
	done
	wait $timer || { cat "$work/out" >&2; exit 1; }
	seconds=$(awk '{ printf "%.2f", $1 + $2 }' "$work/time")
}

# import_row measures one file, into a folder and then into a new server.
import_row() {
	local kind=$1 file=$2 rows=$3 into port= before
	rm -rf "$work/data" "$work/served"
	measure "$qserver" import --data "$work/data" "$file"
	into="$seconds s, $((peak / 1024)) MB"

	"$qserver" --data "$work/served" --listen 127.0.0.1:0 --memory-limit 4GB >"$work/log" 2>&1 &
	server=$!
	until [ -n "$port" ]; do
		sleep 0.1
		kill -0 $server
		port=$(sed -n 's/.*127\.0\.0\.1:\([1-9][0-9]*\).*/\1/p' "$work/log" | head -1)
	done
	before=$(server_ticks)
	measure "$qserver" import --to "postgres://postgres@127.0.0.1:$port/postgres" "$file"
	printf '| %s, %d MB | %d | %s | %s s, %d MB; %.2f s, %d MB |\n' "$kind" $(($(stat -c %s "$file") / 1000000)) "$rows" \
		"$into" "$seconds" $((peak / 1024)) "$((($(server_ticks) - before) * 1000 / $(getconf CLK_TCK)))e-3" $((server_peak / 1024))
	kill $server && wait $server
	server=
}

import_table() {
	printf '| File | Rows | Into a folder | With `--to` |\n| --- | --- | --- | --- |\n'
	for rows in "$@"; do
		"$qserver" query "copy (
			select i as id, 'customer-' || i * 7919 % 10007 as name, (i * 31 % 100000 / 100.0)::numeric(8, 2) as amount,
				timestamp '2024-01-01' + i * interval '1 second' as at
			from generate_series(1::bigint, $rows) i) to '$work/orders.csv' (format csv, header)" >/dev/null
		awk -F, -v q="'" '
			NR == 1 { print "CREATE TABLE orders (id bigint, name varchar(20), amount decimal(8,2), at datetime);"; next }
			{ printf "%s(%s,%s,%s,%s)", NR == 2 ? "INSERT INTO orders VALUES " : NR % 10000 ? "," : ";\nINSERT INTO orders VALUES ", $1, q $2 q, $3, q $4 q }
			END { print ";" }' "$work/orders.csv" >"$work/orders.sql"
		import_row CSV "$work/orders.csv" "$rows"
		import_row Dump "$work/orders.sql" "$rows"
	done
}

# median_of_three prints the median CPU time of a command, and the memory of that run.
median_of_three() {
	for _ in 1 2 3; do
		measure "$@"
		echo "$seconds s, $((peak / 1024)) MB"
	done | sort -n | sed -n 2p
}

parquet_row() {
	local sql="select $2 from read_parquet('$work/lineitem.parquet') ${3:-}" ours theirs
	ours=$(median_of_three "$qserver" query "$sql")
	theirs=$(median_of_three "$duckdb" -c "$sql")
	echo "| $1 | $ours | $theirs |"
}

parquet_table() {
	duckdb=${QSERVER_DUCKDB_BIN:+$QSERVER_DUCKDB_BIN/}duckdb
	(cd bench/tpch/gen && go run . "$work" "$1") >&2
	"$duckdb" -c "$(cat bench/tpch/schema.sql)" -c "copy lineitem from '$work/lineitem.csv' (header false)" \
		-c "copy lineitem to '$work/lineitem.parquet'" >/dev/null
	echo "lineitem at scale factor $1: $(($(stat -c %s "$work/lineitem.parquet") / 1000000)) MB"
	printf '\n| Query | qserver | DuckDB |\n| --- | --- | --- |\n'
	parquet_row '`count(*)`' 'count(*)'
	parquet_row 'TPC-H query 6' 'sum(l_extendedprice * l_discount)' "where l_shipdate >= date '1994-01-01'
		and l_shipdate < date '1995-01-01' and l_discount between 0.05 and 0.07 and l_quantity < 24"
	parquet_row 'TPC-H query 1, without its averages' 'l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
		sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), count(*)' \
		"where l_shipdate <= date '1998-09-02' group by 1, 2 order by 1, 2"
	parquet_row '`sum` or `max` of each of the 16 columns' "$(
		printf 'sum(l_%s), ' orderkey partkey suppkey linenumber quantity extendedprice discount tax
		printf 'max(l_%s), ' returnflag linestatus shipdate commitdate receiptdate shipinstruct shipmode
	) max(l_comment)"
}

case ${1:-} in
import) shift; [ $# -gt 0 ] || set -- 300000 3000000; import_table "$@" ;;
parquet) parquet_table "${2:-1}" ;;
*) sed -n '2,5s/^# \?//p' "$0" >&2; exit 2 ;;
esac
