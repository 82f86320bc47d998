package fileformat

import (
	"context"
	"slices"
	"strings"
	"testing"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// numbered is a format whose files each have one row, with the file's position in the column n.
type numbered struct{ columns []types.Field }

func openNumbered(_ context.Context, request Request) (FileTable, error) {
	chosen := slices.Concat(request.Types, request.Columns)
	if slices.ContainsFunc(chosen, func(column types.Field) bool { return column.Name != "n" }) {
		return nil, pgerr.New(pgerr.UndefinedColumn, "no such column")
	}
	if len(chosen) > 0 || request.Columns != nil {
		return numbered{chosen}, nil
	}
	return numbered{[]types.Field{{Name: "n", Type: types.Int4}}}, nil
}

func (t numbered) Columns() []types.Field { return t.columns }
func (numbered) Rows() int64              { return 1 }

func (numbered) ScanFiles(_ context.Context, _ rowsource.ScanOptions, files []int) FileScan {
	return &numberedScan{files: files}
}

// numberedScan has one wave, and is its own reader.
type numberedScan struct {
	files []int
	next  *vector.Batch
}

func (s *numberedScan) Advance() (int, error)        { return len(s.files), nil }
func (s *numberedScan) FileOf(morsel int) int        { return s.files[morsel] }
func (s *numberedScan) NewReader() rowsource.Reader  { return s }
func (s *numberedScan) Close()                       {}
func (s *numberedScan) Next() (*vector.Batch, error) { return s.next, nil }

func (s *numberedScan) Start(morsel int) {
	s.next = &vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.Of(types.Int4, types.IntValue(int64(s.files[morsel])))}}
}

// describeFolders returns the columns and the rows, or an error's code.
func describeFolders(t *testing.T, request Request, conditions []filter.Predicate) string {
	request.Env = types.DefaultEnv()
	table, err := WithFolders(openNumbered)(t.Context(), request)
	if err != nil {
		return string(pgerr.From(err).Code)
	}
	options := rowsource.ScanOptions{Predicates: conditions}
	var header []string
	for i, column := range table.Columns() {
		options.Columns, header = append(options.Columns, i), append(header, column.Name+" "+column.Type.Name)
	}
	lines := []string{strings.Join(header, ",")}
	scan := table.Scan(t.Context(), options)
	defer scan.Close()
	morsels, _ := scan.Advance()
	for morsel := range morsels {
		reader := scan.NewReader()
		reader.Start(morsel)
		batch, _ := reader.Next()
		texts := slices.Repeat([]string{"∅"}, len(batch.Columns))
		for i, column := range batch.Columns {
			if !column.IsNull(0) {
				texts[i] = column.Type.FormatText(column.Value(0), request.Env)
			}
		}
		lines = append(lines, strings.Join(texts, ","))
	}
	return strings.Join(lines, "; ")
}

func TestFolders(t *testing.T) {
	for _, c := range []struct {
		names, option  string
		types, columns []types.Field
		conditions     []filter.Predicate
		want           string
	}{
		{names: "k=1/f k=-20/f", want: "n int4,k int8; 0,1; 1,-20"},
		{names: "k=1/f k=02/f", want: "n int4,k text; 0,1; 1,02"},
		{names: "k=1.50/f k=99999999999999999999/f", want: "n int4,k numeric; 0,1.50; 1,99999999999999999999"},
		{names: "k=1.1/f k=1.10/f", want: "n int4,k text; 0,1.1; 1,1.10"},
		{names: "k=NaN/f", want: "n int4,k text; 0,NaN"},
		{names: "k=true/f k=NULL/f", want: "n int4,k bool; 0,t; 1,∅"},
		{names: "k=2024-02-29/f k=__HIVE_DEFAULT_PARTITION__/f", want: "n int4,k date; 0,2024-02-29; 1,∅"},
		{names: "k=2023-02-29/f", want: "n int4,k text; 0,2023-02-29"},
		{names: "k=2024-02-29%2001%3A02%3A03%2B00/f", want: "n int4,k timestamptz; 0,2024-02-29 01:02:03+00"},
		{names: "a%3Db=%4EULL/f a%3Db=/f a%3Db=100%/f a%3Db=x=%zz%2f/f", want: "n int4,a=b text; 0,NULL; 1,; 2,100%; 3,x=%zz/"},
		{names: "k=%FF/f", want: string(pgerr.CharacterNotInRepertoire)},
		{names: "/k=1/=x/j=2/k=3/own=4", want: "n int4,k int8,j int8; 0,3,2"},
		{names: "n=7/f", want: "n int4; 0"},
		{names: "n=7/f", types: []types.Field{{Name: "n", Type: types.Int8}}, want: "n int8; 0"},
		{names: "k=1/f f", want: string(pgerr.InvalidParameterValue)},
		{names: "k=1/f f", option: "true", want: "n int4,k int8; 0,1; 1,∅"},
		{names: "k=1/f f", option: "false", want: "n int4; 0; 1"},
		{names: "Month=01/f", types: []types.Field{{Name: "month", Type: types.Int2}}, want: "n int4,Month int2; 0,1"},
		{names: "k=x/f", types: []types.Field{{Name: "k", Type: types.Int2}}, want: string(pgerr.InvalidTextRepresentation)},
		{names: "k=1/f", types: []types.Field{{Name: "j", Type: types.Int2}}, want: string(pgerr.UndefinedColumn)},
		{names: "j=1/k=2/f", columns: []types.Field{{Name: "k", Type: types.Text}, {Name: "n", Type: types.Int8}}, want: "k text,n int8; 2,0"},
		{names: "k=1/f k=2/f k=NULL/f", conditions: []filter.Predicate{{Column: 1, Op: types.NotEqual, Value: types.IntValue(1)}}, want: "n int4,k int8; 1,2"},
		{names: "k=1/f k=NULL/f", conditions: []filter.Predicate{{Column: 1, Kind: filter.IsNull}}, want: "n int4,k int8; 1,∅"},
	} {
		request := Request{Names: strings.Fields(c.names), Types: c.types, Columns: c.columns}
		if c.option != "" {
			request.Options.Values = map[string]string{FoldersOption.Name: c.option}
		}
		if got := describeFolders(t, request, c.conditions); got != c.want {
			t.Errorf("%s: got %q, want %q", c.names, got, c.want)
		}
	}
}

func FuzzFolders(f *testing.F) {
	f.Add("a=1/b%20=%41/f", "a=2024-01-01/f")
	f.Fuzz(func(t *testing.T, first, second string) {
		request := Request{Names: []string{first, second}, Options: Options{Values: map[string]string{FoldersOption.Name: "true"}}}
		if got := describeFolders(t, request, nil); got == string(pgerr.InternalError) || pgerr.CheckEncoding(got) != nil {
			t.Errorf("got %q", got)
		}
	})
}

func TestDistinctNames(t *testing.T) {
	long := strings.Repeat("é", 40)
	got := DistinctNames([]string{"a", "a", "a_2", "A", "", "column5", "a\xff", long, long + "x"})
	want := []string{"a", "a_3", "a_2", "A", "column5", "column5_2", "a\uFFFD", long[:62], long[:60] + "_2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
