package csv

import (
	stdcsv "encoding/csv"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat/scantest"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// TestReadsWhatTheStandardLibraryWrites has quotes and line ends fall on each side of the blocks' ends.
func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", `"`, ",", "\n", " ", `\`, ";", "=", "'", "some words"}
	var content, want strings.Builder
	w := stdcsv.NewWriter(&content)
	content.WriteString("n,a,b\n")
	want.WriteString("n int8|a text|b text")
	for n := range 60_000 {
		cells := []string{fmt.Sprint(n), "", ""}
		for range 8 {
			cells[1+random.IntN(2)] += pieces[random.IntN(len(pieces))]
		}
		cells[1], cells[2] = cells[1]+"x", cells[2]+"y"
		if err := w.Write(cells); err != nil {
			t.Fatal(err)
		}
		want.WriteString("\n" + strings.Join(cells, "|"))
	}
	w.Flush()
	if got, err := read(t, "", content.String()); err != nil || got != want.String() {
		t.Errorf("got %d bytes and %v, want %d bytes", len(got), err, want.Len())
	}
}

func FuzzRead(f *testing.F) {
	for _, change := range cellForms {
		f.Add(saved(change(clean), ";"), uint8(0))
	}
	options := []string{
		"", "header=false", "null_padding=true&keep_blank_rows=true", "skip=1&skip_footer=1", "comment=#&header_rows=2", "quote=&decimal_separator=,",
		"columns=a int2, b money, c date", "columns=a timestamptz, b char3&null_padding=true", "delimiter=", "escape=\\&null_string=x&sample_size=1",
		"names=a,b&trim_spaces=unless_copy", "names=a&types=a int2", "names=a,b,c&null_padding=true",
	}
	for i := range options {
		f.Add("a,b,c\n1,\"x\ny\",03/04/2024\n#\n", uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		got, err := read(t, options[int(choice)%len(options)], content)
		if !utf8.ValidString(got) || (err != nil && (pgerr.From(err).Code == pgerr.InternalError || !utf8.ValidString(err.Error()+pgerr.From(err).Hint))) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

// FuzzCut checks that a block ends only where splitting finds the end of a record, and at the last such place.
func FuzzCut(f *testing.F) {
	f.Add("a,\"b\n\"\"c\"\r\n =\"d\n\" ,e\"f\n#,\"\n\"g\\\"\n\"\r", uint8(3))
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		d := dialect{delimiter: ",\t\x00 "[choice>>2&3], quote: '"', escape: "\x00\\"[choice&1], comment: "\x00#"[choice>>1&1]}
		data, want := []byte(strings.ReplaceAll(content, "\x00", "")), 0
		for at := 0; at < len(data); {
			var problem fault
			if data[at] == d.comment {
				at = nextLine(data, at)
			} else if _, at, problem = d.split(nil, data, at); problem == unclosedQuote {
				break
			} else if problem != noFault {
				return
			}
			if at < len(data) || data[at-1] == '\n' {
				want = at
			}
		}
		if got := d.cut(data); got != want {
			t.Fatalf("%q is cut at %d, want %d", data, got, want)
		}
	})
}

// FuzzValue checks that a column's guessed type reads the value from which it was guessed, or says why not.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{"($1,234.50)", "1.234,5e-3", "Mon, 15 Jan 2024 8:30:00.5 PM GMT+2", "03/04/24", "8:30"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := newProfiler(&settings{notation: notation{orders: anyOrder}})
		text = trim(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), ""))
		seen := profile{orders: anyOrder}
		p.observe(&seen, text)
		c := &column{isGuessed: true, currency: seen.currency}
		c.Type = seen.guess()
		r := newValueReader(c, source{notation: notation{decimal: seen.decimal, orders: seen.orders}}, p, types.DefaultEnv())
		value, err := r.read(text)
		if err != nil && !seen.isUnsure(r.notation) && len(text) < 60 {
			t.Fatalf("%q as %s: %v", text, c.Type, err)
		}
		if word, scale, ok := r.quick(text); ok && (word != value.Word || scale != value.High) {
			t.Fatalf("%q as %s is %d at scale %d on the fast path, and otherwise %v", text, c.Type, word, scale, value)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, line := range map[string]string{
		"plain":  "155190,21168.23,0.04,N,1996-03-13,DELIVER IN PERSON,2024-01-15 08:30:00\n",
		"quoted": `"155190","21168.23","0.04","N","1996-03-13","DELIVER IN PERSON","2024-01-15 08:30:00"` + "\r\n",
		"local":  "155.190;21.168,23;0,04;N;13.03.1996;DELIVER IN PERSON;1/15/2024 8:30 AM\r\n",
	} {
		b.Run(name, func(b *testing.B) {
			const rows = 200_000
			table, err := openFiles(b, "", strings.Repeat(line, rows))
			b.SetBytes(int64(rows * len(line)))
			b.ReportAllocs()
			for err == nil && b.Loop() {
				err = scantest.Each(table, rowsource.ScanOptions{}, func(*vector.Batch) {})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
