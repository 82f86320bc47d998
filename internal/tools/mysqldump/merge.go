package mysqldump

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The table in which the rows of INSERT IGNORE and REPLACE wait, and its columns beside theirs.
// Their capitals set them apart from the dump's own names.
const (
	waitingRows = `pg_temp."Waiting rows"`
	ordinal     = `"Ordinal"`
	recency     = `"Recency"`
)

// merge stores one COPY's worth of rows whose keys may be taken, by the table's rows or by each other.
func (r *rowStream) merge(replace bool) error {
	t, names := r.table, r.stored()
	list := strings.Join(names, ", ")
	err := r.db.Exec(fmt.Sprintf("CREATE TEMP TABLE %s AS SELECT %s, 0::bigint AS %s FROM %s WITH NO DATA",
		waitingRows, list, ordinal, t.qualified()))
	if err != nil {
		return err
	}
	if err := r.copyInto(waitingRows); err != nil {
		return err
	}
	source, action, about := waitingRows, "DO NOTHING", ignoredRows
	if replace {
		source, action = t.replacement(names)
		about = replacedRows
	}
	counted, err := r.db.Query(
		fmt.Sprintf("WITH stored AS (INSERT INTO %s (%s) SELECT %[2]s FROM %s ORDER BY %s ON CONFLICT %s RETURNING 1) SELECT count(*) FROM stored",
			t.qualified(), list, source, ordinal, action))
	if err != nil {
		return r.locate(err)
	}
	stored, err := strconv.ParseInt(counted[0][0], 10, 64)
	if err != nil {
		return err
	}
	t.leftOut[about] += int64(len(r.lines)) - stored
	return r.db.Exec("DROP TABLE " + waitingRows)
}

// replacement returns the rows and the ON CONFLICT action for a REPLACE. It updates where MySQL
// would delete and insert, since a delete would cascade to the rows that refer to the old one.
func (t *table) replacement(stored []string) (source, action string) {
	key := t.uniqueKey()
	var assignments []string
	for _, c := range t.columns {
		if name := c.loadedAs(); name != "" {
			assignments = append(assignments, fmt.Sprintf("%s = excluded.%[1]s", name))
		}
	}
	list := strings.Join(key, ", ")
	action = fmt.Sprintf("(%s) DO UPDATE SET %s", list, strings.Join(assignments, ", "))
	if slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(stored, name) }) {
		return waitingRows, action
	}
	return fmt.Sprintf("(SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s DESC) AS %s FROM %s) ranked WHERE %[3]s = 1 OR num_nulls(%[1]s) > 0",
		list, ordinal, recency, waitingRows), action
}
