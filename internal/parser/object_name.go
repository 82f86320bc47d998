package parser

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// ObjectName returns the words by which statements name a kind of object.
func ObjectName(kind pg.ObjectType) string {
	words := strings.NewReplacer("OBJECT_TS", "TEXT SEARCH ", "OBJECT_", "",
		"STATISTIC_EXT", "STATISTICS", "MATVIEW", "MATERIALIZED VIEW", "_", " ")
	return words.Replace(kind.String())
}
