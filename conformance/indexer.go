package conformance

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// indexer gives every column of a database's tables an index, between statements and on a connection of its own.
// Each pair of a table's first columns gets one too, which clusters the table if the second is a time.
type indexer struct {
	database database
	// mayHaveTables and mayHaveRows say what the statements since its last turn may have added.
	mayHaveTables, mayHaveRows bool
	// seen has the IDs of the tables that it has indexed.
	seen    map[string]bool
	indexes int
}

var (
	createsTable = regexp.MustCompile(`(?is)\bcreate\b[\w\s]*\b(table|materialized)\b`)
	addsRows     = regexp.MustCompile(`(?i)\b(insert|copy)\b`)
	// showsIndexes matches the statements whose answers may rightly tell of the indexes.
	showsIndexes = regexp.MustCompile(`(?i)\b(explain|pg_\w+|information_schema|qserver_\w+)\b`)
)

// pairedColumns is how many of a table's columns are indexed in pairs.
const pairedColumns = 4

// after is called when a statement has ended. isIdle says that no connection is in a transaction.
func (x *indexer) after(ctx context.Context, sql string, isIdle bool) (err error) {
	x.mayHaveTables = x.mayHaveTables || createsTable.MatchString(sql)
	x.mayHaveRows = x.mayHaveRows || addsRows.MatchString(sql)
	if !isIdle || (!x.mayHaveTables && !x.mayHaveRows) {
		return nil
	}
	conn, err := sqldiff.Connect(ctx, x.database.address(), sqldiff.Simple, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	if x.mayHaveTables {
		if err := x.indexNewTables(ctx, conn); err != nil {
			return err
		}
	}
	x.mayHaveTables, x.mayHaveRows = false, false
	// VACUUM clusters the rows and stores the indexes. Rows that are updated later are found by other means.
	_, err = sqldiff.Execute(ctx, conn, "vacuum")
	return err
}

func (x *indexer) indexNewTables(ctx context.Context, conn *sqldiff.Conn) error {
	tables, err := sqldiff.Execute(ctx, conn, `
		select c.oid, c.oid::regclass, string_agg(quote_ident(attname), E'\n' order by attnum)
		from pg_class c join pg_attribute on attrelid = c.oid
		where c.oid >= 16384 and relkind in ('r', 'p', 'm') and not relispartition and relpersistence <> 't'
			and attnum > 0 and not attisdropped
		group by c.oid order by c.oid`)
	if err != nil {
		return err
	}
	if x.seen == nil {
		x.seen = map[string]bool{}
	}
	for _, row := range tables.Rows {
		if id := row[0].Text; !x.seen[id] {
			x.seen[id] = true
			if err := x.indexTable(ctx, conn, row[1].Text, strings.Split(row[2].Text, "\n")); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *indexer) indexTable(ctx context.Context, conn *sqldiff.Conn, table string, columns []string) error {
	const mostColumns, noOperatorClass = 32, "42704"
	create := func(columns ...string) string {
		x.indexes++
		return fmt.Sprintf("create index every_column_%d on %s (%s);", x.indexes, table, strings.Join(columns, ", "))
	}
	var ordered []string
	for _, column := range columns[:min(len(columns), mostColumns)] {
		result, err := conn.Run(ctx, sqldiff.Statement{SQL: create(column)})
		switch {
		case err != nil:
			return err
		case result.Error == nil:
			ordered = append(ordered, column)
		case result.Error.Code != noOperatorClass:
			return fmt.Errorf("indexing %s of %s: %s", column, table, result.Error)
		}
	}
	var pairs strings.Builder
	ordered = ordered[:min(len(ordered), pairedColumns)]
	// The first index that ends in a time clusters the table, so it should not lead with the row's number.
	for _, first := range slices.Backward(ordered) {
		for _, second := range ordered {
			if first != second {
				pairs.WriteString(create(first, second))
			}
		}
	}
	_, err := sqldiff.Execute(ctx, conn, pairs.String())
	return err
}
