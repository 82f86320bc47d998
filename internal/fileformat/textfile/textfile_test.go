package textfile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

func write(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func readAll(t *testing.T, content, given string) (string, error) {
	var options fileformat.Options
	if given != "" {
		options.Values = map[string]string{"encoding": given}
	}
	e, err := EncodingOf(options)
	if err != nil {
		return "", err
	}
	text, err := Open(fileformat.Anywhere(), write(t, content), e)
	if err != nil {
		return "", err
	}
	defer text.Close()
	var all []byte
	for block := new(Block); ; all = append(all, block.Data...) {
		if found, err := text.Next(block, CutLines); !found {
			return string(all), err
		}
		if want := 1 + countLines(all); block.Line != want {
			t.Fatalf("a block starts on line %d, want %d", block.Line, want)
		}
	}
}

func encoded(e encoding.Encoding, text string) string {
	out, _ := e.NewEncoder().String(text)
	return out
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

var (
	little = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	filler = strings.Repeat("0123456,abc\r\n", 50_000)
)

func TestDecodes(t *testing.T) {
	const western, wide = "a,b\nZoë,„Fuß“ 5 €\n", "a,b\n日本語のテキスト,😀\n"
	manyWide := strings.Repeat(wide+"x", 9000)
	for _, c := range []struct{ name, content, encoding, want string }{
		{"empty", "", "", ""},
		{"UTF-8 across windows", manyWide, "", manyWide},
		{"UTF-8 with a mark", "\ufeff" + wide, "", wide},
		{"Ctrl-Z", "a\r\n\x1a", "", "a\r\n"},
		{"Windows-1252", encoded(charmap.Windows1252, western), "windows-1252", western},
		{"text that triples", strings.Repeat("\x80", 200_000), "cp1252", strings.Repeat("€", 200_000)},
		{"Windows-1250", "Gda\xf1sk", "windows-1250", "Gdańsk"},
		{"a mark outranks the name", "\ufeff" + wide, "windows-1252", wide},
		{"U+FFFD in UTF-8", "\ufeffa\ufffd" + filler + "\ufffd", "", "a\ufffd" + filler + "\ufffd"},
		{"UTF-16LE across windows", encoded(little, "\ufeff"+manyWide), "", manyWide},
		{"UTF-16BE", encoded(big, "\ufeff"+wide), "", wide},
		{"UTF-16LE with no mark", encoded(little, western), "UTF-16", western},
		{"UTF-16BE with no mark", encoded(big, western), "utf-16be", western},
		{"Shift JIS", encoded(japanese.ShiftJIS, "a\n日本語\n"), "SJIS", "a\n日本語\n"},
		{"Windows-1251", encoded(charmap.Windows1251, "Москва\n"), "WIN1251", "Москва\n"},
		{"Latin-1", "\xe9\n", "latin-1", "é\n"},
		{"gzip of two members", gzipped(filler) + gzipped(wide), "", filler + wide},
		{"zstd of two frames", zstded(filler) + zstded(wide), "", filler + wide},
		{"gzip of UTF-16", gzipped(encoded(little, "\ufeff"+wide)), "", wide},
		{"a line longer than a block", strings.Repeat("x", 3*BlockBytes) + "\ry\r", "", strings.Repeat("x", 3*BlockBytes) + "\ry\r"},
	} {
		if got, err := readAll(t, c.content, c.encoding); err != nil || got != c.want {
			t.Errorf("%s: got %.60q, %v; want %.60q", c.name, got, err, c.want)
		}
	}
}

func TestRefuses(t *testing.T) {
	packed, zpacked := gzipped(filler), zstded(filler)
	for _, c := range []struct{ content, encoding, want string }{
		{"é\n" + filler + "\xe9\n", "", "line 50002: byte 0xe9 is not valid"},
		{"\xe9\n" + filler + "é\n", "", "line 1: byte 0xe9 is not valid"},
		{"a\n\xe9\n", "utf8", "line 2: byte 0xe9 is not valid"},
		{encoded(charmap.Windows1250, "city\nGdańsk\n"), "", "line 2: byte 0xf1 is not valid"},
		{encoded(charmap.Windows1252, "city\nKöln\n"), "", "line 2: byte 0xf6 is not valid"},
		{"\ufeffa\nb\xc3", "", "line 2: byte 0xc3 is not valid"},
		{encoded(little, "a\nb\n"), "", "line 1: a NUL byte"},
		{"\xff\xfe\n\x00\x00\xd8a\x00", "", "line 2: some bytes are no character"},
		{"a\n\x81", "windows-1252", "line 2: some bytes are no character"},
		{"a\n\xff\xff\n", "shift_jis", "line 2: some bytes are no character"},
		{"a\rb\x00\n", "", "line 2: a NUL byte"},
		{encoded(little, "\ufeffa\nb")[:7], "", "line 2: some bytes are no character"},
		{packed[:len(packed)-5], "", "is truncated"},
		{packed[:3], "", "is truncated"},
		{packed[:len(packed)-8] + "\x00\x00\x00\x00\x00\x00\x00\x00", "", "is corrupt"},
		{packed + "more than a header of junk", "", "is corrupt"},
		{zpacked[:len(zpacked)-5], "", "is truncated"},
		{"PAR1\x15\x04", "", "is a Parquet file"},
		{"PK\x03\x04", "", "xlsx"},
		{gzipped("a\n") + strings.Repeat(gzipped(strings.Repeat("x", 1<<20)), 70), "", "line 2: the row is longer than 64 MB"},
		{"a", "klingon", "invalid option encoding"},
	} {
		if _, err := readAll(t, c.content, c.encoding); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.content, err, c.want)
		}
	}
}

// lineCounter gives a row for each line, and fails at an exclamation mark.
type lineCounter struct{ block *Block }

func (p *lineCounter) Start(block *Block) { p.block = block }

func (p *lineCounter) Next() (*vector.Batch, error) {
	block := p.block
	if p.block = nil; block == nil {
		return nil, nil
	}
	if at := bytes.IndexByte(block.Data, '!'); at >= 0 {
		return nil, pgerr.New(pgerr.DataException, "file %d, line %d", block.File, block.LineAt(at))
	}
	return &vector.Batch{Rows: int(countLines(block.Data))}, nil
}

func TestScan(t *testing.T) {
	count := func(contents ...string) string {
		source := Source{
			Files:     fileformat.Anywhere(),
			Begin:     func(int, *Text) (Cutter, error) { return CutLines, nil },
			NewParser: func() Parser { return &lineCounter{} },
		}
		var files []int
		for file, content := range contents {
			source.Names, files = append(source.Names, write(t, content)), append(files, file)
		}
		scan := source.Scan(t.Context(), 1, files)
		defer scan.Close()
		for rows, reader := 0, scan.NewReader(); ; {
			morsels, err := scan.Advance()
			if morsels == 0 {
				return fmt.Sprint(rows, err)
			}
			// The last morsel first, as a race between workers might have it.
			for morsel := morsels - 1; morsel >= 0; morsel-- {
				reader.Start(morsel)
				batch, err := reader.Next()
				if err != nil {
					return err.Error()
				}
				rows += batch.Rows
			}
		}
	}
	if got := count("", strings.Repeat(filler, 12), "", "a\n", ""); got != "600001 <nil>" {
		t.Errorf("got %s", got)
	}
	if got := count("a\n", filler+"!\n"+filler+"!\n\x00"); got != "file 1, line 50001" {
		t.Errorf("got %s", got)
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", "\xe9t\xe9\n", gzipped("a\n"), zstded("a\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		text, err := readAll(t, content, "")
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || (err != nil && pgerr.Is(err, pgerr.InternalError)) {
			t.Fatalf("got %q, %v", text, err)
		}
	})
}
