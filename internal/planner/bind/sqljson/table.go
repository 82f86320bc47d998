package sqljson

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function/json"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// tableBinder gathers the call of one JSON_TABLE.
type tableBinder struct {
	Binder
	args   []plan.Expr
	fields []types.Field
	// names are those of columns and paths, which share a namespace.
	names []string
	// deferred has the queries of the columns that defer their fallbacks, by position.
	deferred map[int]Fallbacks
}

// Table returns the set-returning call that a JSON_TABLE stands for. deferred has, by position, the columns whose
// values are still to be settled.
func (b Binder) Table(e *pg.JsonTable) (call *plan.Call, deferred map[int]Fallbacks, err error) {
	t := &tableBinder{Binder: b, deferred: map[int]Fallbacks{}}
	call, err = t.call(e)
	return call, t.deferred, err
}

func (t *tableBinder) call(e *pg.JsonTable) (*plan.Call, error) {
	b := t.Binder
	onError := e.OnError.GetBtype()
	if e.OnError != nil && onError != behaviorError && behaviorDocuments[onError] != "[]" {
		return nil, pgerr.New(pgerr.SyntaxError, "invalid ON ERROR behavior").
			WithDetail("Only EMPTY [ ARRAY ] or ERROR is allowed in the top-level ON ERROR clause.").
			At(e.OnError.Location)
	}
	doc, err := b.document(e.ContextItem, types.JSONB)
	if err != nil {
		return nil, err
	}
	variables, err := b.variables(e.Passing)
	if err != nil {
		return nil, err
	}
	t.args = slices.Insert(variables, 0, doc.Expr)
	root, err := t.level(e.Pathspec, e.Columns)
	if err == nil && slices.ContainsFunc(t.args, build.ReturnsSet) {
		err = pgerr.New(pgerr.FeatureNotSupported, "set-returning functions must appear at top level of FROM").
			At(doc.At)
	}
	return &plan.Call{
		Function: json.Table(root, len(e.Passing), onError == behaviorError), Args: t.args,
		DataType: types.RecordOf(t.fields),
	}, err
}

func (t *tableBinder) declare(name string, at int32) error {
	if name != "" && slices.Contains(t.names, name) {
		return pgerr.New(pgerr.DuplicateAlias, "duplicate JSON_TABLE column or path name: %s", name).At(at)
	}
	t.names = append(t.names, name)
	return nil
}

func (t *tableBinder) path(spec *pg.JsonTablePathSpec) (string, error) {
	text := spec.String_.GetAConst().GetSval().GetSval()
	_, err := types.JSONPath.ParseText(text, t.Context.Env)
	return text, tree.Located(err, tree.Start(spec.String_))
}

// level puts a level's own columns before those nested in it.
func (t *tableBinder) level(spec *pg.JsonTablePathSpec, nodes []*pg.Node) (level json.TableLevel, err error) {
	if level.Path, err = t.path(spec); err != nil {
		return level, err
	}
	if err := t.declare(spec.Name, spec.NameLocation); err != nil {
		return level, err
	}
	var nested []*pg.JsonTableColumn
	for _, node := range nodes {
		e := node.GetJsonTableColumn()
		if e.Coltype == pg.JsonTableColumnType_JTC_NESTED {
			nested = append(nested, e)
			continue
		}
		column, err := t.column(e)
		if err != nil {
			return level, err
		}
		if column.Path == "" &&
			slices.ContainsFunc(level.Columns, func(c json.TableColumn) bool { return c.Path == "" }) {
			return level, pgerr.New(pgerr.SyntaxError, "only one FOR ORDINALITY column is allowed").At(e.Location)
		}
		level.Columns = append(level.Columns, column)
	}
	level.Nested, err = lists.MapOrFail(nested, func(e *pg.JsonTableColumn) (json.TableLevel, error) {
		return t.level(e.Pathspec, e.Columns)
	})
	return level, err
}

func (t *tableBinder) column(e *pg.JsonTableColumn) (column json.TableColumn, err error) {
	column.Field, column.Fallbacks = len(t.fields), len(t.args)
	if err := t.declare(e.Name, e.Location); err != nil {
		return column, err
	}
	if e.Coltype == pg.JsonTableColumnType_JTC_FOR_ORDINALITY {
		t.fields = append(t.fields, types.Field{Name: e.Name, Type: types.Int4})
		return column, nil
	}
	result, err := t.returning(&pg.JsonOutput{
		TypeName: e.TypeName, Returning: &pg.JsonReturning{Format: e.Format},
	}, nil)
	column.Path = string(jsontext.AppendString([]byte("$."), e.Name))
	if err == nil && e.Pathspec != nil {
		column.Path, err = t.path(e.Pathspec)
	}
	if err != nil {
		return column, err
	}
	form, fallbacks, err := t.options(columnQuestion(e, result), e, e.Name, result)
	if err != nil {
		return column, err
	}
	query := deferFallbacks(form, fallbacks, result)
	column.Query = query.form
	if column.Defers {
		t.deferred[column.Field] = query
	}
	t.fields = append(t.fields, types.Field{Name: e.Name, Type: query.askedType()})
	t.args = append(t.args, query.passed()...)
	return column, nil
}

func columnQuestion(e *pg.JsonTableColumn, t *types.Type) json.Question {
	switch {
	case e.Coltype == pg.JsonTableColumnType_JTC_EXISTS:
		return json.AskExists
	case e.Coltype == pg.JsonTableColumnType_JTC_FORMATTED, t.IsJSON(), t.IsArray(), t.IsRecord(),
		e.Quotes > pg.JsonQuotes_JS_QUOTES_UNSPEC, e.Wrapper > pg.JsonWrapper_JSW_UNSPEC:
		return json.AskQuery
	}
	return json.AskValue
}
