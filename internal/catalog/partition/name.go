package partition

import (
	"fmt"
	"slices"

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

// Named returns the one of a parent's partitions that a statement names: by its short name, by its table's, or as DEFAULT.
func Named(partitions []*catalog.Relation, parent *catalog.Relation, name parser.PartitionName) (*catalog.Relation, error) {
	for _, matches := range []func(*catalog.Relation) bool{
		func(p *catalog.Relation) bool {
			return (name.Default && p.Bound.Default) || (!name.Default && p.Bound.Name == name.Name)
		},
		func(p *catalog.Relation) bool { return !name.Default && p.Name == TableName(parent.Name, name.Name) },
		func(p *catalog.Relation) bool { return !name.Default && p.Name == name.Name },
	} {
		if i := slices.IndexFunc(partitions, matches); i >= 0 {
			return partitions[i], nil
		}
	}
	if name.Default {
		return nil, pgerr.New(pgerr.UndefinedTable, `table "%s" has no default partition`, parent.Name).At(name.Location)
	}
	return nil, pgerr.New(pgerr.UndefinedTable, `partition "%s" of table "%s" does not exist`, name.Name, parent.Name).At(name.Location)
}
