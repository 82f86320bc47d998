// Package rangetype runs CREATE TYPE ... AS RANGE.
package rangetype

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/collation"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/function/ranges"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Command returns the runner of CREATE TYPE ... AS RANGE, and nil for any other statement.
func Command(node *pg.Node) edit.Runner {
	if statement := node.GetCreateRangeStmt(); statement != nil {
		return edit.Untagged(create, statement)
	}
	return nil
}

// attributes are what stands in the statement's parentheses. The grammar reads any name there as a type's.
type attributes map[string]*pg.TypeName

var attributeNames = strings.Fields("subtype subtype_opclass collation canonical subtype_diff multirange_type_name")

func readAttributes(list []*pg.Node) (attributes, error) {
	read := attributes{}
	for _, node := range list {
		switch attribute := node.GetDefElem(); {
		case !slices.Contains(attributeNames, attribute.Defname):
			return nil, pgerr.New(pgerr.SyntaxError, `type attribute "%s" not recognized`, attribute.Defname)
		case read[attribute.Defname] != nil:
			return nil, pgerr.New(pgerr.SyntaxError, "conflicting or redundant options").At(attribute.Location)
		case attribute.Arg == nil:
			return nil, pgerr.New(pgerr.SyntaxError, "%s requires a parameter", attribute.Defname)
		case attribute.Arg.GetString_() != nil:
			read[attribute.Defname] = &pg.TypeName{Names: []*pg.Node{attribute.Arg}, Location: attribute.Location}
		case attribute.Arg.GetTypeName() == nil:
			return nil, pgerr.New(pgerr.SyntaxError, "argument of %s must be a name", attribute.Defname)
		default:
			read[attribute.Defname] = attribute.Arg.GetTypeName()
		}
	}
	return read, nil
}

// parts returns the parts of an attribute's name, and none if it is not given.
func (a attributes) parts(attribute string) []string { return names.Strings(a[attribute].GetNames()) }

// bare returns an attribute's name without its schema, or "".
func (a attributes) bare(attribute string) string {
	if parts := a.parts(attribute); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return ""
}

func create(c *edit.Context, statement *pg.CreateRangeStmt) error {
	single, err := newType(c, names.Strings(statement.TypeName))
	if err != nil {
		return err
	}
	given, err := readAttributes(statement.Params)
	if err != nil {
		return err
	}
	if err := describe(c, single, given); err != nil {
		return err
	}
	multi, err := newMultirange(c, single, given.parts("multirange_type_name"))
	if err != nil {
		return err
	}
	single.Partner, single.CastID = multi.Naming, c.Store.NewOID()
	multi.Partner, multi.Bound, multi.IsMultirange = single.Naming, single.Bound, true
	if err := c.Put(single); err != nil {
		return err
	}
	if err := c.Put(multi); err != nil {
		return err
	}
	return addConstructors(c, single.Schema, single.Type().Ranges)
}

// newType returns a type with a name that is free, and IDs.
func newType(c *edit.Context, parts []string) (*catalog.Range, error) {
	name, err := names.Dotted(parts)
	if err != nil {
		return nil, err
	}
	schema, err := c.CreationSchema(name)
	if err != nil {
		return nil, err
	}
	return newTypeIn(c, schema.ID, name.Relname)
}

func newTypeIn(c *edit.Context, schema types.OID, name string) (*catalog.Range, error) {
	if c.Names.Catalog.TypeNamed(schema, name) != nil {
		return nil, catalog.Name{Space: catalog.TypeNames, Text: name}.Taken()
	}
	naming := types.Naming{OID: c.Store.NewOID(), ArrayOID: c.Store.NewOID(), Name: name}
	return &catalog.Range{Naming: naming, Schema: schema}, nil
}

func newMultirange(c *edit.Context, single *catalog.Range, written []string) (*catalog.Range, error) {
	if len(written) > 0 {
		return newType(c, written)
	}
	const suffix = "_multirange"
	name := strings.Replace(single.Name, "range", "multirange", 1)
	if name == single.Name {
		name = strings.ToValidUTF8(name[:min(len(name), types.MaxNameBytes-len(suffix))], "") + suffix
	}
	multi, err := newTypeIn(c, single.Schema, types.ClipName(name))
	if err != nil {
		return nil, pgerr.From(err).WithDetail(`Failed while creating a multirange type for type "%s".`, single.Name).
			WithHint(`You can manually specify a multirange type name using the "multirange_type_name" attribute.`)
	}
	return multi, nil
}

// describe checks the attributes, and puts them in a range type.
func describe(c *edit.Context, r *catalog.Range, given attributes) error {
	subtype, err := readSubtype(c, given["subtype"])
	if err != nil {
		return err
	}
	r.OperatorClass, err = c.Names.Namer().RangeOperatorClass(given.bare("subtype_opclass"), subtype)
	if err != nil {
		return err
	}
	if r.Bound, err = readBound(c, subtype, given["collation"]); err != nil {
		return err
	}
	switch {
	case given["canonical"] != nil:
		// Its function would have to be written in C.
		return pgerr.New(pgerr.InvalidObjectDefinition,
			"cannot specify a canonical function without a pre-created shell type").
			WithHint("Create the type as a shell type, then create its canonicalization function, then do a full CREATE TYPE.")
	case given["subtype_diff"] != nil:
		r.Difference, err = c.Names.Namer().RangeDifference(given.parts("subtype_diff"), subtype)
	}
	return err
}

func readBound(c *edit.Context, subtype *types.Type, name *pg.TypeName) (_ *catalog.Column, err error) {
	bound := &catalog.Column{Type: subtype, Collation: subtype.Collation()}
	if name != nil {
		if bound.Collation == "" {
			return nil, pgerr.New(pgerr.WrongObjectType,
				"range collation specified but subtype does not support collation")
		}
		clause := &pg.CollateClause{Collname: name.Names}
		if bound.Collation, err = c.Session.Binder().Collation(clause, subtype); err != nil {
			return nil, pgerr.From(err).Unlocated()
		}
	}
	return bound, collation.CheckSubtype(c, bound)
}

func readSubtype(c *edit.Context, name *pg.TypeName) (*types.Type, error) {
	if name == nil {
		return nil, pgerr.New(pgerr.SyntaxError, `type attribute "subtype" is required`)
	}
	subtype := types.ByName(strings.Join(names.Strings(name.Names), "."))
	if subtype == nil || !subtype.IsPolymorphic() {
		var err error
		if subtype, err = c.Session.Binder().TypeName(name); err != nil {
			return nil, pgerr.From(err).Unlocated()
		}
	}
	switch {
	case cmp.Or(subtype.Elem, subtype).Category == types.CategoryPseudo, subtype.Is(types.Unknown):
		return nil, pgerr.New(pgerr.DatatypeMismatch, "range subtype cannot be %s", subtype)
	case subtype.HasDomain():
		// Nothing would check the bounds.
		return nil, pgerr.Unsupported("a range over a domain")
	}
	return subtype.Base(), nil
}

// addConstructors puts all of them in the range's schema, and gives them to the first superuser, as PostgreSQL does.
func addConstructors(c *edit.Context, schema types.OID, family *types.RangeFamily) error {
	defer c.OnBehalfOf(catalog.FirstSuperuser)()
	for _, t := range []*types.Type{family.Range, family.Multirange} {
		for i, entry := range ranges.Constructors(t) {
			source := fmt.Sprint("multirange_constructor", i)
			if t.IsRange() {
				source = fmt.Sprint("range_constructor", len(entry.Args))
			}
			f := &catalog.Function{
				ID: c.Store.NewOID(), Schema: schema, Name: t.Name, Language: catalog.InternalLanguage,
				Result: catalog.NameType(t), Variadic: entry.IsVariadic, Strict: t.IsMultirange(),
				Volatility: "immutable", Hints: catalog.PlannerHints{Cost: 1, Parallel: "safe"},
				Body: &catalog.StoredSQL{Text: source}, IsQuoted: true,
			}
			for _, arg := range entry.Args {
				if entry.IsVariadic {
					arg = types.ArrayOf(arg)
				}
				f.Inputs = append(f.Inputs, catalog.Parameter{Type: catalog.NameType(arg)})
			}
			if err := c.Put(f); err != nil {
				return err
			}
		}
	}
	return nil
}
