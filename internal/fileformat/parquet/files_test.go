package parquet

import (
	"fmt"
	"os"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/catalog"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func compare(column catalog.ColumnID, op types.CompareOp, values ...types.Value) []filter.Predicate {
	if len(values) > 1 {
		return []filter.Predicate{{Column: column, Kind: filter.In, Values: values}}
	}
	return []filter.Predicate{{Column: column, Op: op, Value: values[0]}}
}

func TestSeveralFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	written{}.at("a", numbers[int32]("n", 1), words("s", "x"))
	written{}.at("b", words("s", "y"), numbers[int64]("n", 1<<40))
	written{}.at("c", numbers("n", 0.5), optional("s", schema.NullLogicalType{}, -1, []*int32{nil}))
	written{}.at("d", numbers[int32]("n", 4), numbers[int32]("s", 7))
	written{}.at("e", numbers[int32]("n", 5), words("more", "z"))

	query{pattern: "[ab]"}.expect(t, "n bigint|s text", "1|x", "1099511627776|y")
	query{pattern: "[abc]"}.expect(t, "n double precision|s text", "1|x", "1099511627776|y", "0.5|∅")
	query{pattern: "[cd]"}.expect(t, "n double precision|s integer", "0.5|∅", "4|7")
	query{pattern: "[ad]"}.expectError(t, pgerr.DatatypeMismatch, `"s"`, `text in file "a"`, `integer in file "d"`, "types")
	query{pattern: "[ad]", types: []types.Field{{Name: "s", Type: types.Text}}}.expect(t, "n integer|s text", "1|x", "4|7")
	query{pattern: "[ae]"}.expectError(t, pgerr.UndefinedColumn, `"s"`, `file "e"`, "union_by_name => true")
	query{pattern: "[ae]", defined: []types.Field{{Name: "n", Type: types.Int8}}}.expect(t, "n bigint", "1", "5")

	union := query{pattern: "[ae]", options: map[string]string{unionOption: "true"}}
	union.expect(t, "n integer|s text|more text", "1|x|∅", "5|∅|z")
	union.conditions = []filter.Predicate{{Column: 2, Kind: filter.IsNull}}
	union.expect(t, "", "1|x|∅")
}

func TestManyFilesKeepTheirOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	var rows []string
	for i := range int32(3 * filesPerWorker) {
		written{groupRows: 1}.at(fmt.Sprintf("part=%02d/file", i), numbers("n", 2*i, 2*i+1))
		rows = append(rows, fmt.Sprintf("%d|%02d", 2*i, i), fmt.Sprintf("%d|%02d", 2*i+1, i))
	}
	query{pattern: "."}.expect(t, "n integer|part text", rows...)
}

func TestFileChangesAfterOpen(t *testing.T) {
	q := query{pattern: written{}.at(t.TempDir()+"/a", numbers[int32]("n", 1))}
	table := must(q.open(fileformat.Anywhere()))
	written{}.at(q.pattern, numbers("n", 1.5))
	if err := q.scan(table, func(*vector.Batch) {}); !pgerr.Is(err, pgerr.DatatypeMismatch) {
		t.Errorf("got %v", err)
	}
}

func TestOrigins(t *testing.T) {
	t.Chdir(t.TempDir())
	const id = "00000000-0000-0000-0000-000000000001"
	write := func(origins ...Origin) query {
		written{origins: must(EncodeOrigins(origins))}.at("out/code=1/file", words("id", id), numbers[int64]("n", 7))
		return query{pattern: "out"}
	}
	code := Origin{Name: "code", OID: types.Bpchar.OID, Mod: must(types.Bpchar.Modified([]int32{2})).Mod, Partition: true}
	uuid := Origin{Name: "id", OID: types.UUID.OID, Mod: types.NoMod}

	q := write(uuid, code, Origin{Name: "n"})
	q.expect(t, "id uuid|code character(2)|n bigint", id+"|1 |7")
	q.options = map[string]string{"hive_partitioning": "false"}
	q.expect(t, "id uuid|n bigint", id+"|7")

	months := must(types.Interval.Modified([]int32{1 << 1}))
	written{origins: must(EncodeOrigins([]Origin{{Name: "span", OID: months.OID, Mod: months.Mod}}))}.at("spans", words("span", "1 year"))
	query{pattern: "spans"}.expect(t, "span interval month", "1 year")

	for _, misfit := range []Origin{
		{Name: "renamed"},
		{Name: "n", OID: types.Date.OID, Mod: types.NoMod},
		{Name: "n", OID: types.Int8.OID, Mod: 3},
		{Name: "n", OID: types.Record.OID, Mod: types.NoMod},
		{Name: "n", OID: 999999},
	} {
		write(uuid, code, misfit).expect(t, "id text|n bigint|code bigint", id+"|7|1")
	}
}

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	const rows, groups, columnBytes = 10_000, 10, 8 * 10_000
	ascending := make([]int64, rows)
	for i := range ascending {
		ascending[i] = int64(i)
	}
	plain := written{groupRows: rows / groups, properties: []parquet.WriterProperty{parquet.WithDictionaryDefault(false)}}
	for _, folder := range []string{"k=1", "k=2"} {
		plain.at(folder+"/file", numbers("a", ascending...), numbers("b", ascending...))
	}
	const footerBytes = 4000
	for name, c := range map[string]struct {
		query
		rows  int
		bytes int64
	}{
		"all":            {query{}, 2 * rows, 4 * columnBytes},
		"no column":      {query{columns: []int{}}, 2 * rows, 0},
		"a folder's key": {query{columns: []int{2}}, 2 * rows, 0},
		"one column":     {query{columns: []int{1}}, 2 * rows, 2 * columnBytes},
		"one row group":  {query{conditions: compare(0, types.Equal, types.IntValue(1500))}, 2 * rows / groups, 4 * columnBytes / groups},
		"one folder":     {query{conditions: compare(2, types.Greater, types.IntValue(1))}, rows, 2 * columnBytes},
	} {
		c.pattern = "."
		if a := c.mustRun(t); len(a.rows) != c.rows || a.bytesScanned < c.bytes || a.bytesScanned > c.bytes+c.bytes/50+2*footerBytes {
			t.Errorf("%s: got %d rows from %d bytes, want %d from about %d", name, len(a.rows), a.bytesScanned, c.rows, c.bytes)
		}
	}

	must(0, os.WriteFile("k=1/file", []byte("not Parquet at all"), 0o644))
	query{pattern: ".", columns: []int{}}.expectError(t, pgerr.BadCopyFileFormat, "k=1/file")
	if a := (query{pattern: ".", conditions: compare(2, types.Equal, types.IntValue(2))}).mustRun(t); len(a.rows) != rows {
		t.Errorf("got %d rows beside a folder that is not needed", len(a.rows))
	}
}

func TestEachWritersStatisticsAreUsed(t *testing.T) {
	for _, name := range []string{"duckdb/series-snappy", "spark/series-snappy", "pyarrow/series-v2-plain"} {
		for _, conditions := range [][]filter.Predicate{
			compare(0, types.Greater, types.IntValue(299)),
			compare(2, types.Less, types.FloatValue(0)),
			compare(4, types.Equal, types.TextValue("a"), types.TextValue("é")),
			{{Column: 0, Kind: filter.IsNull}},
		} {
			query{pattern: "testdata/" + name + ".parquet", conditions: conditions}.expect(t, "")
		}
	}
}

// Writers from before LIST had three levels left out one or both of its groups.
func TestLegacyLists(t *testing.T) {
	group := func(name string, repetition parquet.Repetition, converted schema.ConvertedType, fields ...schema.Node) schema.Node {
		return must(schema.NewGroupNodeConverted(name, repetition, fields, converted, -1))
	}
	number := func(name string, repetition parquet.Repetition) schema.Node {
		return schema.NewInt32Node(name, repetition, -1)
	}
	required, repeated := parquet.Repetitions.Required, parquet.Repetitions.Repeated
	list, none := schema.ConvertedTypes.List, schema.ConvertedTypes.None
	columns := []stored{
		{node: number("bare", repeated)},
		{node: group("two", required, list, number("element", repeated))},
		{node: group("three", required, list, group("list", repeated, none, number("item", required)))},
		{node: group("avro", required, list, group("array", repeated, none, number("n", required)))},
		{node: group("thrift", required, list, group("thrift_tuple", repeated, none, number("n", required)))},
		{node: group("groups", repeated, none, number("n", required))},
	}
	for i := range columns {
		columns[i].rows, columns[i].write = 2, func(chunk file.ColumnChunkWriter, _, _ int) error {
			_, err := chunk.(*file.Int32ColumnChunkWriter).WriteBatch([]int32{1, 2}, []int16{1, 1, 0}, []int16{0, 1, 0})
			return err
		}
	}
	const structs = `|[{"n": 1}, {"n": 2}]`
	query{pattern: written{}.at(t.TempDir()+"/a", columns...)}.expect(t,
		"bare integer[]|two integer[]|three integer[]|avro jsonb|thrift jsonb|groups jsonb",
		"{1,2}|{1,2}|{1,2}"+structs+structs+structs, "{}|{}|{}|[]|[]|[]")
}

func TestFileOfLoggedTable(t *testing.T) {
	folder := t.TempDir()
	path := written{}.at(folder+"/k=1/file", numbers[int32]("n", 1))
	must(0, os.Mkdir(folder+"/_delta_log", 0o755))
	query{pattern: folder}.expectError(t, pgerr.FeatureNotSupported, "Delta Lake")
	if a := (query{pattern: path}).mustRun(t); len(a.rows) != 1 || len(a.notices) != 1 {
		t.Errorf("got the rows %q and the notices %q", a.rows, a.notices)
	}
}
