package statement

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/currentof"
	"qserver/internal/types"
)

// connection is the session as functions see it. It implements function.Session.
type connection struct{ *Snapshot }

// The functions that describe the catalog assert this of their function.Session.
var _ system.Host = connection{}

func (c connection) Notify(notice *pgerr.Error) { c.runner.Notify(notice) }

func (c connection) Setting(name string) (string, error) {
	shown, err := c.runner.Settings.Show(name)
	return shown.Value, err
}

func (c connection) Configure(name string, value types.Value, local bool) error {
	if value.Null {
		return c.runner.Settings.Reset(name, local)
	}
	return c.runner.Settings.Set(name, value.Bytes, local)
}

func (c connection) Identity() function.Identity {
	return function.Identity{
		Database: c.runner.Database, User: c.Rights.Name, SessionUser: c.Names.RightsOf(c.Names.SessionRole).Name,
		ProcessID: c.runner.ProcessID, ServerVersion: c.runner.Version, Endpoints: c.runner.Endpoints,
	}
}

func (c connection) Request() string { return c.runner.Session.Request() }

func (c connection) TypeNamed(text string) (*types.Type, error) {
	name, err := parser.ParseTypeName(text)
	if err != nil {
		return nil, err
	}
	c.namesMutex.Lock()
	defer c.namesMutex.Unlock()
	t, err := c.Binder(&parser.Statement{}).TypeName(name)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	return t, nil
}

func (c connection) SchemaPath(withImplicit bool) []string {
	scope := c.runner.Scope(c.Names.Catalog)
	scope.Latest = c.Names.Latest
	var path []string
	for _, schema := range scope.Path(withImplicit) {
		path = append(path, schema.Name)
	}
	return path
}

// WHERE CURRENT OF asserts this of its function.Session.
var _ currentof.Host = connection{}

func (c connection) CurrentRow(name string, table *catalog.Relation) ([]types.Value, error) {
	return c.runner.Session.CurrentRow(name, table, c.Names.Catalog)
}
