package planner

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
)

// fixture is a catalog of tables that have statistics and no rows.
type fixture struct {
	tables  []*catalog.Relation
	rows    map[*catalog.Relation]int64
	columns map[*catalog.Column]catalog.ColumnStatistics
	// indexes has the tables' indexes.
	indexes *catalog.Catalog
}

func newFixture() *fixture {
	return &fixture{
		rows: map[*catalog.Relation]int64{}, columns: map[*catalog.Column]catalog.ColumnStatistics{},
		indexes: catalog.New(),
	}
}

func (f *fixture) Relation(_, name string) (*catalog.Relation, error) {
	for _, table := range f.tables {
		if table.Name == name {
			return table, nil
		}
	}
	return nil, nil
}

func (f *fixture) RelationByID(id types.OID) (*catalog.Relation, error) {
	return f.tables[id-catalog.FirstUserOID-1], nil
}

func (f *fixture) RowCount(table *catalog.Relation) int64 { return f.rows[table] }

func (f *fixture) ColumnStatistics(table *catalog.Relation, column catalog.ColumnID) catalog.ColumnStatistics {
	return f.columns[table.ColumnByID(column)]
}

// define adds a table from a line such as "t 1000: k int4! 500 1..500, s text", which
// gives its rows and each column's type, NOT NULL, distinct values and extremes.
func (f *fixture) define(t testing.TB, line string) {
	head, columns, _ := strings.Cut(line, ": ")
	name, rows, _ := strings.Cut(head, " ")
	table := &catalog.Relation{ID: catalog.FirstUserOID + types.OID(len(f.tables)+1), Name: name, Kind: catalog.Table}
	f.tables, f.rows[table] = append(f.tables, table), number(t, rows)
	for definition := range strings.SplitSeq(columns, ", ") {
		words := strings.Fields(definition)
		typeName, notNull := strings.CutSuffix(words[1], "!")
		column := &catalog.Column{ID: table.NextColumnID(), Name: words[0], Type: types.ByName(typeName), NotNull: notNull}
		statistics := catalog.ColumnStatistics{Min: types.Null(), Max: types.Null()}
		if len(words) > 2 {
			statistics.Distinct = number(t, words[2])
		}
		if len(words) > 3 {
			low, high, _ := strings.Cut(words[3], "..")
			statistics.Min, statistics.Max = value(t, column.Type, low), value(t, column.Type, high)
		}
		table.Columns, f.columns[column] = append(table.Columns, column), statistics
	}
}

// defineIndex adds an index from a line such as "t: k, s".
func (f *fixture) defineIndex(_ testing.TB, line string) {
	name, columns, _ := strings.Cut(line, ": ")
	table, _ := f.Relation("", name)
	index := &catalog.Index{
		ID: 100*table.ID + types.OID(len(f.indexes.Indexes(table.ID))), Table: table.ID, Method: "btree",
		Name: name + "_" + strings.ReplaceAll(columns, ", ", "_"),
	}
	for column := range strings.SplitSeq(columns, ", ") {
		index.Terms = append(index.Terms, catalog.IndexTerm{Column: table.Column(column).ID})
	}
	f.indexes = f.indexes.With(table).With(index)
}

// defineView adds the view of a CREATE VIEW statement. Any option makes it a security barrier.
func (f *fixture) defineView(t testing.TB, sql string) {
	binder, parsed := f.binder(t, sql)
	create := parsed.Node.GetViewStmt()
	query, results, err := binder.Definer().StoreQuery(create.Query)
	if err != nil {
		t.Fatal(err)
	}
	view := &catalog.Relation{
		ID: catalog.FirstUserOID + types.OID(len(f.tables)+1), Name: create.View.Relname, Kind: catalog.View,
		Query: query, SecurityBarrier: len(create.Options) > 0,
	}
	for _, result := range results {
		column := &catalog.Column{ID: view.NextColumnID(), Name: result.Name, Type: result.Column.Type()}
		view.Columns = append(view.Columns, column)
	}
	f.tables = append(f.tables, view)
}

func number(t testing.TB, text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func value(t testing.TB, of *types.Type, text string) types.Value {
	v, err := of.ParseText(text, types.DefaultEnv())
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func (f *fixture) options() Options {
	return Options{
		Statistics: f, Catalog: f.indexes, Registry: builtin.Registry(), Verify: true,
		Context: &function.Context{Ctx: context.Background(), Env: types.DefaultEnv()},
	}
}

func (f *fixture) binder(t testing.TB, sql string) (*bind.Binder, *parser.Statement) {
	t.Helper()
	parsed, err := parser.Parse(sql)
	if err != nil {
		t.Fatal(err)
	}
	options := f.options()
	binder := bind.New(parsed[0], bind.Options{
		Catalog: f, Functions: options.Registry, Context: options.Context, AllowParams: true, Writes: dml.Bind,
	})
	return binder, parsed[0]
}

func (f *fixture) bind(t testing.TB, sql string) *plan.Statement {
	t.Helper()
	binder, parsed := f.binder(t, sql)
	statement, err := binder.Statement(parsed.Node)
	if err == nil {
		err = plan.Verify(statement)
	}
	if err != nil {
		t.Fatalf("%.200s: %v", sql, err)
	}
	return statement
}

func (*fixture) IsClustered(types.OID) bool { return false }

func (*fixture) RollupParts(*catalog.Relation) (rows, frozen *catalog.Relation) { return nil, nil }

func (*fixture) Subpartitioned(types.OID) []*catalog.Relation { return nil }

func (*fixture) Partition(table *catalog.Relation, name parser.PartitionName) (*catalog.Relation, error) {
	return partition.Named(catalog.New(), table, name)
}
