package lookup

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
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// TypeWithoutDomain is TypeName for a place whose values would not be checked.
func (n Names) TypeWithoutDomain(name *pg.TypeName, place string) (*types.Type, error) {
	t, err := n.TypeName(name)
	if err == nil && t.HasDomain() {
		return nil, pgerr.Unsupported("a domain in %s", place).At(name.Location)
	}
	return t, err
}

// DefinedFields binds a column definition list.
func (n Names) DefinedFields(definitions []*pg.Node) (fields []types.Field, _ error) {
	for _, node := range definitions {
		definition := node.GetColumnDef()
		if types.FieldIndex(fields, definition.Colname) >= 0 {
			return nil, DuplicateColumn(definition.Colname)
		}
		fieldType, err := n.TypeWithoutDomain(definition.TypeName, "a column definition list")
		if err != nil {
			return nil, err
		}
		fields = append(fields, types.Field{Name: definition.Colname, Type: fieldType})
	}
	return fields, nil
}

func DuplicateColumn(name string) *pgerr.Error {
	return pgerr.New(pgerr.DuplicateColumn, "column \"%s\" specified more than once", name)
}

// absentTypes are PostgreSQL's types that qserver lacks, which must not pass for misspellings.
var absentTypes = []string{
	"xml", "cstring",
	"line", "lseg", "box", "path", "polygon", "circle",
	"cid", "regoper", "regoperator", "regcollation",
}

// TypeName returns the type that a name stands for.
func (n Names) TypeName(name *pg.TypeName) (*types.Type, error) {
	if name.PctType {
		return nil, pgerr.Unsupported("%%TYPE").At(name.Location)
	}
	t, err := n.namedType(name)
	if err == nil && len(name.Typmods) > 0 {
		t, err = n.modified(t, name.Typmods)
	}
	if err == nil && len(name.ArrayBounds) > 0 && (!t.IsArray() || t.Domain != nil) {
		t, err = function.ArrayTypeOf(t)
	}
	return t, tree.Located(err, name.Location)
}

func (n Names) namedType(name *pg.TypeName) (*types.Type, error) {
	schema, bare, err := n.QualifiedName(name.Names, name.Location)
	if err != nil {
		return nil, err
	}
	if n.Pinned != nil && n.Pinned.Objects[name.Location] != 0 {
		return catalog.TypeOf(n.Definitions.Object(n.Pinned.Objects[name.Location])), nil
	}
	if (schema == "" || schema == tree.SystemSchema) && !n.HidesSystemType(schema, bare) {
		t := types.ByName(bare)
		if t != nil && !t.IsPolymorphic() && !cmp.Or(t.Elem, t).IsShownOnly() {
			return t, nil
		}
		if t != nil || slices.Contains(absentTypes, bare) {
			return nil, pgerr.Unsupported("type %s", bare)
		}
	}
	if t := n.UserType(schema, bare, name.Location); t != nil {
		return t, nil
	}
	if err := n.CheckSchema(schema, name.Location); err != nil {
		return nil, err
	}
	written := tree.Dotted(name.Names)
	if len(name.ArrayBounds) > 0 {
		written += "[]"
	}
	return nil, pgerr.New(pgerr.UndefinedObject, "type \"%s\" does not exist", written)
}

// HidesSystemType reports whether the search path finds a user's type of a name before any built-in one.
// In stored text, a name that meant a user's type has a pin.
func (n Names) HidesSystemType(schema, name string) bool {
	return schema == "" && n.Pinned == nil && n.Definitions != nil &&
		catalog.TypeOf(n.Definitions.TypeBeforeSystem(name)) != nil
}

// UserType returns the user's type of a name, or nil. If the text is being stored, it pins the type.
func (n Names) UserType(schema, name string, at int32) *types.Type {
	if n.Definitions == nil {
		return nil
	}
	t := catalog.TypeOf(n.Definitions.TypeNamed(schema, name))
	if t != nil && n.Pinning != nil {
		n.Pinning.Objects[at] = t.DeclaredOID()
	}
	return t
}

func (n Names) modified(t *types.Type, nodes []*pg.Node) (*types.Type, error) {
	args := make([]int32, len(nodes))
	for i, node := range nodes {
		var text string
		switch literal := node.GetAConst(); {
		case literal.GetIval() != nil:
			text = strconv.Itoa(int(literal.GetIval().Ival))
		case literal.GetFval() != nil, literal.GetSval() != nil:
			text = literal.GetFval().GetFval() + literal.GetSval().GetSval()
		case len(node.GetColumnRef().GetFields()) == 1:
			text = tree.Dotted(node.GetColumnRef().Fields)
		default:
			return nil, pgerr.New(pgerr.SyntaxError, "type modifiers must be simple constants or identifiers")
		}
		value, err := types.Int4.ParseText(text, nil)
		if err != nil {
			return nil, err
		}
		args[i] = int32(value.Word)
	}
	return n.WithModifier(t, args)
}

// WithModifier applies a modifier list, and warns of more digits of a second than a time has.
func (n Names) WithModifier(t *types.Type, args []int32) (*types.Type, error) {
	modified, err := t.Modified(args)
	hasPrecision := t.Category == types.CategoryDateTime || (t.Is(types.Interval) && len(args) == 2)
	if precision := args[len(args)-1]; err == nil && hasPrecision && precision > datetime.MaxPrecision &&
		n.Pinned == nil {
		name, zone, _ := strings.Cut(strings.ToUpper(strings.TrimSuffix(t.SQLName, " without time zone")), " ")
		written := strings.TrimSpace(fmt.Sprintf("%s(%d) %s", name, precision, zone))
		n.Context.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.InvalidParameterValue,
			"%s precision reduced to maximum allowed, %d", written, datetime.MaxPrecision))
	}
	return modified, err
}
