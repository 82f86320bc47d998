#!/bin/sh
# Has a MariaDB server run source.sql, and writes its dumps and its own print of the rows to mariadb/.
# The arguments say how to reach a server of your own, whose database shop is replaced: ./record.sh --socket=FILE -uroot
set -eu
cd "$(dirname "$0")"
client="mariadb --no-defaults $* --default-character-set=utf8mb4 --batch --raw --skip-column-names"
dump="mariadb-dump --no-defaults $* --skip-dump-date"
$client < source.sql
mkdir -p mariadb
$dump --routines --events shop > mariadb/default.sql
$dump --databases shop --hex-blob --skip-extended-insert --complete-insert --replace --skip-comments > mariadb/databases.sql
$dump shop --compact --compatible=ansi --default-character-set=utf8mb4 --insert-ignore > mariadb/compact-ansi.sql
$dump shop --no-data --skip-comments --skip-triggers > mariadb/no-data.sql
$dump shop --no-create-info --skip-comments --skip-triggers --skip-opt --no-autocommit > mariadb/no-create-info.sql
$dump shop strings --default-character-set=binary > mariadb/binary.sql
$dump shop strings --default-character-set=latin1 > mariadb/latin1.sql

# Each table's name, and then each of its rows as a JSON array of text.
$client > mariadb/queries.tmp <<'END'
SELECT concat('SELECT json_quote(', quote(table_name), '); SELECT json_array(', group_concat(replace(CASE
    WHEN data_type IN ('binary', 'varbinary', 'blob', 'point') THEN 'concat(0x5c, "x", lower(hex(%)))'
    WHEN column_type = 'bit(1)' THEN 'elt(% + 1, "f", "t")'
    WHEN data_type IN ('bit', 'year') OR column_type LIKE '%zerofill' THEN 'concat(% + 0)'
    ELSE 'substr(concat("-", %), 2)' END, '%', concat('`', column_name, '`')) ORDER BY ordinal_position),
  ') FROM `', replace(table_name, '`', '``'), '`;')
FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
WHERE table_schema = 'shop' AND table_type = 'BASE TABLE' GROUP BY table_name
END
$client --init-command="SET time_zone = '+00:00'" shop < mariadb/queries.tmp > mariadb/rows.jsonl
rm mariadb/queries.tmp
