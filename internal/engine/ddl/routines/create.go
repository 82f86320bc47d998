// Package routines runs the statements that define functions, procedures and aggregates.
package routines

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	switch n := node.Node.(type) {
	case *pg.Node_CreateFunctionStmt:
		return edit.Untagged(create, n.CreateFunctionStmt)
	case *pg.Node_AlterFunctionStmt:
		return edit.Untagged(alter, n.AlterFunctionStmt)
	case *pg.Node_DefineStmt:
		if n.DefineStmt.Kind == pg.ObjectType_OBJECT_AGGREGATE {
			return edit.Untagged(createAggregate, n.DefineStmt)
		}
	}
	return nil
}

// reader reads the definition of a routine into a catalog.Function, and checks it.
type reader struct{ *edit.Context }

func badFunction(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidFunctionDefinition, format, args...)
}

func (r reader) newFunction(written []*pg.Node) (*catalog.Function, error) {
	name, err := names.Dotted(names.Strings(written))
	if err != nil {
		return nil, err
	}
	schema, err := r.CreationSchema(name)
	if err != nil {
		return nil, err
	}
	return &catalog.Function{ID: r.Store.NewOID(), Schema: schema.ID, Name: name.Relname, Volatility: "volatile"}, nil
}

func create(c *edit.Context, stmt *pg.CreateFunctionStmt) error {
	r := reader{c}
	f, err := r.newFunction(stmt.Funcname)
	if err != nil {
		return err
	}
	f.IsProcedure = stmt.IsProcedure
	options, err := optionsOf(stmt.Options)
	if err != nil {
		return err
	}
	if err := r.readBody(f, stmt, options); err != nil {
		return err
	}
	for _, node := range stmt.Parameters {
		if err := r.addParameter(f, node.GetFunctionParameter()); err != nil {
			return err
		}
	}
	if err := r.setResult(f, stmt.ReturnType); err != nil {
		return err
	}
	if err := r.setTraits(f, stmt.Options); err != nil {
		return err
	}
	if err := r.takePlace(f, stmt.Replace); err != nil {
		return err
	}
	if err := r.checkBody(f, options["as"].GetLocation()); err != nil {
		return err
	}
	return c.Put(f)
}

// optionsOf returns the options of a routine but SET, which alone may be repeated.
func optionsOf(nodes []*pg.Node) (map[string]option.Option, error) {
	return option.ByName(slices.DeleteFunc(slices.Clone(nodes), func(node *pg.Node) bool {
		return node.GetDefElem().Defname == "set"
	}))
}

// readBody reads the language of a routine, and its body.
func (r reader) readBody(
	f *catalog.Function, stmt *pg.CreateFunctionStmt, options map[string]option.Option,
) (err error) {
	language, texts := options["language"].GetArg().GetString_().GetSval(), options["as"].GetArg().GetList().GetItems()
	if f.IsQuoted = texts != nil; language == string(catalog.PLpgSQL) {
		f.Language = catalog.PLpgSQL
	}
	switch {
	case language == "" && stmt.SqlBody == nil:
		return badFunction("no language specified")
	case language == "c" || language == "internal":
		return pgerr.Unsupported("a function in language %s", language)
	case language != "" && language != f.Language.String():
		return pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, language)
	case f.IsQuoted && stmt.SqlBody != nil:
		return badFunction("duplicate function body specified")
	case !f.IsQuoted && stmt.SqlBody == nil:
		return badFunction("no function body specified")
	case !f.IsQuoted && f.Language != catalog.SQL:
		return badFunction("inline SQL function body only valid for language SQL")
	case len(texts) > 1:
		return badFunction(`only one AS item needed for language "%s"`, language)
	}
	f.Body = &catalog.StoredSQL{}
	if f.IsQuoted {
		f.Body.Text = names.Strings(texts)[0]
	} else {
		f.IsReturn = stmt.SqlBody.GetReturnStmt() != nil
		f.Body.Text, err = r.Parsed.FunctionBody(stmt.SqlBody)
	}
	return err
}

func alter(c *edit.Context, stmt *pg.AlterFunctionStmt) error {
	found, _, err := Finder(stmt.Objtype)(c, &pg.Node{Node: &pg.Node_ObjectWithArgs{ObjectWithArgs: stmt.Func}})
	if err != nil {
		return err
	}
	f := new(*found.(*catalog.Function))
	if f.Aggregate != nil {
		return isAggregate(stmt.Func)
	}
	if _, err := optionsOf(stmt.Actions); err != nil {
		return err
	}
	if err := (reader{c}).setTraits(f, stmt.Actions); err != nil {
		return err
	}
	return c.Put(f)
}

// takePlace gives a routine the ID of the one that it replaces, if it has the name and the inputs of one.
func (r reader) takePlace(f *catalog.Function, replaces bool) error {
	old, exists := r.Names.Catalog.Named(f.Identity().Name).(*catalog.Function)
	switch {
	case !exists:
		return nil
	case !replaces:
		return f.Identity().Name.Taken()
	}
	f.ID = old.ID
	return r.checkRedefinition(old, f)
}

// checkRedefinition fails unless whatever calls a function can go on calling its replacement.
func (r reader) checkRedefinition(old, f *catalog.Function) error {
	refuse := func(err *pgerr.Error) error {
		return err.WithHint("Use DROP %s %s first.", strings.ToUpper(old.Kind()), r.Names.Namer().NameProcedure(old.ID))
	}
	const otherResult = "cannot change return type of existing function"
	switch {
	case old.Kind() != f.Kind():
		kind := strings.Replace(catalog.WithArticle(old.Kind()), "aggregate", "aggregate function", 1)
		return pgerr.New(pgerr.WrongObjectType, "cannot change routine kind").WithDetail(`"%s" is %s.`, f.Name, kind)
	case old.Result != f.Result && f.IsProcedure:
		return refuse(badFunction("cannot change whether a procedure has output parameters"))
	case old.Result != f.Result || old.ReturnsSet != f.ReturnsSet:
		return refuse(badFunction(otherResult))
	case (old.HasOutputRow() || f.HasOutputRow()) && !slices.Equal(old.Outputs, f.Outputs):
		return refuse(badFunction(otherResult).WithDetail("Row type defined by OUT parameters is different."))
	case countDefaults(f) < countDefaults(old):
		return refuse(badFunction("cannot remove parameter defaults from existing function"))
	}
	for i, input := range old.Inputs {
		if input.Name != "" && input.Name != f.Inputs[i].Name {
			return refuse(badFunction(`cannot change name of input parameter "%s"`, input.Name))
		}
	}
	return nil
}
