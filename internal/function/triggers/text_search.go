package triggers

import (
	"slices"
	"strings"

	"qserver/internal/function/textsearch"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// updateVector is tsvector_update_trigger(vector_column, configuration, text_column, ...).
func updateVector(f *Firing) ([]types.Value, error) {
	return f.vectorize(func(name string) (types.Value, error) {
		if !strings.Contains(name, ".") {
			return types.Value{}, pgerr.New(pgerr.InvalidParameterValue,
				`text search configuration name "%s" must be schema-qualified`, name)
		}
		return types.RegConfig.ParseText(name, f.Env)
	})
}

// updateVectorByColumn is tsvector_update_trigger_column, whose second argument is a column of type regconfig.
func updateVectorByColumn(f *Firing) ([]types.Value, error) {
	return f.vectorize(func(name string) (types.Value, error) {
		i, err := f.column("configuration column", name, "regconfig", types.RegConfig.Is)
		switch {
		case err != nil:
			return types.Value{}, err
		case f.New[i].Null:
			err = pgerr.New(pgerr.NullValueNotAllowed, `configuration column "%s" must not be null`, name)
		}
		return f.New[i], err
	})
}

// column returns the position of a column that has a role, and so must be of some type.
func (f *Firing) column(role, name, typeName string, suits func(*types.Type) bool) (int, error) {
	i := slices.IndexFunc(f.Columns, func(column types.Field) bool { return column.Name == name })
	switch {
	case i < 0:
		return 0, pgerr.New(pgerr.UndefinedColumn, `%s "%s" does not exist`, role, name)
	case !suits(f.Columns[i].Type):
		return 0, pgerr.New(pgerr.DatatypeMismatch, `column "%s" is not of %s type`, name, typeName)
	}
	return i, nil
}

// vectorize sets the vector of a row that is inserted, or in which an UPDATE sets one of the texts.
func (f *Firing) vectorize(findConfig func(argument string) (types.Value, error)) ([]types.Value, error) {
	var complaint string
	switch {
	case !f.ForEachRow:
		complaint = "must be fired for row"
	case f.Timing != "BEFORE":
		complaint = "must be fired BEFORE event"
	case f.New == nil:
		complaint = "must be fired for INSERT or UPDATE"
	case len(f.Arguments) < 3:
		complaint = "arguments must be tsvector_field, ts_config, text_field1, ...)"
	}
	if complaint != "" {
		return nil, pgerr.New(pgerr.InternalError, "tsvector_update_trigger: %s", complaint)
	}
	target, err := f.column("tsvector column", f.Arguments[0], "tsvector", types.TSVector.Is)
	if err != nil {
		return nil, err
	}
	config, err := findConfig(f.Arguments[1])
	if err != nil {
		return nil, err
	}
	var texts []string
	isStale := f.Old == nil
	for _, name := range f.Arguments[2:] {
		i, err := f.column("column", name, "a character", (*types.Type).IsText)
		if err != nil {
			return nil, err
		}
		if isStale = isStale || slices.Contains(f.Listed, i); !f.New[i].Null {
			texts = append(texts, f.New[i].Bytes)
		}
	}
	if isStale {
		if f.New[target], err = textsearch.Vectorize(f.Context, config, texts); err != nil {
			return nil, err
		}
	}
	return f.New, nil
}
