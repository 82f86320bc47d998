package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// absentTypes are PostgreSQL's types that qserver lacks, which must not pass for misspellings.
var absentTypes = []string{
	"bit", "varbit", "money", "xml", "tsvector", "tsquery", "pg_snapshot", "txid_snapshot", "refcursor", "cstring",
	"point", "line", "lseg", "box", "path", "polygon", "circle", "cidr", "macaddr", "macaddr8",
	"int4range", "int8range", "numrange", "tsrange", "tstzrange", "daterange",
	"int4multirange", "int8multirange", "nummultirange", "tsmultirange", "tstzmultirange", "datemultirange",
	"tid", "xid8", "cid", "regoper", "regoperator", "regconfig", "regdictionary", "regcollation",
}

// TypeName returns the type that a name stands for.
func (b *Binder) TypeName(name *pg.TypeName) (*types.Type, error) {
	if name.PctType {
		return nil, pgerr.Unsupported("%%TYPE").At(name.Location)
	}
	t, err := b.namedType(name)
	if err == nil && len(name.Typmods) > 0 {
		t, err = b.modified(t, name.Typmods)
	}
	if err == nil && len(name.ArrayBounds) > 0 && (!t.IsArray() || t.Domain != nil) {
		t, err = function.ArrayTypeOf(t)
	}
	return t, located(err, name.Location)
}

func (b *Binder) namedType(name *pg.TypeName) (*types.Type, error) {
	schema, bare, err := b.qualifiedName(name.Names, name.Location)
	if err != nil {
		return nil, err
	}
	if b.pinned != nil && b.pinned.Objects[name.Location] != 0 {
		return catalog.TypeOf(b.Definitions.Object(b.pinned.Objects[name.Location])), nil
	}
	if (schema == "" || schema == systemSchema) && !b.hidesSystemType(schema, bare) {
		t := types.ByName(bare)
		if t != nil && !t.IsPolymorphic() && !cmp.Or(t.Elem, t).IsShownOnly() {
			return t, nil
		}
		if t != nil || slices.Contains(absentTypes, bare) {
			return nil, pgerr.Unsupported("type %s", bare)
		}
	}
	if t := b.userType(schema, bare, name.Location); t != nil {
		return t, nil
	}
	if err := b.checkSchema(schema, name.Location); err != nil {
		return nil, err
	}
	written := dotted(name.Names)
	if len(name.ArrayBounds) > 0 {
		written += "[]"
	}
	return nil, pgerr.New(pgerr.UndefinedObject, "type \"%s\" does not exist", written)
}

// hidesSystemType reports whether the search path finds a user's type of a name before any built-in one.
// In stored text, a name that meant a user's type has a pin.
func (b *Binder) hidesSystemType(schema, name string) bool {
	return schema == "" && b.pinned == nil && b.Definitions != nil &&
		catalog.TypeOf(b.Definitions.TypeBeforeSystem(name)) != nil
}

func (b *Binder) userType(schema, name string, at int32) *types.Type {
	if b.Definitions == nil {
		return nil
	}
	t := catalog.TypeOf(b.Definitions.TypeNamed(schema, name))
	if t != nil && b.pinning != nil {
		b.pinning.Objects[at] = t.DeclaredOID()
	}
	return t
}

func (b *Binder) modified(t *types.Type, nodes []*pg.Node) (*types.Type, error) {
	args := make([]int32, len(nodes))
	for i, node := range nodes {
		var text string
		switch literal := node.GetAConst(); {
		case literal.GetIval() != nil:
			text = strconv.Itoa(int(literal.GetIval().Ival))
		case literal.GetFval() != nil, literal.GetSval() != nil:
			text = literal.GetFval().GetFval() + literal.GetSval().GetSval()
		case len(node.GetColumnRef().GetFields()) == 1:
			text = dotted(node.GetColumnRef().Fields)
		default:
			return nil, pgerr.New(pgerr.SyntaxError, "type modifiers must be simple constants or identifiers")
		}
		value, err := types.Int4.ParseText(text, nil)
		if err != nil {
			return nil, err
		}
		args[i] = int32(value.Word)
	}
	return b.withModifier(t, args)
}

// withModifier applies a modifier list, and warns of more digits of a second than a time has.
func (b *Binder) withModifier(t *types.Type, args []int32) (*types.Type, error) {
	modified, err := t.Modified(args)
	hasPrecision := t.Category == types.CategoryDateTime || (t.Is(types.Interval) && len(args) == 2)
	if precision := args[len(args)-1]; err == nil && hasPrecision && precision > datetime.MaxPrecision && b.pinned == nil {
		name, zone, _ := strings.Cut(strings.ToUpper(strings.TrimSuffix(t.SQLName, " without time zone")), " ")
		written := strings.TrimSpace(fmt.Sprintf("%s(%d) %s", name, precision, zone))
		b.Context.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.InvalidParameterValue,
			"%s precision reduced to maximum allowed, %d", written, datetime.MaxPrecision))
	}
	return modified, err
}
