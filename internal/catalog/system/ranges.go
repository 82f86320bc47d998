package system

import (
	"maps"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (n Namer) rangeTypeEntry(object *catalog.Range, t *types.Type) *typeEntry {
	// The built-in ranges differ only in their alignment, which is that of the subtype, and at least an integer's.
	like := either(n.traitsOf(t.Ranges.Subtype)["typalign"] == number('d'), types.Int8Ranges, types.Int4Ranges)
	traits := n.traitsOf(either(t.IsRange(), like.Range, like.Multirange))
	return &typeEntry{
		id: t.OID, schema: object.Schema, name: t.Name, usable: t,
		traits: maps.Clone(traits).with(row{"typarray": number(t.ArrayOID)}),
	}
}

// userRanges returns the range types that users have defined, without their multiranges.
func (n Namer) userRanges() []*catalog.Range {
	return lists.Without(slices.Collect(catalog.All[*catalog.Range](n.Catalog)),
		func(r *catalog.Range) bool { return r.IsMultirange })
}

func rangeRows(in *Inspector, t *table) {
	fromFacts(in, t)
	for _, r := range in.userRanges() {
		t.add(row{
			"rngtypid": number(r.OID), "rngsubtype": number(r.Bound.Type.OID), "rngmultitypid": number(r.Partner.OID),
			"rngcollation": number(r.Bound.Collation.OID()), "rngsubopc": number(r.OperatorClass),
			"rngsubdiff": number(r.Difference),
		})
	}
}

// rangeCasts returns the rows of pg_cast that lead from users' ranges to their multiranges.
func (n Namer) rangeCasts() []row {
	return each(n.userRanges(), func(r *catalog.Range) row {
		cast := row{
			"oid": number(r.CastID), "castsource": number(r.OID), "casttarget": number(r.Partner.OID),
			"castcontext": number('e'), "castmethod": number('f'),
		}
		for _, dependent := range n.Catalog.Dependents(r.Partner.OID) {
			f, ok := dependent.(*catalog.Function)
			if ok && catalog.RangeOwning(f) == r.Partner.OID && len(f.Inputs) == 1 && !f.Variadic {
				cast["castfunc"] = number(f.ID)
			}
		}
		return cast
	})
}

// RangeOperatorClass returns the btree operator class of a name, or else the default, for the subtype of a range.
func (n Namer) RangeOperatorClass(name string, subtype *types.Type) (types.OID, error) {
	id := n.operatorClass(btreeMethod, name, subtype)
	switch {
	case name == "" && !subtype.Ordered():
		return 0, pgerr.New(pgerr.UndefinedObject,
			`data type %s has no default operator class for access method "btree"`, subtype).
			WithHint("You must specify an operator class for the range type or define a default operator class for the subtype.")
	case name == "" && id == 0, name == "record_image_ops":
		return 0, pgerr.Unsupported("this order for a range over %s", subtype)
	case id == 0:
		return 0, pgerr.New(pgerr.UndefinedObject, `operator class "%s" does not exist for access method "btree"`, name)
	case name != "" && OperatorClassInput(name) != IndexedAs(subtype).OID:
		return 0, pgerr.New(pgerr.DatatypeMismatch, `operator class "%s" does not accept data type %s`, name, subtype)
	}
	return id, nil
}

// RangeDifference returns the function of a name that may be the SUBTYPE_DIFF of a range.
func (n Namer) RangeDifference(name []string, subtype *types.Type) (types.OID, error) {
	found, err := n.routinesIn(strings.Join(each(name, parser.QuoteIdentifier), "."))
	if err != nil {
		return 0, err
	}
	i := slices.IndexFunc(found, func(r *routine) bool {
		return slices.Equal(r.args, []types.OID{subtype.OID, subtype.OID})
	})
	signature := strings.Join(name, ".") + "(" + subtype.String() + ", " + subtype.String() + ")"
	switch {
	case i < 0:
		return 0, pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", signature)
	case found[i].result != types.Float8.OID:
		return 0, pgerr.New(pgerr.InvalidObjectDefinition,
			"range subtype diff function %s must return type double precision", signature)
	case found[i].entry.Volatility != function.Immutable:
		return 0, pgerr.New(pgerr.InvalidObjectDefinition,
			"range subtype diff function %s must be immutable", signature)
	}
	return found[i].id, nil
}
