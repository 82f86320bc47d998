#!/bin/sh
# make.sh QSERVER has a release of format 1 (commit 42f8b28) write stopped.zip and killed.zip from objects.sql.
# answers.txt is what PostgreSQL 17 prints, in UTC, for each line of answers.sql after objects.sql.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
for ending in stopped killed; do
	"$1" --data "$work/$ending" --listen 127.0.0.1:0 --memory-limit 1GB >"$work/$ending.log" 2>&1 &
	server=$!
	until port=$(grep -o '127\.0\.0\.1:[1-9][0-9]*' "$work/$ending.log" | head -1 | cut -d: -f2) && [ -n "$port" ]; do
		kill -0 $server
		sleep 0.1
	done
	stop="sleep 2; kill $server"
	[ $ending = stopped ] || stop="kill -9 $server"
	psql -X -q -o /dev/null -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$port" -U postgres -f "$here/objects.sql" -c "\\! $stop" ||
		{ kill $server; exit 1; }
	wait $server || true
	rm -f "$here/$ending.zip"
	(cd "$work/$ending" && python3 -m zipfile -c "$here/$ending.zip" FORMAT records segments)
done
