package storage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const folderName = "data"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v %s", err, pgerr.From(err).Detail)
	}
}

// must is for calls that return a value: must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func wantCode(t testing.TB, err error, code pgerr.Code) {
	t.Helper()
	if !pgerr.Is(err, code) {
		t.Fatalf("got error %v, want SQLSTATE %s", err, code)
	}
}

func open(t testing.TB, path string, options Options) *Store {
	t.Helper()
	store := must(Open(path, options))(t)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// attempt runs one statement in a transaction.
func attempt(tx *Transaction, run func(*Statement) error) error {
	statement := tx.Statement()
	defer statement.Discard()
	if err := run(statement); err != nil {
		return err
	}
	return statement.Finish()
}

// autocommit runs one statement as a transaction.
func autocommit(store *Store, run func(*Statement) error) error {
	tx := store.Begin(ReadCommitted)
	defer tx.Rollback()
	if err := attempt(tx, run); err != nil {
		return err
	}
	return tx.Commit()
}

// newTable describes a table with columns c1, c2, ...
func newTable(store *Store, name string, columnTypes ...*types.Type) *catalog.Relation {
	relation := &catalog.Relation{ID: store.NewOID(), Schema: catalog.PublicSchema, Name: name, Kind: catalog.Table}
	for i, columnType := range columnTypes {
		relation.Columns = append(relation.Columns, &catalog.Column{ID: catalog.ColumnID(i + 1), Name: fmt.Sprint("c", i+1), Type: columnType})
	}
	return relation
}

// keyed makes a table's first column its primary key.
func keyed(store *Store, relation *catalog.Relation) *catalog.Relation {
	relation.Keys = []*catalog.Key{{ID: store.NewOID(), Name: relation.Name + "_pkey", Columns: []catalog.ColumnID{1}, Primary: true}}
	return relation
}

// newIndex describes a B-tree index.
func newIndex(store *Store, relation *catalog.Relation, columns ...catalog.ColumnID) *catalog.Index {
	id := store.NewOID()
	index := &catalog.Index{ID: id, Schema: relation.Schema, Name: fmt.Sprint("i", id), Table: relation.ID, Method: "btree"}
	for _, column := range columns {
		index.Terms = append(index.Terms, catalog.IndexTerm{Column: column})
	}
	return index
}

func create[T catalog.Object](t testing.TB, store *Store, object T) T {
	t.Helper()
	check(t, autocommit(store, func(s *Statement) error { return s.Put(t.Context(), object) }))
	return object
}

func columnIDs(relation *catalog.Relation) (ids []catalog.ColumnID) {
	for _, column := range relation.Columns {
		ids = append(ids, column.ID)
	}
	return ids
}

// generate returns rows of a table's columns.
func generate(relation *catalog.Relation, rows int, value func(row, column int) types.Value) *vector.Batch {
	batch := &vector.Batch{Rows: rows}
	for i, column := range relation.Columns {
		batch.Columns = append(batch.Columns, vector.New(column.Type))
		for row := range rows {
			batch.Columns[i].AppendValue(value(row, i))
		}
	}
	return batch
}

// counting returns rows whose columns all count up from first.
func counting(relation *catalog.Relation, first, rows int) *vector.Batch {
	return generate(relation, rows, func(row, _ int) types.Value { return types.IntValue(int64(first + row)) })
}

func insert(t testing.TB, store *Store, relation *catalog.Relation, rows *vector.Batch) {
	t.Helper()
	check(t, autocommit(store, func(s *Statement) error { return s.Append(t.Context(), relation, rows) }))
}

func oneWord(word int64) *vector.Batch {
	return &vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.Of(types.Int8, types.IntValue(word))}}
}

func rowOf(batch *vector.Batch, row int) (values []types.Value) {
	for _, column := range batch.Columns {
		value := column.Value(row)
		value.Bytes = strings.Clone(value.Bytes)
		values = append(values, value)
	}
	return values
}

func readRows(view *View, options ScanOptions) (rows [][]types.Value, err error) {
	scan := view.Scan(options)
	reader := scan.NewReader()
	for morsel := range scan.Morsels() {
		for reader.Start(morsel); ; {
			batch, err := reader.Next()
			if err != nil {
				return nil, err
			}
			if batch == nil {
				break
			}
			if batch.Rows == 0 || (options.BatchRows > 0 && batch.Rows > options.BatchRows) {
				return nil, fmt.Errorf("batch of %d rows", batch.Rows)
			}
			for row := range batch.Flatten().Rows {
				rows = append(rows, rowOf(batch, row))
			}
		}
	}
	return rows, nil
}

func readWords(view *View, column catalog.ColumnID, predicates ...filter.Predicate) (words []int64, err error) {
	rows, err := readRows(view, ScanOptions{Columns: []catalog.ColumnID{column}, Predicates: predicates})
	for _, row := range rows {
		words = append(words, row[0].Word)
	}
	return words, err
}

func keyIs(word int64) filter.Predicate {
	return filter.Predicate{Column: 1, Op: types.Equal, Value: types.IntValue(word)}
}

// wordsIn returns a column as a new statement of a transaction sees it.
func wordsIn(t testing.TB, tx *Transaction, relation *catalog.Relation, column catalog.ColumnID) []int64 {
	t.Helper()
	statement := tx.Statement()
	defer statement.Discard()
	return must(readWords(statement.Table(relation), column))(t)
}

func committedWords(t testing.TB, store *Store, relation *catalog.Relation, column catalog.ColumnID) []int64 {
	t.Helper()
	tx := store.Begin(ReadCommitted)
	defer tx.Rollback()
	return wordsIn(t, tx, relation, column)
}

func wantWords(t testing.TB, got []int64, want ...int64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func segmentFiles(t testing.TB, filesystem vfs.FS, path string) (paths []string) {
	t.Helper()
	for _, name := range must(filesystem.List(filesystem.PathJoin(path, "segments")))(t) {
		paths = append(paths, filesystem.PathJoin(path, "segments", name))
	}
	slices.Sort(paths)
	return paths
}

// compactRound runs one round of the background compactor, and reports whether any table was dirty.
func (s *Store) compactRound(ctx context.Context) bool { return (&compactor{Store: s}).round(ctx) }
