package load

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/formats"
	"qserver/internal/tools/pgimport"
)

// The formats that can be loaded.
const (
	CSV       = "csv"
	TSV       = "tsv"
	JSON      = "json"
	JSONLines = "jsonl"
	Parquet   = "parquet"
	MySQL     = "mysql"
	// PostgreSQL is a plain dump, or a live database.
	PostgreSQL = "postgresql"
)

// Formats are the values of Options.Format.
var Formats = []string{CSV, TSV, JSON, JSONLines, Parquet, MySQL, PostgreSQL}

// The readers' options that loading itself sets or reads.
const (
	encodingOption  = "encoding"
	delimiterOption = "delimiter"
	headerOption    = "header"
	namesOption     = "names"
	trimOption      = "trim_spaces"
	allTextOption   = "all_text"
)

var functionOf = map[string]string{
	CSV: "read_csv", TSV: "read_csv", JSON: "read_json", JSONLines: "read_json", Parquet: "read_parquet",
}

var (
	formatOfExtension = map[string]string{
		"csv": CSV, "psv": CSV, "tsv": TSV, "tab": TSV, "json": JSON, "jsonl": JSON, "ndjson": JSON,
		"parquet": Parquet, "parq": Parquet, "pq": Parquet, "sql": MySQL, "mysql": MySQL, "dump": MySQL,
	}
	compressions = []string{"gz", "gzip", "zst", "zstd"}
)

// Extensions returns the endings of the files that can be loaded, for completion.
func Extensions() []string {
	return slices.Concat(slices.Sorted(maps.Keys(formatOfExtension)), compressions, []string{"txt"})
}

// splitExtension returns a file's name with no folder or extension, and the extension that comes before any of
// compression.
func splitExtension(path string) (stem, extension string) {
	for stem = filepath.Base(path); ; {
		extension = filepath.Ext(stem)
		if extension == stem {
			return stem, ""
		}
		stem, extension = strings.TrimSuffix(stem, extension), strings.ToLower(strings.TrimPrefix(extension, "."))
		if !slices.Contains(compressions, extension) {
			return stem, extension
		}
	}
}

var (
	dumpStart = regexp.MustCompile(`^(/\*M?!\d{5}|-- (MySQL|MariaDB|phpMyAdmin|Adminer) )`)
	sqlStart  = regexp.MustCompile(`(?i)^(\s|--.*\n|#.*\n|/\*(?s:.*?)\*/)*(/\*M?!|(create|drop) (table|database|schema) |(insert|replace)( ignore)? into |lock tables |set (names |\S+ ?=)|use \S+;)`)
	jsonStart = regexp.MustCompile(`^(\{\s*("|\}|$)|\[\s*(\{|\[|\]|$))`)
)

// detectFormat goes by what only one format starts with, then by the name, and then by the look of the text.
func detectFormat(name string, head []byte) string {
	_, extension := splitExtension(name)
	text := bytes.TrimLeft(bytes.TrimPrefix(head, []byte("\xef\xbb\xbf")), " \t\r\n")
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		text = bytes.ReplaceAll(head[2:], []byte{0}, nil)
	}
	switch {
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		return Parquet
	case pgimport.IsDump(text):
		return PostgreSQL
	case dumpStart.Match(text):
		return MySQL
	case (formatOfExtension[extension] == MySQL || sqlStart.Match(text)) && pgimport.IsDumpSQL(text):
		return PostgreSQL
	case formatOfExtension[extension] != "":
		return formatOfExtension[extension]
	case jsonStart.Match(text):
		return JSON
	case sqlStart.Match(text):
		return MySQL
	}
	return CSV
}

// ReaderOptions returns the options of all readers, each once.
func ReaderOptions() []fileformat.Option {
	options := []fileformat.Option{
		{Name: fileformat.TypesOption, Help: "types for some columns, as in 'zip text, price numeric(10, 2)'"},
	}
	for _, format := range formats.All {
		for _, option := range format.Options {
			if !slices.ContainsFunc(options, func(other fileformat.Option) bool { return other.Name == option.Name }) {
				options = append(options, option)
			}
		}
	}
	return options
}

// isDump reports whether the input names its own tables.
func (in *input) isDump() bool { return in.format == MySQL || in.format == PostgreSQL }

// takes reports whether the input's reader has an option.
func (in *input) takes(option string) bool {
	if in.isDump() {
		return option == encodingOption && in.live == nil
	}
	return slices.ContainsFunc(formats.All, func(format *fileformat.Format) bool {
		_, err := format.OptionNamed(option)
		return format.Function == functionOf[in.format] && err == nil
	})
}

// readerOptions returns those that apply to an input.
func (l *loader) readerOptions(in *input) map[string]string {
	// What COPY or the query command wrote keeps its spaces, and other files lose their stray ones.
	options := map[string]string{trimOption: "unless_copy"}
	// A file that is only named .tsv has its separator guessed, like any other.
	if l.Format == TSV {
		options[delimiterOption] = "\t"
	}
	maps.Copy(options, l.Defaults)
	maps.Copy(options, l.Reader)
	maps.DeleteFunc(options, func(name, _ string) bool { return !in.takes(name) })
	return options
}

// FlagName returns the flag for a reader's option.
func FlagName(option string) string { return strings.ReplaceAll(option, "_", "-") }

var plainWord = regexp.MustCompile(`^[\w.,/:+-]+$`)

// spellFlag writes an option as it is typed in a shell.
func spellFlag(name, value string) string {
	flag := "--" + FlagName(name)
	switch {
	case value == "true":
		return flag
	case value == "false":
		return flag + "=false"
	case plainWord.MatchString(value):
		return flag + " " + value
	}
	return flag + " '" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}
