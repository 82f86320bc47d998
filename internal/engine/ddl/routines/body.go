package routines

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// checkBody checks a routine's body, which stands after an offset of the statement, as far as the settings ask.
func (r reader) checkBody(f *catalog.Function, at int32) error {
	checks, err := r.Kernels.Session.Setting("check_function_bodies")
	switch {
	case err != nil:
		return err
	case f.IsTrigger() && f.Language == catalog.SQL:
		return badFunction("SQL functions cannot return type trigger")
	case !f.IsQuoted && slices.ContainsFunc(f.Inputs, isPolymorphic):
		return badFunction("SQL function with unquoted function body cannot have polymorphic arguments")
	case !f.IsQuoted:
		return r.pinBody(f)
	case checks == "off":
		return nil
	}
	defer r.underSearchPathOf(f)()
	if f.Language == catalog.SQL {
		return r.checkSQL(f, at)
	}
	if err := r.checkPLpgSQL(f, at); err != nil {
		return plsyntax.Transposed(pgerr.From(err), f.Body.Text, r.Parsed.Source, at)
	}
	return nil
}

// pinBody checks a body that is not quoted, and records what its names stand for.
func (r reader) pinBody(f *catalog.Function) error {
	statements, err := parser.Parse(f.Body.Text)
	switch b := r.Session.Binder(); {
	case err != nil:
		return err
	case procedural.IsOneQuery(statements):
		return b.Definer().CheckFunction(f)
	case f.Result.ID == types.Record.OID && !f.HasOutputRow():
		return pgerr.Unsupported(
			"returning record with no OUT parameters from several statements or a write in BEGIN ATOMIC")
	default:
		return procedural.PinAtomic(b, r.sampleCall(f), statements)
	}
}

// sampleCall returns the routine as some call might resolve it.
func (r reader) sampleCall(f *catalog.Function) bind.Routine {
	q := bind.QueriesOf(r.Session.Binder())
	called := bind.Routine{Function: f, Args: lists.Map(f.InputTypes(), r.sampleOf)}
	called.Returns, _ = q.ResultOf(f, func(t *types.Type) (*types.Type, error) { return sample(t), nil })
	return called
}

// underSearchPathOf has names found as they will be when a routine runs, until it is undone.
func (r reader) underSearchPathOf(f *catalog.Function) (undo func()) {
	before := r.Names.SearchPath
	for _, setting := range f.Settings {
		if list, found := strings.CutPrefix(setting, "search_path="); found {
			r.Names.SearchPath, _ = parser.SplitIdentifiers(list, ',')
		}
	}
	return func() { r.Names.SearchPath = before }
}

func (r reader) checkSQL(f *catalog.Function, at int32) error {
	if _, err := parser.Parse(f.Body.Text); err != nil {
		return plsyntax.Transposed(pgerr.From(err), f.Body.Text, r.Parsed.Source, at)
	}
	if slices.ContainsFunc(f.Inputs, isPolymorphic) {
		return nil
	}
	// A quoted body can name the function itself.
	before := r.Names.Catalog
	r.Names.Catalog = before.With(f)
	defer func() { r.Names.Catalog = before }()
	return r.Session.Binder().Definer().CheckFunction(f)
}

// checkPLpgSQL reads the body and finds the types that it declares. As in PostgreSQL, the names in its SQL are not
// looked up until that runs.
func (r reader) checkPLpgSQL(f *catalog.Function, at int32) error {
	if f.IsTrigger() && len(f.Inputs) > 0 {
		return plsyntax.Compiling(badFunction("trigger functions cannot have declared arguments").
			WithHint("The arguments of the trigger can be accessed through TG_NARGS and TG_ARGV instead."), f.Name, 1)
	}
	body, err := plsyntax.Parse(f.Body.Text, procedural.SignatureOf(f), plsyntax.Options{ChecksSQL: true})
	if err != nil {
		return err
	}
	if _, err := procedural.Declare(r.Session.Binder(), body, r.sampleCall(f)); err != nil {
		return err
	}
	severity := plsyntax.ExtraCheck("shadowed_variables", func(name string) string {
		value, _ := r.Kernels.Session.Setting(name)
		return value
	})
	for i := 0; severity != "" && i < len(body.Shadowing); i++ {
		v := body.Shadowing[i]
		shadows := pgerr.Notice(severity, pgerr.DuplicateAlias,
			`variable "%s" shadows a previously defined variable`, v.Name).At(v.At)
		if severity == pgerr.SeverityError {
			return shadows
		}
		r.Session.Notify(plsyntax.Transposed(shadows, f.Body.Text, r.Parsed.Source, at).Locate(r.Parsed.Source))
	}
	return nil
}

func (r reader) sampleOf(name catalog.TypeName) *types.Type { return sample(name.In(r.Names.Object)) }

// sample returns a type that a polymorphic one can stand for, for the checks that come before any call.
func sample(t *types.Type) *types.Type {
	switch {
	case !t.IsPolymorphic():
		return t
	case strings.HasSuffix(t.Name, "multirange"):
		return types.ByName("int4multirange")
	case strings.HasSuffix(t.Name, "range"):
		return types.ByName("int4range")
	case t.Is(types.AnyArray) || t.Is(types.AnyCompatibleArray):
		return types.ArrayOf(types.Int4)
	}
	return types.Int4
}

// CheckRenameColumn refuses a new name for a column that a write in BEGIN ATOMIC knows by its old one.
func CheckRenameColumn(c *edit.Context, table *catalog.Relation, column *catalog.Column) error {
	for _, dependent := range c.Names.Catalog.Dependents(table.ID) {
		if f, ok := dependent.(*catalog.Function); ok && f.Body.Writes(table.ID, column.ID) {
			return pgerr.Unsupported(`renaming column "%s", which a write in the body of %s %s uses,`,
				column.Name, f.Kind(), f.Name).WithHint("Write the body as a string, or drop the %s first.", f.Kind())
		}
	}
	return nil
}
