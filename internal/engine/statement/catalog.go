package statement

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/catalog/system"
	"qserver/internal/fileformat"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
)

// Binder returns a binder for the parts of a statement that take no parameters.
func (snap *Snapshot) Binder(parsed *parser.Statement) *bind.Binder {
	return snap.binder(parsed, nil, false)
}

// binder returns a binder for a statement that has some parameters. If infer, it may have more.
func (snap *Snapshot) binder(parsed *parser.Statement, params []*types.Type, infer bool) *bind.Binder {
	return bind.New(parsed, bind.Options{
		Writes: dml.Bind, Transition: snap.transitions(),
		Catalog: binderCatalog{snap}, Definitions: &snap.Names, Files: snap, Authority: authority{snap},
		Functions: system.Functions(), Context: &snap.Kernels, RoutineKernel: routineKernel,
		RoutineGenerator: routineGenerator,
		Params:           params, AllowParams: infer, Database: snap.runner.Database,
		PartialUpdate: snap.Values.PartialUpdate, PartialUpdateRefusesNewKeys: snap.Values.PartialUpdateRefusesNewKeys,
	})
}

// binderCatalog implements bind.Catalog.
type binderCatalog struct{ *Snapshot }

func (c binderCatalog) Relation(schema, name string) (*catalog.Relation, error) {
	if err := c.Names.CheckUsage(schema); err != nil {
		return nil, err
	}
	return c.OpenRelation(c.Names.Relation(schema, name))
}

func (c binderCatalog) RelationByID(id types.OID) (*catalog.Relation, error) {
	return c.OpenRelation(catalog.AsRelation(c.Names.Object(id)))
}

func (c binderCatalog) Subpartitioned(table types.OID) []*catalog.Relation {
	return c.Names.Catalog.Subpartitioned(table)
}

func (c binderCatalog) IsClustered(table types.OID) bool {
	return c.Names.Catalog.ClusteredIndex(table) != nil
}

func (c binderCatalog) Partition(table *catalog.Relation, name parser.PartitionName) (*catalog.Relation, error) {
	return partition.Named(c.Names.Catalog, table, name)
}

// OpenRelation returns a relation, which may be nil, unless it is of a kind or in a schema that statements cannot use.
func (snap *Snapshot) OpenRelation(relation *catalog.Relation) (*catalog.Relation, error) {
	switch {
	case relation == nil || system.Holds(relation.ID):
	case relation.Kind == catalog.IndexRelation || relation.Kind == catalog.CompositeType:
		return nil, relation.CannotOpen()
	case relation.Schema != snap.Names.OwnSchema() && snap.Names.Catalog.IsTemporary(relation):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot access temporary tables of other sessions")
	case relation.Kind == catalog.View && snap.Values.RestrictViews:
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `access to non-system view "%s" is restricted`,
			relation.Name)
	}
	return relation, nil
}

// FileRequest implements bind.FileAccess.
func (snap *Snapshot) FileRequest() (fileformat.Request, error) {
	if !snap.Rights.Superuser {
		return fileformat.Request{}, pgerr.New(pgerr.InsufficientPrivilege, "must be superuser to read files")
	}
	files := snap.runner.Files
	options := fileformat.Options{Spelling: snap.runner.SpellOption}
	return fileformat.Request{Files: files, Options: options}, files.Check()
}
