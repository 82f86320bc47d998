package lookup

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Relation returns the table or view of a name.
func (n Names) Relation(name *pg.RangeVar) (*catalog.Relation, error) {
	written := name.Relname
	if name.Schemaname != "" {
		written = name.Schemaname + "." + written
	}
	if name.Catalogname != "" && name.Catalogname != n.Database && n.Pinned == nil {
		return nil, tree.CrossDatabase("\""+name.Catalogname+"."+written+"\"", name.Location)
	}
	relation, err := n.FindRelation(name.Schemaname, name.Relname, name.Location)
	if err == nil && relation == nil {
		missing := pgerr.New(pgerr.UndefinedTable, "relation \"%s\" does not exist", written)
		if err = missing; name.Schemaname == "timescaledb_information" {
			err = missing.WithHint("See qserver_jobs for jobs, show_chunks for chunks, and pg_matviews for roll-ups.")
		}
	}
	return relation, tree.Located(err, name.Location)
}

// NamedPartitions finds the partitions of a table that a PARTITION clause lists.
func (n Names) NamedPartitions(table *catalog.Relation, names []parser.PartitionName) ([]types.OID, error) {
	return lists.MapOrFail(names, func(name parser.PartitionName) (types.OID, error) {
		if n.Pinned != nil {
			return n.Pinned.Relations[name.Location].ID, nil
		}
		found, err := n.Catalog.Partition(table, name)
		if err != nil {
			return 0, err
		}
		if n.Pinning != nil {
			n.Pinning.Relations[name.Location] = &catalog.PinnedRelation{ID: found.ID}
		}
		return found.ID, nil
	})
}

// FindRelation returns the relation that the name at a location stands for, or nil.
func (n Names) FindRelation(schema, name string, at int32) (*catalog.Relation, error) {
	if n.Pinned != nil {
		if pin := n.Pinned.Relations[at]; pin != nil {
			return n.Catalog.RelationByID(pin.ID)
		}
		return nil, nil
	}
	relation, err := n.Catalog.Relation(schema, name)
	if relation != nil && n.Pinning != nil {
		n.Pinning.Relations[at] = &catalog.PinnedRelation{ID: relation.ID}
	}
	return relation, err
}
