#!/bin/sh
# Has a MySQL server run generated.sql, and writes its dump and its own print of the rows to mysql/.
# The arguments say how to reach a server of your own, whose database computed is replaced: --socket=FILE -uroot
set -eu
cd "$(dirname "$0")"
client="mysql --no-defaults $* --default-character-set=utf8mb4 --batch --raw"
$client < generated.sql
mysqldump --no-defaults "$@" --skip-comments --set-gtid-purged=OFF computed > mysql/generated.sql
for table in numbers general modern accents exact older times; do
  $client computed -e "SELECT '$table', $table.* FROM $table"
done > mysql/generated.tsv
