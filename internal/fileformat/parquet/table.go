package parquet

import (
	"cmp"
	"context"
	"math"
	"slices"

	"qserver/internal/fileformat"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// table is some files whose columns are matched by name. It keeps no footer, so a scan reads those that it needs again.
type table struct {
	request fileformat.Request
	// union lets a file lack columns.
	union   bool
	columns []types.Field
	// stored has the files' name for each column, and the type that the user chose, if any.
	stored []types.Field
	rows   int64
	layout fileformat.Layout
}

func (t *table) Columns() []types.Field    { return t.columns }
func (t *table) Rows() int64               { return t.rows }
func (t *table) Layout() fileformat.Layout { return t.layout }

// survey is what the files have under one name.
type survey struct {
	types.Field
	untyped bool
	// first is the file that gave the type, and lacking one that has no such column, if there is one.
	first, lacking string
	// conflict is set if no type suits all the files.
	conflict error
}

func open(ctx context.Context, request fileformat.Request) (_ fileformat.FileTable, err error) {
	request.Env = cmp.Or(request.Env, defaultEnv)
	t := &table{request: request, layout: fileformat.Layout{NullIsText: true}}
	if t.union, _, err = request.Options.Bool(unionOption); err != nil {
		return nil, err
	}
	var surveys []survey
	var first string
	var failure error
	for _, name := range request.Names {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		f, err := t.footerOf(ctx, name)
		if err != nil {
			// A scan meets the same error, unless it has no need of the file.
			failure = cmp.Or(failure, err)
			continue
		}
		t.note(f, first == "")
		surveys = t.merge(surveys, f.fields, name, first)
		first = cmp.Or(first, name)
	}
	if first == "" {
		return nil, failure
	}
	return t, t.choose(surveys)
}

func (t *table) footerOf(ctx context.Context, name string) (*footer, error) {
	file, err := t.request.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readFooter(ctx, file)
}

// note takes in a file's rows, and what it says of its folders. That counts only if all the files agree.
func (t *table) note(f *footer, isFirst bool) {
	t.rows += min(f.NumRows, math.MaxInt64-t.rows)
	t.layout.NullIsText = t.layout.NullIsText && (!f.writer.duckDB || f.origins != nil)
	var columns []types.Field
	for _, origin := range f.origins {
		column := types.Field{Name: origin.Name}
		if origin.Partition {
			column.Type = origin.builtin()
		}
		columns = append(columns, column)
		if key := types.ClipName(origin.FolderKey); key != "" && !slices.Contains(t.layout.RedundantKeys, key) {
			t.layout.RedundantKeys = append(t.layout.RedundantKeys, key)
		}
	}
	agrees := slices.EqualFunc(columns, t.layout.Columns, func(a, b types.Field) bool {
		return a.Name == b.Name && (a.Type == b.Type || (a.Type != nil && b.Type != nil && a.Type.Equal(b.Type)))
	})
	t.layout.Columns = columns
	if !isFirst && !agrees {
		t.layout.Columns = nil
	}
}

// merge adds a file's fields to those of the files before it, of which earlier is one.
func (t *table) merge(surveys []survey, fields []*field, name, earlier string) []survey {
	unseen := fieldsByName(fields)
	for i := range surveys {
		s, f := &surveys[i], unseen[surveys[i].Name]
		delete(unseen, s.Name)
		switch {
		case f == nil:
			s.lacking = cmp.Or(s.lacking, name)
		case f.untyped, s.conflict != nil:
		case s.untyped:
			s.Type, s.untyped, s.first = f.declared, false, name
		case widen(s.Type, f.declared) != nil:
			s.Type = widen(s.Type, f.declared)
		default:
			s.conflict = pgerr.New(pgerr.DatatypeMismatch,
				`column "%s" is of type %s in file "%s", but %s in file "%s"`,
				s.Name, s.Type, s.first, f.declared, name).
				WithHint("Choose one type with the option %s.", fileformat.TypesOption)
		}
	}
	for _, f := range fields {
		if unseen[f.name] != nil {
			surveys = append(surveys, survey{
				Field: types.Field{Name: f.name, Type: f.declared}, untyped: f.untyped, first: name, lacking: earlier,
			})
		}
	}
	return surveys
}

func fieldsByName(fields []*field) map[string]*field {
	byName := make(map[string]*field, len(fields))
	for _, f := range fields {
		byName[f.name] = f
	}
	return byName
}

// choose settles the table's columns, from what the files have and what the user asked for.
func (t *table) choose(surveys []survey) error {
	found := lists.Map(surveys, func(s survey) types.Field { return s.Field })
	chosen := make([]*types.Type, len(found))
	for i, column := range slices.Concat(t.request.Types, t.request.Columns) {
		at := fileformat.FindColumn(found, column.Name)
		switch {
		case at < 0:
			return pgerr.New(pgerr.UndefinedColumn,
				`column "%s" does not exist in file "%s"`, column.Name, t.request.Names[0])
		case i < len(t.request.Types):
			chosen[at] = column.Type
		default:
			if err := t.add(column.Name, surveys[at], column.Type); err != nil {
				return err
			}
		}
	}
	if t.request.Columns != nil {
		return nil
	}
	for i, s := range surveys {
		if err := t.add(s.Name, s, chosen[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) add(name string, s survey, chosen *types.Type) error {
	switch {
	case s.lacking != "" && !t.union:
		return t.missing(s.Name, s.lacking).WithDetail(`File "%s" has it.`, s.first)
	case s.conflict != nil && chosen == nil:
		return s.conflict
	}
	t.columns = append(t.columns, types.Field{Name: name, Type: cmp.Or(chosen, s.Type)})
	t.stored = append(t.stored, types.Field{Name: s.Name, Type: chosen})
	return nil
}

func (t *table) missing(column, file string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist in file "%s"`, column, file).
		WithHint("Give %s to make a column NULL where it is missing.", t.request.Options.Spell(unionOption, "true"))
}
