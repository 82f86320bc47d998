package system

import (
	"cmp"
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

// grants returns the rows that say who may do which of some things to a table, as far as they concern the current role.
func (in *Inspector) grants(r *catalog.Relation, privileges privilege.Set) (rows []row) {
	access, rights := in.Catalog.AccessTo(r), in.rights()
	for _, g := range access.InForce() {
		if g.Grantee != privilege.Public && !rights.Inherits(g.Grantee) && !rights.Inherits(g.Grantor) {
			continue
		}
		for _, one := range (g.Held & privileges &^ privilege.Maintain).Each() {
			rows = append(rows, in.namedTable(r).with(row{
				"grantor":        text(in.roleName(g.Grantor)),
				"grantee":        text(either(g.Grantee == privilege.Public, "PUBLIC", in.roleName(g.Grantee))),
				"privilege_type": text(one.Keyword()), "is_grantable": yesOrNo(g.Grantable&one != 0 ||
					in.Catalog.RightsOf(g.Grantee).Inherits(access.Owner)),
			}))
		}
	}
	return rows
}

// concerns reports whether the current role owns an object or may do anything with it.
func (in *Inspector) concerns(object catalog.Object) bool {
	return in.rights().Owns(object) || in.rights().Held(object) != 0
}

// securable is a kind of object that a has_..._privilege function asks about.
type securable struct {
	name       string
	privileges privilege.Set
	find       func(in *Inspector, name string) (types.OID, error)
}

const (
	columnPrivileges = privilege.Select | privilege.Insert | privilege.Update | privilege.References
	hasRole          = "pg_has_role"
)

func securables() []securable {
	findRelation := func(in *Inspector, name string) (types.OID, error) {
		return in.Context.Env.Names.FindObject(types.RegClass, name)
	}
	return []securable{
		{"has_table_privilege", privilege.Table.All(), findRelation},
		{"has_any_column_privilege", columnPrivileges, findRelation},
		{"has_column_privilege", columnPrivileges, findRelation},
		{"has_sequence_privilege", privilege.Sequence.All(), findRelation},
		{"has_schema_privilege", privilege.Schema.All(), func(in *Inspector, name string) (types.OID, error) {
			return in.FindSchema(parser.QuoteIdentifier(name))
		}},
		{"has_database_privilege", privilege.Database.All(), (*Inspector).findDatabase},
		{"has_function_privilege", privilege.Execute, func(in *Inspector, name string) (types.OID, error) {
			return in.FindProcedure(name)
		}},
		{"has_type_privilege", privilege.Usage, func(in *Inspector, name string) (types.OID, error) {
			return in.FindType(name)
		}},
		{hasRole, 0, func(in *Inspector, name string) (types.OID, error) { return in.roleNamed(name) }},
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
		columns := either(kind.name == "has_column_privilege",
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
	isHeld, err := q.holdsAny(in, in.RightsOf(user), id, args[len(args)-1].Bytes)
	switch relation := in.relation(id); {
	case err != nil || relation == nil && q.privileges&privilege.Select != 0:
		return null, err
	case len(q.column) == 0:
		return flag(isHeld), nil
	case q.column[0] == types.Int2:
		return when(relation.ColumnByID(catalog.ColumnID(args[1].Word)) != nil, flag(isHeld)), nil
	default:
		_, err = relation.ExistingColumn(args[1].Bytes)
		return flag(isHeld), err
	}
}

// holdsAny reports whether a role has one of the privileges that a list names.
func (s securable) holdsAny(in *Inspector, rights *catalog.Rights, id types.OID, list string) (isHeld bool, err error) {
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
		name := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(written), " WITH GRANT OPTION"),
			" WITH ADMIN OPTION")
		switch wanted, withOption := privilege.Named(name)&s.privileges, len(name) < len(written); {
		case wanted != 0:
			isHeld = isHeld || s.holds(in, rights, id, wanted, withOption)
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

func (s securable) holds(
	in *Inspector, rights *catalog.Rights, id types.OID, wanted privilege.Set, withOption bool,
) bool {
	object := cmp.Or(in.Catalog.Object(id), in.object(id))
	switch isOpenToAll := s.privileges == privilege.Execute || s.privileges == privilege.Usage; {
	case rights.Superuser || isOpenToAll && !withOption:
		return true
	case object == nil:
		return false
	case withOption:
		_, grantable := rights.Grantor(object, wanted)
		return grantable != 0
	}
	return rights.Held(object)&wanted != 0
}
