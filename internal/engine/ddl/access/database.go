package access

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
)

func (c *Context) database(name string) (*catalog.Database, error) {
	if database := c.Names.Catalog.Database(name); database != nil {
		return database, nil
	}
	return nil, names.NoSuchDatabase(name)
}

// ownedDatabase returns a copy of a database that the role may change.
func (c *Context) ownedDatabase(name string) (*catalog.Database, error) {
	database, err := c.database(name)
	if err != nil {
		return nil, err
	}
	return new(*database), c.rights().RequireOwner(database)
}

// fixedOptions has the values, in lower case, that describe every database. STRATEGY only tunes PostgreSQL.
var fixedOptions = map[string][]string{
	"template": {"template0", "template1"}, "encoding": {"utf8", "utf-8", "unicode", "6"}, "tablespace": {"pg_default"},
	"strategy": {"wal_log", "file_copy"}, "is_template": {"false", "off", "0"},
	"icu_rules": nil, "oid": nil, "collation_version": nil, "location": nil,
}

func (c *Context) applyDatabaseOption(database *catalog.Database, given option.Option) (err error) {
	text, _ := given.Text()
	switch values, isFixed := fixedOptions[given.Defname]; {
	case given.Defname == "connection_limit":
		database.ConnectionLimit, err = connectionLimit(given)
	case given.Defname == "allow_connections":
		var allows bool
		allows, err = given.Bool()
		database.RefusesConnections = !allows || database.IsTemplate
	case slices.Contains(localeOptions, given.Defname):
	case !isFixed:
		err = given.Fail(pgerr.SyntaxError, `option "%s" not recognized`, given.Defname)
	case given.Arg == nil || slices.Contains(values, strings.ToLower(text)):
	case given.Defname == "template" && c.Names.Catalog.Database(text) == nil:
		err = pgerr.New(pgerr.InvalidCatalogName, `template database "%s" does not exist`, text)
	default:
		err = pgerr.Unsupported(`a database with %s "%s"`, strings.ToUpper(given.Defname), text)
	}
	return err
}

func (c *Context) createDatabase(create *pg.CreatedbStmt) error {
	options, err := option.ByName(create.Options)
	if err != nil {
		return err
	}
	database := &catalog.Database{ID: c.Store.NewOID(), Name: create.Dbname, ConnectionLimit: catalog.NoLimit}
	owner := c.rights().Role
	for _, given := range option.List(create.Options) {
		if given.Defname != "owner" {
			err = c.applyDatabaseOption(database, given)
		} else if given.Arg != nil {
			owner, err = c.roleNamed(given.Arg.GetString_().GetSval())
		}
		if err != nil {
			return err
		}
	}
	if database.Locale, err = c.readLocale(options); err != nil {
		return err
	}
	if !c.rights().Superuser && !c.rights().CreateDB {
		return denied("permission denied to create database")
	}
	if err := c.RequireCanBecome(owner); err != nil {
		return err
	}
	if err := c.Editor.Write(database); err != nil {
		return err
	}
	return c.ApplyDefaultPrivileges(database, owner.ID)
}

func (c *Context) alterDatabase(alter *pg.AlterDatabaseStmt) error {
	database, err := c.ownedDatabase(alter.Dbname)
	if err != nil {
		return err
	}
	alterable := []string{"connection_limit", "allow_connections", "is_template", "tablespace"}
	for _, given := range option.List(alter.Options) {
		if !slices.Contains(alterable, given.Defname) {
			return given.Fail(pgerr.SyntaxError, `option "%s" not recognized`, given.Defname)
		}
		if err := c.applyDatabaseOption(database, given); err != nil {
			return err
		}
	}
	switch {
	case database.IsTemplate:
		return pgerr.Unsupported("altering a template database")
	case database.RefusesConnections && database.ID == c.Names.Catalog.DatabaseID():
		return pgerr.New(pgerr.InvalidParameterValue, "cannot disallow connections for current database")
	}
	return c.Editor.Write(database)
}

func (c *Context) alterDatabaseSettings(alter *pg.AlterDatabaseSetStmt) error {
	database, err := c.ownedDatabase(alter.Dbname)
	if err != nil {
		return err
	}
	if database.Settings, err = c.Session.StoredSettings(database.Settings, alter.Setstmt); err != nil {
		return err
	}
	return c.Editor.Write(database)
}

func (c *Context) renameDatabase(rename *pg.RenameStmt) error {
	database, err := c.ownedDatabase(rename.Subname)
	switch {
	case err != nil:
		return err
	case !c.rights().Superuser && !c.rights().CreateDB:
		return denied("permission denied to rename database")
	case database.ID == c.Names.Catalog.DatabaseID():
		return pgerr.New(pgerr.FeatureNotSupported, "current database cannot be renamed")
	case database.ID < catalog.FirstUserOID:
		return pgerr.Unsupported(`renaming database "%s"`, database.Name)
	}
	renamed := *database
	renamed.Name = rename.Newname
	if err := c.Editor.Write(&renamed); err != nil {
		return err
	}
	return c.Session.AwaitUnused(database)
}

func (c *Context) dropDatabase(drop *pg.DropdbStmt) error {
	database, err := c.ownedDatabase(drop.Dbname)
	switch {
	case database == nil:
		return c.skipOrFail(drop.MissingOk, err)
	case err != nil:
		return err
	case database.IsTemplate:
		return pgerr.New(pgerr.WrongObjectType, "cannot drop a template database")
	case database.ID == c.Names.Catalog.DatabaseID():
		return pgerr.New(pgerr.ObjectInUse, "cannot drop the currently open database")
	case database.ID == catalog.DefaultDatabase:
		return pgerr.Unsupported(`dropping database "%s"`, database.Name)
	}
	if count := len(c.Store.CatalogOf(database.ID).Subscriptions()); count > 0 {
		inUse := pgerr.New(pgerr.ObjectInUse,
			`database "%s" is being used by logical replication subscription`, database.Name)
		if count == 1 {
			return inUse.WithDetail("There is 1 subscription.")
		}
		return inUse.WithDetail("There are %d subscriptions.", count)
	}
	if err := c.Editor.Erase(database.ID); err != nil {
		return err
	}
	// FORCE is the only option that the grammar has.
	if err := c.Session.CloseDatabase(database, len(drop.Options) > 0); err != nil {
		return err
	}
	return c.Session.AwaitUnused(database)
}
