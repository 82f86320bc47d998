package fileformat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

// tableFormat is a way to keep a table as Parquet files, with a log that says which of the files and rows are live.
// Read without the log, the files give deleted rows, old versions of updated ones, and writes that never committed.
type tableFormat struct {
	name string
	// log is the folder, at the top of a table, that has the log.
	log string
	// marks, unless nil, tells the log by one of its files, since other programs use the folder's name too.
	marks func(os.DirEntry) bool
}

var tableFormats = []tableFormat{
	{name: "Delta Lake", log: "_delta_log"},
	{name: "Hudi", log: ".hoodie"},
	{name: "Iceberg", log: "metadata", marks: func(entry os.DirEntry) bool {
		name := strings.TrimSuffix(entry.Name(), ".gz")
		return strings.HasSuffix(name, ".metadata.json") || name == "version-hint.text"
	}},
}

func (t tableFormat) hasTableAt(folder string) bool {
	log := filepath.Join(folder, t.log)
	if t.marks == nil {
		info, err := os.Stat(log)
		return err == nil && info.IsDir()
	}
	// What is missing, or is no folder, has no entries.
	entries, _ := os.ReadDir(log)
	return slices.ContainsFunc(entries, t.marks)
}

// refuseLoggedTables fails if one of the files that a folder or pattern stands for is a data file of such a table.
func (f *Files) refuseLoggedTables(names []string) error {
	name, format, err := f.findLogged(names)
	if format == nil {
		return err
	}
	return pgerr.Unsupported("reading the folder of a table of %s", format.name).
		WithDetail(`File "%s" is in such a table. Only its log, in "%s", tells live rows from deleted ones.`,
			name, format.log).
		WithHint("Have a program that reads %s write the table as plain Parquet.", format.name)
}

// LoggedTableNotice returns a notice if one of some files, which the user has named one by one, is a data file of a
// Delta Lake, Iceberg or Hudi table.
func (f *Files) LoggedTableNotice(names []string) *pgerr.Error {
	// A file that cannot be placed cannot be read either, which its reader reports.
	name, format, _ := f.findLogged(names)
	if format == nil {
		return nil
	}
	return pgerr.Remark(
		`file "%s" is part of a table of %s, and may hold rows that the table has deleted`, name, format.name)
}

func (f *Files) findLogged(names []string) (string, *tableFormat, error) {
	formatOf, last := map[string]*tableFormat{}, ""
	var format *tableFormat
	for _, name := range names {
		if folder := filepath.Dir(name); folder != last {
			root, relative, err := f.resolve(folder)
			if err != nil {
				return "", nil, err
			}
			if f.folder == "" {
				root, relative = "/", filepath.Join(root, relative)[1:]
			}
			format, last = formatAround(root, filepath.Clean(relative), formatOf), folder
		}
		if format != nil && f.isParquet(name) {
			return name, format, nil
		}
	}
	return "", nil, nil
}

// formatAround returns the format of the table whose data a folder under root is part of, or nil. It remembers each
// answer in known.
func formatAround(root, folder string, known map[string]*tableFormat) *tableFormat {
	if format, found := known[folder]; found {
		return format
	}
	var format *tableFormat
	path := filepath.Join(root, folder)
	if at := slices.IndexFunc(tableFormats, func(t tableFormat) bool { return t.hasTableAt(path) }); at >= 0 {
		format = &tableFormats[at]
	} else if folder != "." {
		format = formatAround(root, filepath.Dir(folder), known)
	}
	if format != nil && filepath.Base(folder) == format.log {
		// The log's own files may be read as they are.
		format = nil
	}
	known[folder] = format
	return format
}

// isParquet goes by a file's start if not by its name, since some writers give data files no extension.
func (f *Files) isParquet(name string) bool {
	if strings.HasSuffix(name, ".parquet") {
		return true
	}
	file, err := f.open(name)
	if err != nil {
		// Its reader reports that.
		return false
	}
	defer file.Close()
	var start [4]byte
	_, err = file.ReadAt(start[:], 0)
	return err == nil && string(start[:]) == "PAR1"
}
