// Package timescale has the functions by which TimescaleDB's users manage their tables. Each is a thin mapping: most
// spell out an ALTER TABLE or a CREATE INDEX, and have that run.
//
// The arguments that only schedule or tune TimescaleDB's own work are taken and have no effect, since every roll-up is
// always current here, and every table compressed. Those that would change which rows are kept are refused.
package timescale

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Database is the catalog as a statement sees it. A function.Session must be one.
type Database interface {
	Catalog() *catalog.Catalog
	// Qualified returns a relation's name with its schema, as SQL.
	Qualified(relation *catalog.Relation) string
	// Extent returns the number of a table's rows, and their bytes, with those of its partitions.
	Extent(table *catalog.Relation) (rows, bytes int64)
	// Administer does some work within the statement, on the latest catalog. It may have to do it again.
	Administer(command string, work func(Administrator) error) error
}

// Administrator changes a Database, with the rights of the current role.
type Administrator interface {
	Catalog() *catalog.Catalog
	RequireOwner(relation *catalog.Relation) error
	// Run runs a statement of DDL.
	Run(sql string) error
	// HasRows locks a table against writers first.
	HasRows(table *catalog.Relation) (bool, error)
	// DropPartitions and DropBuckets do what retention does. With discardsFuture, roll-ups lose the rows whose times
	// are still to come.
	DropPartitions(partitions []*catalog.Relation, discardsFuture bool) error
	DropBuckets(rollup *catalog.Relation, before int64) error
}

// These are TimescaleDB's own SQLSTATEs.
const (
	notHypertable     pgerr.Code = "TS001"
	alreadyHypertable pgerr.Code = "TS110"
)

// Register adds the functions.
func Register(r *function.Registry) {
	r = r.Of(contrib.TimescaleDB)
	registerHypertables(r)
	registerChunks(r)
	registerPolicies(r)
}

// invocation is one call of a function, whose arguments are read by their names.
type invocation struct {
	*function.Call
	Database
	entry *function.Function
	args  []types.Value
}

type body func(invocation) ([]types.Value, error)

// define adds a function that takes NULLs. Each parameter is a name, a type and perhaps a default, as in "force bool
// false". If the result is a set, its values come field by field.
func define(
	r *function.Registry, name string, kind function.Kind, result *types.Type, run body, parameters ...string,
) *function.Function {
	entry := &function.Function{Name: name, Kind: kind, Result: result}
	for _, parameter := range parameters {
		words := strings.Fields(parameter)
		t := map[string]*types.Type{"any": types.Any, "dimension": dimensionType}[words[1]]
		if t == nil {
			t = types.ByName(words[1])
		}
		entry.ArgNames, entry.Args = append(entry.ArgNames, words[0]), append(entry.Args, t)
		if len(words) > 2 {
			entry.Defaults = append(entry.Defaults, strings.Replace(words[2], "null", function.NullDefault, 1))
		}
	}
	invoke := func(call *function.Call, args []types.Value) ([]types.Value, error) {
		database, _ := call.Session.(Database)
		return run(invocation{call, database, entry, args})
	}
	if kind == function.SetReturning {
		entry.NewGenerator = function.Listed(func(call *function.Call) function.ListFunc {
			return func(_, args []types.Value) ([]types.Value, error) { return invoke(call, args) }
		})
	} else {
		entry.NewKernel = function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			values, err := invoke(call, args)
			if len(values) == 0 {
				return types.TextValue(""), err
			}
			return values[0], err
		})
	}
	return r.Add(entry).OnNulls().Volatile()
}

// administering marks a function that changes the catalog.
func administering(entry *function.Function) { entry.WithEffects().RunsStatements = true }

// arg gives NULL for a parameter that only another form of the function has.
func (in invocation) arg(name string) types.Value {
	if at := slices.Index(in.entry.ArgNames, name); at >= 0 {
		return in.args[at]
	}
	return types.Null()
}

func (in invocation) typeOf(name string) *types.Type {
	return in.Args[slices.Index(in.entry.ArgNames, name)]
}

func (in invocation) flag(name string) bool { return !in.arg(name).Null && in.arg(name).Word != 0 }

// refuse fails if any of some arguments is given.
func (in invocation) refuse(names ...string) error {
	for _, name := range names {
		if !in.arg(name).Null {
			return pgerr.Unsupported("the argument %s of %s", name, in.entry.Name)
		}
	}
	return nil
}

// relation returns the one that the first argument names.
func (in invocation) relation(objects *catalog.Catalog) (*catalog.Relation, error) {
	if in.args[0].Null {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "%s cannot be NULL", in.entry.ArgNames[0])
	}
	if relation := objects.RelationByID(types.OID(in.args[0].Word)); relation != nil {
		return relation, nil
	}
	return nil, pgerr.New(pgerr.WrongObjectType, "OID %d is not a table", in.args[0].Word)
}

// administer does some work on that relation, which the role must own.
func (in invocation) administer(work func(Administrator, *catalog.Relation) error) error {
	return in.Administer(in.entry.Name+"()", func(admin Administrator) error {
		relation, err := in.relation(admin.Catalog())
		if err != nil {
			return err
		}
		if err := admin.RequireOwner(relation); err != nil {
			return err
		}
		return work(admin, relation)
	})
}

// skipOrFail turns an error into a notice, under an argument such as if_not_exists.
func (in invocation) skipOrFail(skips string, err error) error {
	if !in.flag(skips) {
		return err
	}
	in.Session.Notify(pgerr.Remark("%s, skipping", err))
	return nil
}

// timeOf returns the column by which a hypertable is divided, or a roll-up's bucket. Any table that is partitioned by
// ranges of a time or an integer serves as a hypertable.
func timeOf(objects *catalog.Catalog, relation *catalog.Relation) (*catalog.Column, error) {
	if column := partition.TimeColumn(objects, relation); column != nil {
		return column, nil
	}
	return nil, pgerr.New(notHypertable, `"%s" is not a hypertable or a continuous aggregate`, relation.Name).
		WithHint("Make it one with create_hypertable.")
}

func record(fields ...string) *types.Type {
	var list []types.Field
	for _, field := range fields {
		name, t, _ := strings.Cut(field, " ")
		list = append(list, types.Field{Name: name, Type: types.ByName(t)})
	}
	return types.RecordOf(list)
}

// idOf is the number that stands for a relation, and for its jobs.
func idOf(relation *catalog.Relation) types.Value { return types.IntValue(int64(int32(relation.ID))) }
