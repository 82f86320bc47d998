package system

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// These functions lead from the value of a key to its subjects. They may repeat an ID, or give one that is no object's.

func itself(_ Namer, id types.OID) []types.OID { return []types.OID{id} }

// withOwner adds the table or domain of which an ID is a part.
func withOwner(n Namer, id types.OID) []types.OID {
	if owner := n.ownerOfPart(id); owner != nil {
		return []types.OID{id, owner.Identity().ID}
	}
	return itself(n, id)
}

func partitionsOf(n Namer, id types.OID) []types.OID { return idsOf(n.Catalog.PartitionObjects(id)) }

func indexesOf(n Namer, id types.OID) []types.OID { return idsOf(n.Catalog.Indexes(id)) }

// withReferrers gives a table, or that of an index, and the tables whose foreign keys refer to it.
func withReferrers(n Namer, id types.OID) []types.OID {
	ids := withOwner(n, id)
	for referrer := range n.Catalog.Referrers(ids[len(ids)-1]) {
		ids = append(ids, referrer.ID)
	}
	return ids
}

func withDependents(n Namer, id types.OID) []types.OID {
	ids := partitionsOf(n, id)
	for _, referenced := range withOwner(n, id) {
		ids = append(append(ids, referenced), idsOf(n.Catalog.Dependents(referenced))...)
	}
	return ids
}

func commentsOn(n Namer, id types.OID) (ids []types.OID) {
	for _, subject := range withOwner(n, id) {
		ids = append(ids, idsOf(n.Catalog.Comments(subject))...)
	}
	return ids
}

// relatedTypes gives the row type of a relation, the array of an element, or the element of an array.
func relatedTypes(n Namer, id types.OID) (ids []types.OID) {
	if !Holds(id) {
		return withOwner(n, id)
	}
	for _, e := range builtinTypes().all {
		if idOf(e.traits["typrelid"]) == id || idOf(e.traits["typelem"]) == id || idOf(e.traits["typarray"]) == id {
			ids = append(ids, e.id)
		}
	}
	return ids
}

// builtinIDs returns those of the built-in schemas, relations, types and functions.
func builtinIDs() []types.OID {
	ids := idsOf(slices.Collect(catalog.All[catalog.Object](Objects())))
	return slices.AppendSeq(slices.AppendSeq(ids, maps.Keys(builtinTypes().byID)), maps.Keys(builtinRoutines().byID))
}

// everything is for the values that a key cannot narrow down.
func everything(n Namer) []types.OID {
	return append(builtinIDs(), idsOf(slices.Collect(catalog.All[catalog.Object](n.Catalog)))...)
}

func inSchema(n Namer, id types.OID) (ids []types.OID) {
	if _, isSchema := n.object(id).(*catalog.Schema); !isSchema {
		return nil
	}
	if Holds(id) {
		ids = builtinIDs()
	}
	for _, r := range n.extensionRoutines(func(r *routine) bool { return r.schema == id }) {
		ids = append(ids, r.id)
	}
	for _, member := range idsOf(n.Catalog.Dependents(id)) {
		ids = append(append(ids, member), indexesOf(n, member)...)
	}
	return ids
}

// through goes on from each object that a name leads to.
func through(
	first func(Namer, string, string) []types.OID, next func(Namer, types.OID) []types.OID,
) func(Namer, string, string) []types.OID {
	return func(n Namer, low, high string) (ids []types.OID) {
		for _, id := range first(n, low, high) {
			ids = append(ids, next(n, id)...)
		}
		return ids
	}
}

func named(n Namer, low, high string) []types.OID {
	return idsOf(slices.Concat(n.Catalog.NamedWithin(low, high), Objects().NamedWithin(low, high)))
}

// mayBegin reports whether a range that is no single name may have one that begins with a byte from first to last.
func mayBegin(low, high, first, last string) bool {
	return low != high && low <= last+afterAnyText && high >= first
}

// withConstraint also knows the names that the standard's views make up for NOT NULL.
func withConstraint(n Namer, low, high string) []types.OID {
	if mayBegin(low, high, "0", "9") {
		return everything(n)
	}
	ids := idsOf(n.Catalog.Constrained(low, high))
	var schema, table types.OID
	var column catalog.ColumnID
	if _, err := fmt.Sscanf(low, notNullFormat, &schema, &table, &column); err == nil {
		ids = append(ids, table)
	}
	return ids
}

func typesNamed(n Namer, low, high string) []types.OID {
	if mayBegin(low, high, "_", "_") {
		return everything(n)
	}
	ids := named(n, low, high)
	for first, last := range elementNames(low) {
		ids = append(ids, named(n, first, last)...)
	}
	for _, e := range builtinTypes().all {
		if low <= e.name && e.name <= high {
			ids = append(ids, e.id)
		}
	}
	return ids
}

func routinesNamed(n Namer, low, high string) []types.OID {
	ids, builtin := named(n, low, high), builtinRoutines().functions
	if low == high {
		builtin = builtinRoutines().byName[low]
	}
	for _, r := range slices.Concat(builtin, n.extensionRoutines(func(*routine) bool { return true })) {
		if low <= r.name && r.name <= high {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// withSpecificName reads the ID that ends a routine's specific name.
func withSpecificName(n Namer, low, high string) []types.OID {
	if low != high {
		return everything(n)
	}
	id, _ := strconv.ParseUint(low[strings.LastIndex(low, "_")+1:], 10, 32)
	return itself(n, types.OID(id))
}
