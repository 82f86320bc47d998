package pgcopy

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// The conformance suite checks the formats against PostgreSQL. These tests check
// what its small inputs cannot: chunk and window boundaries, order, and memory.

func sourceOf(options Options, workers, batchRows int, columnTypes ...*types.Type) Source {
	source := Source{Options: options, Table: "t", Env: types.DefaultEnv(), Workers: workers, BatchRows: batchRows}
	for i, columnType := range columnTypes {
		source.Columns = append(source.Columns, Column{Name: fmt.Sprint("c", i), Type: columnType})
	}
	return source
}

func emptyBatch(source Source) *vector.Batch {
	batch := &vector.Batch{}
	for _, column := range source.Columns {
		batch.Columns = append(batch.Columns, vector.New(column.Type))
	}
	return batch
}

// readAll returns the rows that precede the end or the error.
func readAll(t testing.TB, data io.Reader, source Source) (*vector.Batch, error) {
	reader := NewReader(t.Context(), data, source)
	defer reader.Close()
	all := emptyBatch(source)
	for {
		batch, err := reader.Next()
		if batch == nil {
			return all, err
		}
		all.Append(batch)
	}
}

// pausing is a source that pauses after each read.
type pausing struct {
	io.Reader
	isDue bool
}

func (p *pausing) Read(buffer []byte) (int, error) {
	p.isDue = !p.isDue
	if !p.isDue {
		return 0, nil
	}
	return p.Reader.Read(buffer)
}

func written(t testing.TB, source Source, batch *vector.Batch) []byte {
	var out bytes.Buffer
	writer, err := NewWriter(&out, source.Options, source.Columns, source.Env)
	if err == nil {
		err = writer.Write(batch)
	}
	if err == nil {
		err = writer.Finish()
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func show(batch *vector.Batch) string {
	var rows strings.Builder
	for row := range batch.Rows {
		for _, column := range batch.Columns {
			fmt.Fprintf(&rows, "%#v ", column.Value(row))
		}
		rows.WriteString("\n")
	}
	return rows.String()
}

var someOptions = []Options{
	DefaultOptions(Text), DefaultOptions(CSV), DefaultOptions(Binary),
	{Format: Text, Delimiter: ',', Null: "NULL", Header: MatchHeader},
	{Format: CSV, Delimiter: '.', Quote: '\'', Escape: '\\', Null: "N", Header: WithHeader},
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	awkward := rapid.StringOfN(rapid.SampledFrom([]rune("\\.N,\t\r\n\"' é0x\b")), 0, 12, -1)
	rapid.Check(t, func(r *rapid.T) {
		source := sourceOf(rapid.SampledFrom(someOptions).Draw(r, "options"), rapid.IntRange(1, 3).Draw(r, "workers"),
			rapid.IntRange(1, 5).Draw(r, "batch"), types.Text, types.Int8, types.Text)
		rows := emptyBatch(source)
		for range rapid.IntRange(0, 20).Draw(r, "rows") {
			// Padding moves the next value over the edge of the first window.
			padding := strings.Repeat("p", rapid.SampledFrom([]int{0, 0, 0, firstWindowBytes - 16}).Draw(r, "padding"))
			for i, value := range []types.Value{
				types.TextValue(padding + awkward.Draw(r, "first")), types.IntValue(rapid.Int64().Draw(r, "number")), types.TextValue(awkward.Draw(r, "last")),
			} {
				if rapid.IntRange(0, 5).Draw(r, "null") == 0 {
					value = types.Null()
				}
				rows.Columns[i].AppendValue(value)
			}
			rows.Rows++
		}
		read, err := readAll(t, &pausing{Reader: iotest.HalfReader(bytes.NewReader(written(t, source, rows)))}, source)
		if err != nil || show(read) != show(rows) {
			r.Fatalf("wrote\n%sread (%v)\n%s", show(rows), err, show(read))
		}
	})
}

func TestRowsComeInOrderUpToTheFirstError(t *testing.T) {
	const goodRows = 50_000
	var data strings.Builder
	for i := range 2 * goodRows {
		if i >= goodRows && i%1000 == 0 {
			data.WriteString("bad")
		}
		fmt.Fprintf(&data, "%d\r\n", i)
	}
	rows, err := readAll(t, strings.NewReader(data.String()), sourceOf(DefaultOptions(CSV), 4, 100, types.Int4))
	if want := `COPY t, line 50001, column c0: "bad50000"`; err == nil || pgerr.From(err).Context != want {
		t.Fatalf("got %#v, want the context %s", err, want)
	}
	if rows.Rows != goodRows {
		t.Fatalf("got %d rows before the error, want %d", rows.Rows, goodRows)
	}
	for i, word := range rows.Columns[0].Words {
		if word != int64(i) {
			t.Fatalf("row %d is %d", i, word)
		}
	}
}

func TestRecordLongerThanTheWindow(t *testing.T) {
	long := strings.Repeat("line\n", steadyWindowBytes)
	rows, err := readAll(t, strings.NewReader("a\n\""+long+"\"\nb\n"), sourceOf(DefaultOptions(CSV), 2, 10, types.Text))
	if err != nil || rows.Rows != 3 || rows.Columns[0].Text(1) != long || rows.Columns[0].Text(2) != "b" {
		t.Fatalf("got %d rows, %v", rows.Rows, err)
	}
}

func TestFailedReadIsReported(t *testing.T) {
	broken := pgerr.New(pgerr.QueryCanceled, "the client gave up")
	data := io.MultiReader(strings.NewReader("1\n\\.\n"), iotest.ErrReader(broken))
	if _, err := readAll(t, data, sourceOf(DefaultOptions(Text), 1, 10, types.Int4)); !pgerr.Is(err, broken.Code) {
		t.Fatalf("got %v, want %v", err, broken)
	}
}

const orderLine = `1,155190,17.00,21168.23,N,1996-03-13,DELIVER IN PERSON,"to beans, x-ray carefully"` + "\n"

func drainOrders(t testing.TB, data string) {
	money, _ := types.Numeric.Modified([]int32{15, 2})
	source := sourceOf(DefaultOptions(CSV), 1, vector.BatchRows,
		types.Int8, types.Int4, money, money, types.Bpchar, types.Date, types.Varchar, types.Text)
	reader := NewReader(t.Context(), strings.NewReader(data), source)
	defer reader.Close()
	for {
		if batch, err := reader.Next(); err != nil {
			t.Fatal(err)
		} else if batch == nil {
			return
		}
	}
}

func TestReadingAllocatesNothingForEachRow(t *testing.T) {
	const rows = 100_000
	data := strings.Repeat(orderLine, rows)
	if allocations := testing.AllocsPerRun(1, func() { drainOrders(t, data) }); allocations > rows/100 {
		t.Fatalf("%v allocations for %d rows", allocations, rows)
	}
}

func BenchmarkReadCSV(b *testing.B) {
	data := strings.Repeat(orderLine, 200_000)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		drainOrders(b, data)
	}
}

// FuzzReader checks that any input is read alike however it is cut up, and that what was read survives being written.
func FuzzReader(f *testing.F) {
	for format, seed := range []string{
		"a\\tb\t1\n\\N\t\\x32\n\\.\n", "\"a\"\"\r\n\",1\r\n,\r\n",
		signature + strings.Repeat("\x00", 8) + "\x00\x02\x00\x00\x00\x01a\xff\xff\xff\xff\xff\xff",
		"c0,c1\rNULL,x\r", "header\n'a\\''.2\n",
	} {
		f.Add(uint8(format), false, []byte(seed))
	}
	f.Fuzz(func(t *testing.T, format uint8, skipBadRows bool, data []byte) {
		options := someOptions[int(format)%len(someOptions)]
		options.SkipBadRows = skipBadRows && options.Format != Binary
		source := sourceOf(options, 1, vector.BatchRows, types.Text, types.Int4)
		whole, wholeErr := readAll(t, bytes.NewReader(data), source)
		if pgerr.Is(wholeErr, pgerr.InternalError) {
			t.Fatal(wholeErr)
		}
		trickle := &pausing{Reader: iotest.OneByteReader(bytes.NewReader(data))}
		pieces, piecesErr := readAll(t, trickle, sourceOf(options, 2, 1, types.Text, types.Int4))
		if show(whole) != show(pieces) || (wholeErr == nil) != (piecesErr == nil) ||
			(wholeErr != nil && pgerr.From(wholeErr).Context != pgerr.From(piecesErr).Context) {
			t.Fatalf("whole: %v\n%sin pieces: %v\n%s", wholeErr, show(whole), piecesErr, show(pieces))
		}
		again, err := readAll(t, bytes.NewReader(written(t, source, whole)), source)
		if err != nil || show(again) != show(whole) {
			t.Fatalf("wrote\n%sread (%v)\n%s", show(whole), err, show(again))
		}
	})
}
