package mysqldump

import (
	"fmt"
	"slices"

	"qserver/internal/pgerr"
)

// alterTable reads the keys and AUTO_INCREMENT that phpMyAdmin and others add after the rows, and the options and
// partitions that scripts give a table after creating it.
func (d *dump) alterTable(ts tokens) error {
	if len(ts) > 2 && ts[len(ts)-1].is("keys") && ts[len(ts)-2].isAny("disable", "enable") {
		return nil
	}
	t, err := d.ownTable(&ts)
	if err != nil {
		return err
	}
	actions, partitioning := cutPartitioning(ts)
	for _, action := range actions.split() {
		if err := d.alter(t, action); err != nil {
			return err
		}
	}
	if len(partitioning) == 0 {
		return nil
	}
	return d.alterPartitions(t, partitioning)
}

// cutPartitioning splits off the clause on partitions, which comes last, follows no comma, and may have its own.
func cutPartitioning(ts tokens) (actions, partitioning tokens) {
	for rest := ts; len(rest) > 0; rest.takeOne() {
		if rest[0].is("partition") || (rest[0].is("remove") && rest.at(1).is("partitioning")) ||
			(rest[0].kind == word && rest.at(1).is("partition") && !rest.at(2).is("by")) {
			return ts[:len(ts)-len(rest)], rest
		}
	}
	return ts, nil
}

// tableOptions are those that may go without an equals sign.
var tableOptions = []string{
	"auto_increment", "autoextend_size", "avg_row_length", "character", "charset", "checksum", "collate", "comment",
	"compression", "connection", "data", "default", "delay_key_write", "encryption", "engine", "engine_attribute",
	"insert_method", "key_block_size", "max_rows", "min_rows", "pack_keys", "page_checksum", "row_format",
	"secondary_engine", "stats_auto_recalc", "stats_persistent", "stats_sample_pages", "tablespace", "transactional",
}

func (d *dump) alter(t *table, action tokens) error {
	switch {
	case len(action) == 0:
	case action[0].isAny("algorithm", "lock", "force"), action.at(1).isAny("validation", "keys"):
		// They say how MySQL goes about the change.
	case action[0].is("add") && isConstraint(action[1:]):
		return d.addConstraint(t, action[1:])
	case action.accept("modify"):
		_ = action.accept("column")
		return d.addAutoIncrement(t, action)
	case action.accept("convert", "to"):
		return d.convertCharset(t, action)
	case action.accept("order", "by"):
		// A table's rows have no order.
		if len(action) == 0 {
			return action.unexpected()
		}
	case action[0].isAny(tableOptions...), action.at(1).is("="):
		return d.readTableOptions(t, action)
	case !isOrderTerm(t, action):
		return pgerr.Unsupported("ALTER TABLE ... %s in a dump", keywords(action, 1))
	}
	return nil
}

// isOrderTerm reports whether what follows a comma is more of an ORDER BY.
func isOrderTerm(t *table, ts tokens) bool {
	return t.column(ts[0].text) != nil && (len(ts) == 1 || (len(ts) == 2 && ts[1].isAny("asc", "desc")))
}

// convertCharset takes a conversion that changes no value: one to full UTF-8, which no generated column can notice.
func (d *dump) convertCharset(t *table, options tokens) error {
	converted := &table{schema: t.schema, name: t.name}
	if err := d.readTableOptions(converted, options); err != nil {
		return err
	}
	isGenerated := func(c *column) bool { return c.generation != nil }
	keepsText := converted.charset == utf8mb4 || (t.rows == 0 && converted.charset != binaryCharset)
	if !keepsText || slices.ContainsFunc(t.columns, isGenerated) {
		return pgerr.Unsupported("ALTER TABLE ... CONVERT in a dump, where it may change values,")
	}
	for _, c := range t.columns {
		if c.textCollation() != "" {
			c.charset, c.collation = converted.charset, converted.collation
			d.noteCollation(c)
		}
	}
	return nil
}

// alterPartitions keeps the partitions that the table was created with, and sees that they take any row.
func (d *dump) alterPartitions(t *table, clause tokens) error {
	switch {
	case clause[0].isAny("analyze", "check", "optimize", "rebuild", "repair"):
		return nil
	case !clause[0].isAny("partition", "remove", "add", "reorganize", "coalesce"):
		return pgerr.Unsupported("ALTER TABLE ... %s in a dump", keywords(clause, 2))
	}
	found, err := d.db.Query(`SELECT partstrat, partdefid, partdefid::regclass, conname
		FROM pg_partitioned_table LEFT JOIN pg_constraint ON conrelid = partdefid AND contype = 'c'
		WHERE partrelid = ` + t.regclass())
	if err != nil {
		return err
	}
	if len(found) == 0 {
		if !clause[0].is("remove") {
			d.notes.add(lostPartitions, "%s (ALTER TABLE made them)", t)
		}
		return nil
	}
	d.notes.add(movedRows, "%s", t)
	for _, c := range t.columns {
		c.listed = nil
	}
	switch strategy, defaultID, defaultName, bound := found[0][0], found[0][1], found[0][2], found[0][3]; {
	case strategy == "h":
	case defaultID == "0":
		return d.db.Exec(t.partition("default", "DEFAULT"))
	case bound != "":
		return d.db.Exec(fmt.Sprintf("ALTER TABLE %s DROP CONSTRAINT %s", defaultName, quote(bound)))
	}
	return nil
}

func (d *dump) addAutoIncrement(t *table, definition tokens) error {
	changed := &table{schema: t.schema, name: t.name, columnNames: newColumnNames()}
	if err := d.addColumn(changed, definition); err != nil {
		return err
	}
	c := t.column(changed.columns[0].source)
	if c == nil || c.sqlType != changed.columns[0].sqlType ||
		!changed.columns[0].autoIncrement || len(changed.keys) > 0 {
		return pgerr.Unsupported("ALTER TABLE ... MODIFY in a dump, but to add AUTO_INCREMENT,")
	}
	c.autoIncrement = true
	return nil
}
