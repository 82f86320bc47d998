package procedural

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Declared has what the catalog says of a body's variables, each at its index.
type Declared struct {
	// Types has types.Record for a variable that takes any row, and nil for one that takes any value.
	Types []*types.Type
	// Collations has "" for a variable that does not name one.
	Collations []types.Collation
}

// Declare finds the types of the variables in a routine's body. An error is as one of plsyntax.Parse.
func Declare(b *bind.Binder, body *plsyntax.Body, r bind.Routine) (d Declared, err error) {
	q := bind.QueriesOf(b)
	d.Types, d.Collations = make([]*types.Type, len(body.Variables)), make([]types.Collation, len(body.Variables))
	copy(d.Types, parameterTypes(q, r))
	if body.Result != nil {
		d.Types[body.Result.Index] = r.Returns
	}
	for i, v := range body.Variables {
		if d.Types[i] == nil {
			d.Types[i], err = d.typeOf(q, v)
		}
		if err == nil && v.Collation != nil {
			d.Collations[i], err = q.Collation(v.Collation, d.Types[i])
		}
		if err != nil {
			return d, plsyntax.Compiling(pgerr.From(err), r.Name, v.Line)
		}
	}
	for _, use := range body.CursorUses {
		if t := d.Types[use.Variable.Index]; t == nil || !t.Is(types.RefCursor) {
			return d, plsyntax.Compiling(plsyntax.NotCursor(use), r.Name, use.Variable.Line)
		}
	}
	return d, nil
}

// parameterTypes takes those that are polymorphic, or any record, from the call.
func parameterTypes(q bind.Queries, r bind.Routine) (list []*types.Type) {
	input, output := 0, 0
	for _, mode := range r.ParameterModes() {
		var declared, called *types.Type
		if mode.IsOutput() {
			if declared, called = q.TypeOf(r.Outputs[output].Type), r.Returns; r.HasOutputRow() {
				called = r.Returns.Fields[output].Type
			}
			output++
		}
		if mode.IsInput() {
			declared, called = q.TypeOf(r.Inputs[input].Type), r.Args[input]
			input++
		}
		if declared.IsPolymorphic() || (declared.IsArray() && declared.Elem.Is(types.Record)) {
			declared = called
		}
		list = append(list, declared)
	}
	return list
}

func (d *Declared) typeOf(q bind.Queries, v *plsyntax.Variable) (t *types.Type, err error) {
	switch written := v.Type; {
	case written.Builtin != "":
		return types.ByName(written.Builtin), nil
	case written.Name != nil:
		if t = types.ByName(tree.Dotted(written.Name.Names)); t == nil || t.Category != types.CategoryPseudo ||
			len(written.Name.ArrayBounds) > 0 {
			t, err = q.Binder.TypeName(written.Name)
			err = tree.Located(err, written.At)
		}
		if pgerr.Is(err, pgerr.UndefinedObject) && len(written.Name.ArrayBounds) == 0 {
			if row, missing := rowType(q, tree.Words(written.Name.Names)); missing == nil {
				t, err = row, nil
			}
		}
	case written.OfVariable != nil:
		t, d.Collations[v.Index] = d.Types[written.OfVariable.Index], d.Collations[written.OfVariable.Index]
	case written.OfColumn != nil:
		t, d.Collations[v.Index], err = columnType(q, written.OfColumn)
	case written.OfTable != nil:
		t, err = rowType(q, written.OfTable)
	default:
		return nil, nil
	}
	if err == nil && v.Type.IsArray && !t.IsArray() {
		t, err = function.ArrayTypeOf(t)
	}
	if err == nil && !t.IsRecord() && (t.Category == types.CategoryPseudo || (t.IsArray() && t.Elem.Is(types.Record))) {
		err = pgerr.New(pgerr.FeatureNotSupported, `variable "%s" has pseudo-type %s`, v.Name, t)
	}
	return t, err
}

// relationNamed finds a table, a view or a composite type.
func relationNamed(q bind.Queries, parts []string) (*catalog.Relation, error) {
	schema, name, err := q.QualifiedName(lists.Map(parts, pg.MakeStrNode), tree.Nowhere)
	if err != nil {
		return nil, err
	}
	if relation, ok := q.Definitions.TypeNamed(schema, name).(*catalog.Relation); ok {
		return relation, nil
	}
	relation, err := q.FindRelation(schema, name, tree.Nowhere)
	if err == nil && relation == nil {
		if err = q.CheckSchema(schema, tree.Nowhere); err == nil {
			err = pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, strings.Join(parts, "."))
		}
	}
	return relation, err
}

func rowType(q bind.Queries, parts []string) (*types.Type, error) {
	relation, err := relationNamed(q, parts)
	if err != nil {
		return nil, err
	}
	if t := catalog.TypeOf(relation); t != nil {
		return t, nil
	}
	if relation.ID < catalog.FirstUserOID {
		// The system's relations have no named types.
		return types.RecordOf(relation.Fields()), nil
	}
	return nil, pgerr.New(pgerr.WrongObjectType, `relation "%s" does not have a composite type`, relation.Name)
}

func columnType(q bind.Queries, parts []string) (*types.Type, types.Collation, error) {
	relation, err := relationNamed(q, parts[:len(parts)-1])
	if err != nil {
		return nil, "", err
	}
	column, err := relation.ExistingColumn(parts[len(parts)-1])
	if err != nil {
		return nil, "", err
	}
	return column.Type, column.Collation, nil
}
