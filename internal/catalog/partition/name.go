package partition

import (
	"cmp"
	"fmt"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// TableName returns the name of the table that is a parent's partition with a short name.
// One that would be too long ends in a hash of the whole.
func TableName(parent, short string) string {
	name := parent + "_" + short
	if len(name) <= parser.MaxNameBytes {
		return name
	}
	suffix := fmt.Sprintf("_%016x", xxh3.HashString(name))
	return parser.ClipName(name, parser.MaxNameBytes-len(suffix)) + suffix
}

// Named returns the one of a parent's partitions that a statement names: by its short name, by its table's, or as
// DEFAULT.
func Named(c *catalog.Catalog, parent *catalog.Relation, name parser.PartitionName) (*catalog.Relation, error) {
	withTableName := func(text string) *catalog.Relation {
		for _, object := range c.NamedWithin(text, text) {
			if table, ok := object.(*catalog.Relation); ok && table.Bound != nil && table.Bound.Parent == parent.ID {
				return table
			}
		}
		return nil
	}
	var found *catalog.Relation
	switch {
	case parent.Partitioning == nil:
	case name.Default:
		found = Of(c, parent).Default
	default:
		found = c.ShortNamed(parent.ID, name.Name)
		if found == nil {
			found = cmp.Or(withTableName(TableName(parent.Name, name.Name)), withTableName(name.Name))
		}
	}
	if found != nil {
		return found, nil
	}
	if name.Default {
		return nil, pgerr.New(pgerr.UndefinedTable, `table "%s" has no default partition`, parent.Name).
			At(name.Location)
	}
	return nil, pgerr.New(pgerr.UndefinedTable, `partition "%s" of table "%s" does not exist`, name.Name, parent.Name).
		At(name.Location)
}
