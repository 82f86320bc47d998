// Package collation runs CREATE COLLATION, and checks the collations of partition keys and range types.
package collation

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// Command returns the runner of CREATE COLLATION or ALTER COLLATION ... REFRESH VERSION, or nil.
func Command(node *pg.Node) edit.Runner {
	if statement := node.GetDefineStmt(); statement.GetKind() == pg.ObjectType_OBJECT_COLLATION {
		return edit.Untagged(create, statement)
	}
	if statement := node.GetAlterCollationStmt(); statement != nil {
		return func(c *edit.Context) (string, error) { return "ALTER COLLATION", refresh(c, statement) }
	}
	return nil
}

func named(c *edit.Context, name []*pg.Node) (types.Collation, error) {
	collation, err := c.Session.Binder().Collation(&pg.CollateClause{Collname: name}, types.Text)
	if err != nil {
		return "", pgerr.From(err).Unlocated()
	}
	return collation, nil
}

// Find is the finder of collations.
func Find(c *edit.Context, name *pg.Node) (catalog.Object, bool, error) {
	collation, err := named(c, name.GetList().GetItems())
	switch {
	case err != nil:
		return nil, !pgerr.Is(err, pgerr.FeatureNotSupported), err
	case collation.UserID() == 0:
		return nil, false, pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop collation %s because it is required by the database system", c.Names.NameCollation(collation))
	}
	return c.Names.Catalog.Object(collation.UserID()), false, nil
}

// refresh has nothing to do, since no version is kept.
func refresh(c *edit.Context, statement *pg.AlterCollationStmt) error {
	_, err := named(c, statement.Collname)
	if err == nil {
		c.Notice("version has not changed")
	}
	return err
}

func create(c *edit.Context, statement *pg.DefineStmt) error {
	name, err := names.Dotted(names.Strings(statement.Defnames))
	if err != nil {
		return err
	}
	schema, err := c.CreationSchema(name)
	if err != nil {
		return err
	}
	collation := &catalog.Collation{Schema: schema.ID, Name: name.Relname}
	if collation.Locale, err = readDefinition(c, statement.Definition); err != nil {
		return err
	}
	if c.Names.Catalog.Named(collation.Identity().Name) != nil {
		encoding := ` for encoding "UTF8"`
		if l := collation.Locale; l.ICU != "" || (types.CtypeOf(l) == types.ASCIICtype && !l.IsLinguistic()) {
			encoding = ""
		}
		return c.SkipOrFail(statement.IfNotExists, pgerr.DuplicateObject,
			pgerr.New(pgerr.DuplicateObject, `collation "%s"%s already exists`, collation.Name, encoding))
	}
	collation.ID = c.Store.NewOID()
	return c.Put(collation)
}

var attributeNames = strings.Fields("from locale lc_collate lc_ctype provider deterministic rules version")

// attributes are what stands in the statement's parentheses.
type attributes map[string]option.Option

func (a attributes) has(name string) bool { return a[name].DefElem != nil }

// text returns "" for an attribute that is not given.
func (a attributes) text(name string) string {
	if !a.has(name) {
		return ""
	}
	text, _ := a[name].Text()
	return text
}

func readDefinition(c *edit.Context, list []*pg.Node) (none locale.Locale, _ error) {
	for _, each := range option.List(list) {
		if !slices.Contains(attributeNames, each.Defname) {
			return none, each.Fail(pgerr.SyntaxError, `collation attribute "%s" not recognized`, each.Defname)
		}
		if _, err := each.Text(); err != nil && each.Defname != "deterministic" {
			return none, err
		}
	}
	byName, err := option.ByName(list)
	conflict := pgerr.New(pgerr.SyntaxError, "conflicting or redundant options")
	switch given := attributes(byName); {
	case err != nil:
		return none, err
	case given.has("locale") && (given.has("lc_collate") || given.has("lc_ctype")):
		return none, conflict.WithDetail("LOCALE cannot be specified together with LC_COLLATE or LC_CTYPE.")
	case given.has("from") && len(given) > 1:
		return none, conflict.WithDetail("FROM cannot be specified together with any other options.")
	case given.has("from"):
		return copied(c, given["from"].Arg)
	default:
		return given.locale(c)
	}
}

func copied(c *edit.Context, from *pg.Node) (none locale.Locale, _ error) {
	name := append(from.GetList().GetItems(), from.GetTypeName().GetNames()...)
	if len(name) == 0 {
		name = []*pg.Node{from}
	}
	collation, err := named(c, name)
	switch {
	case err != nil:
		return none, err
	case collation.IsDefault():
		return none, invalid(`collation "default" cannot be copied`)
	}
	return collations(c).Locale(collation), nil
}

func invalid(format string, args ...any) error {
	return pgerr.New(pgerr.InvalidObjectDefinition, format, args...)
}

func (a attributes) locale(c *edit.Context) (l locale.Locale, err error) {
	isDeterministic := true
	if a.has("deterministic") {
		if isDeterministic, err = a["deterministic"].Bool(); err != nil {
			return l, err
		}
	}
	switch provider := cmp.Or(strings.ToLower(a.text("provider")), "libc"); {
	case provider != "libc" && provider != "icu" && provider != "builtin":
		err = invalid("unrecognized collation provider: %s", a.text("provider"))
	case provider != "libc" && !a.has("locale"):
		err = invalid(`parameter "locale" must be specified`)
	case !a.has("locale") && !a.has("lc_collate"):
		err = invalid(`parameter "lc_collate" must be specified`)
	case !a.has("locale") && !a.has("lc_ctype"):
		err = invalid(`parameter "lc_ctype" must be specified`)
	case provider != "icu" && !isDeterministic:
		err = pgerr.New(pgerr.FeatureNotSupported, "nondeterministic collations not supported with this provider")
	case provider != "icu" && a.has("rules"):
		err = invalid("ICU rules cannot be specified unless locale provider is ICU")
	case !isDeterministic:
		err = pgerr.Unsupported("a nondeterministic collation").WithHint("The type citext compares without case.")
	case a.has("rules"):
		err = pgerr.Unsupported("a collation with ICU rules")
	case provider == "icu":
		if l.ICU, err = locale.CanonicalTag(a.text("locale")); err == nil && l.ICU != a.text("locale") {
			c.Notice(locale.StandardFormNotice, l.ICU, a.text("locale"))
		}
	case provider == "builtin":
		l.Builtin, err = locale.CanonicalBuiltin(a.text("locale"))
	default:
		l.Collate = cmp.Or(a.text("lc_collate"), a.text("locale"), locale.Default)
		l.CType = cmp.Or(a.text("lc_ctype"), a.text("locale"), locale.Default)
		if _, err = l.Order(); err == nil {
			err = locale.Check(l.CType)
		}
	}
	return l, err
}
