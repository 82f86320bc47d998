package statement

import (
	"reflect"
	"strings"
	"unicode"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// irregularNames has the statements whose nodes are not named as they are written.
var irregularNames = map[string]string{
	"CreateStmt": "CREATE TABLE", "ViewStmt": "CREATE VIEW", "IndexStmt": "CREATE INDEX", "RuleStmt": "CREATE RULE",
	"CreateSeqStmt": "CREATE SEQUENCE", "AlterSeqStmt": "ALTER SEQUENCE", "CreateTrigStmt": "CREATE TRIGGER",
	"CreatedbStmt": "CREATE DATABASE", "DropdbStmt": "DROP DATABASE", "CreateStatsStmt": "CREATE STATISTICS",
	"CreateEnumStmt": "CREATE TYPE", "CreateRangeStmt": "CREATE TYPE", "CompositeTypeStmt": "CREATE TYPE",
	"AlterEnumStmt": "ALTER TYPE", "RefreshMatViewStmt": "REFRESH MATERIALIZED VIEW",
	"RenameStmt": "ALTER ... RENAME", "AlterObjectSchemaStmt": "ALTER ... SET SCHEMA",
	"AlterOwnerStmt": "ALTER ... OWNER TO", "AlterRoleSetStmt": "ALTER ROLE", "AlterDatabaseSetStmt": "ALTER DATABASE",
	"SecLabelStmt": "SECURITY LABEL",
}

// NodeName returns the words that begin the statement of a parse node, such as INSERT.
func NodeName(node *pg.Node) string {
	typeName := strings.TrimPrefix(reflect.TypeOf(node.Node).Elem().Name(), "Node_")
	if name, found := irregularNames[typeName]; found {
		return name
	}
	var words []rune
	for i, r := range strings.TrimSuffix(typeName, "Stmt") {
		if i > 0 && unicode.IsUpper(r) {
			words = append(words, ' ')
		}
		words = append(words, unicode.ToUpper(r))
	}
	return string(words)
}
