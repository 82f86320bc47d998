package csv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/scantest"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// fieldsOf reads "name type, ..." with the catalog's names of types, "money" for numeric(8, 2) and "char3" for char(3).
func fieldsOf(list string) (fields []types.Field) {
	for each := range strings.SplitSeq(list, ", ") {
		name, typeName, _ := strings.Cut(each, " ")
		t := types.ByName(typeName)
		switch typeName {
		case "money":
			t, _ = types.Numeric.Modified([]int32{8, 2})
		case "char3":
			t, _ = types.Bpchar.Modified([]int32{3})
		}
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	return fields
}

// openFiles opens files with the given contents. Options are "name=value" with & between, and "columns" is a column definition list.
func openFiles(t testing.TB, options string, contents ...string) (rowsource.Table, error) {
	request := fileformat.Request{Files: fileformat.Within(t.TempDir()), Env: types.DefaultEnv(), Options: fileformat.Options{Values: map[string]string{}}}
	for i, content := range contents {
		name := fmt.Sprintf("%c.csv", 'a'+i)
		path, err := request.Files.Place(name)
		if err == nil {
			err = os.WriteFile(filepath.Clean(path), []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		request.Names = append(request.Names, name)
	}
	for option := range strings.SplitSeq(options, "&") {
		name, value, found := strings.Cut(option, "=")
		switch {
		case name == "columns":
			request.Columns = fieldsOf(value)
		case name == fileformat.TypesOption:
			request.Types = fieldsOf(value)
			fallthrough
		case found:
			request.Options.Values[name] = value
		}
	}
	return Format.Open(t.Context(), request)
}

// read returns a line of names and types, and then one for each row, with ∅ for NULL.
func read(t testing.TB, options string, contents ...string) (string, error) {
	return readNotifying(t, nil, options, contents...)
}

// readNotifying is read, with a function that is told of the notices.
func readNotifying(t testing.TB, notify func(*pgerr.Error), options string, contents ...string) (string, error) {
	table, err := openFiles(t, options, contents...)
	if err != nil {
		return "", err
	}
	var cells []string
	for _, column := range table.Columns() {
		cells = append(cells, column.Name+" "+column.Type.Name)
	}
	lines, env := []string{strings.Join(cells, "|")}, types.DefaultEnv()
	err = scantest.Each(table, rowsource.ScanOptions{Notify: notify}, func(batch *vector.Batch) {
		for row := range batch.Rows {
			for i, column := range batch.Columns {
				if cells[i] = "∅"; !column.Value(row).Null {
					cells[i] = column.Type.FormatText(column.Value(row), env)
				}
			}
			lines = append(lines, strings.Join(cells, "|"))
		}
	})
	return strings.Join(lines, "\n"), err
}

// expect checks a result. In want, "..." stands for any text, and an error is "ERROR message HINT hint".
func expect(t *testing.T, want, options string, contents ...string) {
	t.Helper()
	got, err := read(t, options, contents...)
	if err != nil {
		got = "ERROR " + err.Error() + " HINT " + pgerr.From(err).Hint
	}
	if !matches(got, want) {
		t.Errorf("%.200q with %q\n got: %.400q\nwant: %q", contents, options, got, want)
	}
}

// matches reports whether text is as wanted, where "..." stands for any text.
func matches(got, want string) bool {
	parts := strings.Split(want, "...")
	rest, ok := strings.CutPrefix(got, parts[0])
	if len(parts) == 1 {
		return got == want
	}
	for i := 1; i < len(parts)-1 && ok; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

type example struct{ content, options, want string }

func expectAll(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		expect(t, e.want, e.options, e.content)
	}
}
