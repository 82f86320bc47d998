package system

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var plainRoleName = regexp.MustCompile(`^\w*$`)

// aclName returns a role's name as an aclitem writes it.
func (n Namer) aclName(id types.OID) string {
	switch name := n.roleName(id); {
	case name == "" && id != privilege.Public:
		return fmt.Sprint(id)
	case plainRoleName.MatchString(name):
		return name
	default:
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
}

func (n Namer) aclItems(grants privilege.List) types.Value {
	return when(grants != nil, types.ListOf(each(grants, func(g privilege.Grant) types.Value {
		return text(n.aclName(g.Grantee) + "=" + g.Letters() + "/" + n.aclName(g.Grantor))
	})).Value())
}

// acl returns an object's grants, or NULL while it has its default ones.
func (n Namer) acl(object catalog.Object) types.Value {
	return n.aclItems(n.Catalog.AccessTo(object).Grants)
}

func defaultAccessRows(in *Inspector, t *table) {
	for d := range catalog.All[*catalog.DefaultAccess](in.Catalog) {
		t.add(row{
			"oid": number(d.ID), "defaclrole": number(d.Role), "defaclnamespace": number(d.Schema),
			"defaclobjtype": number(either(d.Class == privilege.Sequence, 'S', d.Class)),
			"defaclacl":     in.aclItems(d.Grants),
		})
	}
}

// defaultGrants has, for each kind of object that acldefault knows, the privileges of everyone and those of the owner.
var defaultGrants = map[byte][2]string{
	'c': {}, 'r': {"", "arwdDxtm"}, 's': {"", "rwU"}, 'd': {"Tc", "CTc"},
	'f': {"X", "X"}, 'l': {"U", "U"}, 'L': {"", "rw"},
	'n': {"", "UC"}, 'p': {"", "sA"}, 't': {"", "C"}, 'F': {"", "U"}, 'S': {"", "U"}, 'T': {"U", "U"},
}

func defaultACL(in *Inspector, args []types.Value) (types.Value, error) {
	grants, known := defaultGrants[byte(args[0].Word)]
	if !known {
		return null, pgerr.New(pgerr.InternalError, "unrecognized object type abbreviation: %c", byte(args[0].Word))
	}
	owner := in.aclName(idOf(args[1]))
	var items []types.Value
	for i, grantee := range []string{"", owner} {
		if grants[i] != "" {
			items = append(items, text(grantee+"="+grants[i]+"/"+owner))
		}
	}
	return types.ListOf(items).Value(), nil
}

// grantRows returns the rows that say who may do which of some things, as far as they concern the current role.
// The views named role_... leave out those that concern it only as part of PUBLIC.
func (t *table) grantRows(owner types.OID, grants privilege.List, privileges privilege.Set) (rows []row) {
	in, rights, showsPublic := t.in, t.in.rights(), !strings.HasPrefix(t.relation.Name, "role_")
	for _, g := range grants {
		isPublic := showsPublic && g.Grantee == privilege.Public
		if !isPublic && !rights.Inherits(g.Grantee) && !rights.Inherits(g.Grantor) {
			continue
		}
		for _, one := range (g.Held & privileges &^ privilege.Maintain).Each() {
			rows = append(rows, row{
				"grantor":        text(in.roleName(g.Grantor)),
				"grantee":        text(either(g.Grantee == privilege.Public, "PUBLIC", in.roleName(g.Grantee))),
				"privilege_type": text(one.Keyword()), "is_grantable": yesOrNo(g.Grantable&one != 0 ||
					in.Catalog.RightsOf(g.Grantee).Inherits(owner)),
			})
		}
	}
	return rows
}

// concerns reports whether the current role owns an object or may do anything with it.
func (in *Inspector) concerns(object catalog.Object) bool {
	if r, ok := object.(*catalog.Relation); ok && in.rights().HeldOnAnyColumn(r) != 0 {
		return true
	}
	return in.rights().Owns(object) || in.rights().Held(object) != 0
}

// securable is a kind of object that a has_..._privilege function asks about.
type securable struct {
	name       string
	class      privilege.Class
	privileges privilege.Set
	find       func(in *Inspector, name string) (types.OID, error)
}

const (
	hasColumn    = "has_column_privilege"
	hasAnyColumn = "has_any_column_privilege"
	hasRole      = "pg_has_role"
)

func securables() []securable {
	findRelation := func(in *Inspector, name string) (types.OID, error) {
		return in.Context.Env.Names.FindObject(types.RegClass, name)
	}
	findSchema := func(in *Inspector, name string) (types.OID, error) {
		return in.FindSchema(parser.QuoteIdentifier(name))
	}
	return []securable{
		{"has_table_privilege", privilege.Table, privilege.Table.All(), findRelation},
		{hasAnyColumn, privilege.Table, privilege.OnColumns, findRelation},
		{hasColumn, privilege.Table, privilege.OnColumns, findRelation},
		{"has_sequence_privilege", privilege.Sequence, privilege.Sequence.All(), findRelation},
		{"has_schema_privilege", privilege.Schema, privilege.Schema.All(), findSchema},
		{"has_database_privilege", privilege.Database, privilege.Database.All(), (*Inspector).findDatabase},
		{"has_function_privilege", privilege.Function, privilege.Execute, (*Inspector).FindProcedure},
		{"has_type_privilege", privilege.Type, privilege.Usage, (*Inspector).FindType},
		{"has_language_privilege", privilege.Language, privilege.Usage, findLanguage},
		{hasRole, 0, 0, (*Inspector).roleNamed},
	}
}

func registerPrivileges(r *function.Registry) {
	describe(r, "acldefault", types.ArrayOf(types.ACLItem),
		defaultACL, types.Char, types.Oid).Volatility = function.Immutable
	describe(r, "pg_get_userbyid", types.Name, func(in *Inspector, args []types.Value) (types.Value, error) {
		name := in.roleName(idOf(args[0]))
		return text(either(name == "", fmt.Sprintf("unknown (OID=%d)", args[0].Word), name)), nil
	}, types.Oid)
	for _, kind := range securables() {
		columns := either(kind.name == hasColumn,
			[][]*types.Type{{types.Text}, {types.Int2}}, [][]*types.Type{nil})
		for _, user := range [][]*types.Type{nil, {types.Name}, {types.Oid}} {
			for _, object := range []*types.Type{either(kind.name == hasRole, types.Name, types.Text), types.Oid} {
				for _, column := range columns {
					inquiry := privilegeInquiry{kind, user, column, object}
					describe(r, kind.name, types.Bool, inquiry.answer,
						slices.Concat(user, []*types.Type{object}, column, []*types.Type{types.Text})...)
				}
			}
		}
	}
}

// privilegeInquiry is one overload. user and column have the type of that argument, if there is one.
type privilegeInquiry struct {
	securable
	user, column []*types.Type
	object       *types.Type
}

func (q privilegeInquiry) answer(in *Inspector, args []types.Value) (_ types.Value, err error) {
	user := in.Role
	if len(q.user) > 0 {
		user = idOf(args[0])
		if q.user[0] == types.Name && args[0].Bytes == "public" && q.name != hasRole {
			user = privilege.Public
		} else if q.user[0] == types.Name {
			user, err = in.roleNamed(args[0].Bytes)
		}
		args = args[1:]
	}
	id := idOf(args[0])
	if q.object != types.Oid && err == nil {
		id, err = q.find(in, args[0].Bytes)
	}
	if err != nil {
		return null, err
	}
	asked, relation := question{rights: in.RightsOf(user), id: id}, in.relation(id)
	switch {
	case len(q.column) == 0 || relation == nil:
	case q.column[0] == types.Int2:
		asked.column = relation.ColumnByID(catalog.ColumnID(args[1].Word))
	default:
		if asked.column, err = relation.ExistingColumn(args[1].Bytes); err != nil {
			return null, err
		}
	}
	isMissing := q.privileges&privilege.Select != 0 && (relation == nil || len(q.column) > 0 && asked.column == nil) ||
		q.class != 0 && !asked.rights.Superuser && in.securedByID(id, q.class) == nil
	isHeld, err := q.holdsAny(in, asked, args[len(args)-1].Bytes)
	return when(!isMissing, flag(isHeld)), err
}

// question is whom and what an inquiry is about. column is nil unless it names one.
type question struct {
	rights *catalog.Rights
	id     types.OID
	column *catalog.Column
}

// holdsAny reports whether a role has one of the privileges that a list names.
func (s securable) holdsAny(in *Inspector, asked question, list string) (isHeld bool, err error) {
	rights, id := asked.rights, asked.id
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
		name := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(written), " WITH GRANT OPTION"),
			" WITH ADMIN OPTION")
		switch wanted, withOption := privilege.Named(name)&s.privileges, len(name) < len(written); {
		case wanted != 0:
			isHeld = isHeld || s.holds(in, asked, wanted, withOption)
		case s.name != hasRole || name != "USAGE" && name != "MEMBER" && name != "SET":
			return false, pgerr.New(pgerr.InvalidParameterValue, `unrecognized privilege type: "%s"`, written)
		case withOption:
			isHeld = isHeld || rights.Administers(id)
		default:
			isHeld = isHeld || rights.Superuser || name == "USAGE" && rights.Inherits(id) ||
				name == "SET" && rights.CanBecome(id) ||
				name == "MEMBER" && slices.Contains(rights.Groups(), id)
		}
	}
	return isHeld, nil
}

func (s securable) holds(in *Inspector, asked question, wanted privilege.Set, withOption bool) bool {
	rights, object := asked.rights, in.securedByID(asked.id, s.class)
	relation, isRelation := object.(*catalog.Relation)
	onColumn := func(column *catalog.Column) bool {
		_, grantable := rights.ColumnGrantor(relation, column.ID, wanted)
		return either(withOption, grantable, rights.HeldOnColumn(relation, column.ID))&wanted != 0
	}
	switch {
	case rights.Superuser || object == nil:
		return rights.Superuser
	case isRelation && asked.column != nil:
		return onColumn(asked.column)
	case isRelation && s.name == hasAnyColumn && slices.ContainsFunc(relation.Columns, onColumn):
		return true
	case withOption:
		_, grantable := rights.Grantor(object, wanted)
		return grantable != 0
	}
	return rights.Held(object)&wanted != 0
}
