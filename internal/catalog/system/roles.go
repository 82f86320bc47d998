package system

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

type role struct {
	id   types.OID
	name string
}

var (
	superuser = role{10, "postgres"}
	// databaseOwner owns the schema public, as pg_dump expects.
	databaseOwner = role{6171, "pg_database_owner"}
	roles         = []role{superuser, databaseOwner}
)

func (Namer) ownerOf(object types.OID) types.OID {
	return either(object == catalog.PublicSchema, databaseOwner, superuser).id
}

func (Namer) roleName(id types.OID) string {
	if i := slices.IndexFunc(roles, func(r role) bool { return r.id == id }); i >= 0 {
		return roles[i].name
	}
	return ""
}

func (n Namer) ownerName(object types.OID) types.Value { return text(n.roleName(n.ownerOf(object))) }

func (Namer) roleNamed(name string) (types.OID, error) {
	if i := slices.IndexFunc(roles, func(r role) bool { return r.name == name }); i >= 0 {
		return roles[i].id, nil
	}
	return 0, pgerr.New(pgerr.UndefinedObject, `role "%s" does not exist`, name)
}

// FindRole reads a regrole.
func (n Namer) FindRole(text string) (types.OID, error) {
	name, err := simpleName(text)
	if err != nil {
		return 0, err
	}
	return n.roleNamed(name)
}

// NameRole writes a regrole.
func (n Namer) NameRole(id types.OID) string { return quoteIfAny(n.roleName(id)) }

const hiddenPassword = "********"

func roleRows(_ *Inspector, t *table) {
	for _, r := range roles {
		all := flag(r == superuser)
		t.add(row{
			"oid": number(r.id), "rolname": text(r.name), "rolsuper": all, "rolinherit": yes, "rolcreaterole": all, "rolcreatedb": all,
			"rolcanlogin": all, "rolreplication": all, "rolbypassrls": all, "rolconnlimit": number(-1),
			"rolpassword": when(t.relation.Kind == catalog.View, text(hiddenPassword)),
		})
	}
}

func userRows(_ *Inspector, t *table) {
	t.add(row{
		"usename": text(superuser.name), "usesysid": number(superuser.id), "usecreatedb": yes, "usesuper": yes, "userepl": yes,
		"usebypassrls": yes, "passwd": text(hiddenPassword),
	})
}

// defaultGrants has, for each kind of object that acldefault knows, the privileges of everyone and those of the owner.
var defaultGrants = map[byte][2]string{
	'c': {}, 'r': {"", "arwdDxtm"}, 's': {"", "rwU"}, 'd': {"Tc", "CTc"}, 'f': {"X", "X"}, 'l': {"U", "U"}, 'L': {"", "rw"},
	'n': {"", "UC"}, 'p': {"", "sA"}, 't': {"", "C"}, 'F': {"", "U"}, 'S': {"", "U"}, 'T': {"U", "U"},
}

func defaultACL(in *Inspector, args []types.Value) (types.Value, error) {
	grants, known := defaultGrants[byte(args[0].Word)]
	if !known {
		return null, pgerr.New(pgerr.InternalError, "unrecognized object type abbreviation: %c", byte(args[0].Word))
	}
	owner := in.NameRole(idOf(args[1]))
	if owner == "" {
		owner = fmt.Sprint(args[1].Word)
	}
	var items []types.Value
	for i, grantee := range []string{"", owner} {
		if grants[i] != "" {
			items = append(items, text(grantee+"="+grants[i]+"/"+owner))
		}
	}
	return types.ListOf(items).Value(), nil
}

// schemaACL lets everyone use the schemas that a database starts with.
func (n Namer) schemaACL(id types.OID) types.Value {
	owner := n.NameRole(n.ownerOf(id))
	return when(id < catalog.FirstUserOID, array([]string{owner + "=UC/" + owner, "=U/" + owner}, text))
}

// securable is a kind of object that a has_..._privilege function asks about.
type securable struct {
	name       string
	privileges string
	find       func(in *Inspector, name string) (types.OID, error)
	exists     func(in *Inspector, id types.OID) bool
}

const (
	tablePrivileges  = "SELECT INSERT UPDATE DELETE TRUNCATE REFERENCES TRIGGER MAINTAIN"
	columnPrivileges = "SELECT INSERT UPDATE REFERENCES"
)

func securables() []securable {
	findRelation := func(in *Inspector, name string) (types.OID, error) {
		return in.Context.Env.Names.FindObject(types.RegClass, name)
	}
	isRelation := func(in *Inspector, id types.OID) bool { return in.relation(id) != nil }
	// The superuser has every privilege on these, even where there is no such object.
	anything := func(*Inspector, types.OID) bool { return true }
	return []securable{
		{"has_table_privilege", tablePrivileges, findRelation, isRelation},
		{"has_any_column_privilege", columnPrivileges, findRelation, isRelation},
		{"has_column_privilege", columnPrivileges, findRelation, isRelation},
		{"has_sequence_privilege", "USAGE SELECT UPDATE", findRelation, isRelation},
		{"has_schema_privilege", "CREATE USAGE", func(in *Inspector, name string) (types.OID, error) {
			return in.FindSchema(parser.QuoteIdentifier(name))
		}, anything},
		{"has_database_privilege", "CREATE CONNECT TEMPORARY TEMP", (*Inspector).findDatabase, anything},
		{"has_function_privilege", "EXECUTE", func(in *Inspector, name string) (types.OID, error) { return in.FindProcedure(name) }, anything},
		{"has_type_privilege", "USAGE", func(in *Inspector, name string) (types.OID, error) { return in.FindType(name) }, anything},
		{"pg_has_role", "USAGE MEMBER SET", func(in *Inspector, name string) (types.OID, error) { return in.roleNamed(name) }, anything},
	}
}

func registerPrivileges(r *function.Registry) {
	describe(r, "acldefault", types.ArrayOf(types.ACLItem), defaultACL, types.Char, types.Oid).Volatility = function.Immutable
	describe(r, "pg_get_userbyid", types.Name, func(in *Inspector, args []types.Value) (types.Value, error) {
		name := in.roleName(idOf(args[0]))
		return text(either(name == "", fmt.Sprintf("unknown (OID=%d)", args[0].Word), name)), nil
	}, types.Oid)
	for _, kind := range securables() {
		columns := either(kind.name == "has_column_privilege", [][]*types.Type{{types.Text}, {types.Int2}}, [][]*types.Type{nil})
		for _, user := range [][]*types.Type{nil, {types.Name}, {types.Oid}} {
			for _, object := range []*types.Type{either(kind.name == "pg_has_role", types.Name, types.Text), types.Oid} {
				for _, column := range columns {
					inquiry := privilegeInquiry{kind, user, column, object}
					describe(r, kind.name, types.Bool, inquiry.answer, slices.Concat(user, []*types.Type{object}, column, []*types.Type{types.Text})...)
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
	user := superuser.id
	if len(q.user) > 0 {
		if user = idOf(args[0]); q.user[0] == types.Name {
			user, err = in.roleNamed(args[0].Bytes)
		}
		args = args[1:]
	}
	object := idOf(args[0])
	if q.object != types.Oid && err == nil {
		object, err = q.find(in, args[0].Bytes)
	}
	if err == nil {
		err = q.checkPrivileges(args[len(args)-1].Bytes)
	}
	switch {
	case err != nil || !q.exists(in, object):
		return null, err
	case user != superuser.id:
		return null, pgerr.Unsupported("asking for the privileges of another role")
	case len(q.column) == 0:
		return yes, nil
	case q.column[0] == types.Int2:
		return when(in.relation(object).ColumnByID(catalog.ColumnID(args[1].Word)) != nil, yes), nil
	}
	_, err = in.relation(object).ExistingColumn(args[1].Bytes)
	return yes, err
}

func (s securable) checkPrivileges(list string) error {
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
		name := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(written), " WITH GRANT OPTION"), " WITH ADMIN OPTION")
		if !slices.Contains(strings.Fields(s.privileges), name) {
			return pgerr.New(pgerr.InvalidParameterValue, `unrecognized privilege type: "%s"`, written)
		}
	}
	return nil
}
