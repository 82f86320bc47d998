package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/collation"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/engine/ddl/policy"
	"qserver/internal/engine/ddl/rangetype"
	"qserver/internal/engine/ddl/routines"
	"qserver/internal/engine/ddl/statistics"
	"qserver/internal/engine/ddl/subscription"
	"qserver/internal/engine/ddl/trigger"
)

// subpackageCommands each return the runner of a statement, or nil if it is not one of their package's.
var subpackageCommands = []func(*pg.Node) edit.Runner{
	collation.Command,
	extension.Command,
	routines.Command,
	rangetype.Command,
	trigger.Command,
	policy.Command,
	subscription.Command,
	statistics.Command,
}

// findWith makes an entry of dropKinds from a subpackage's finder.
func findWith(find edit.Finder) finder {
	return func(c *Context, name *pg.Node) (catalog.Object, bool, error) { return find(c.Edit(), name) }
}
