package statement

import (
	"cmp"

	"qserver/internal/catalog"
)

// validity says in which catalogs something that was bound is still good: those that answer each look-up that was
// made for it as they did then. So a plan outlives DDL on other objects, and not a change to its own, to their
// indexes, partitions or grants, to the role, or to what its names find along the search path.
type validity struct {
	// objects and privileges are the versions of the last catalogs in which it was found good.
	objects, privileges uint64
	// reads is nil if the look-ups were not recorded. It is then good in those catalogs alone.
	reads *catalog.Reads
}

// newValidity begins that of some work. Recording takes time, so it is only for a result that may be used again.
func (snap *Snapshot) newValidity(records bool) validity {
	v := validity{objects: snap.Names.Catalog.Version(), privileges: snap.privileges().Version()}
	if records {
		v.reads = new(catalog.Reads)
	}
	return v
}

// privileges returns the catalog in which roles and grants are found.
func (snap *Snapshot) privileges() *catalog.Catalog {
	return cmp.Or(snap.Names.Latest, snap.Names.Catalog)
}

// holds reports whether the work is good for a snapshot.
func (v *validity) holds(snap *Snapshot) bool {
	objects, privileges := snap.Names.Catalog, snap.privileges()
	if v.objects == objects.Version() && v.privileges == privileges.Version() {
		return true
	}
	if v.reads == nil || !v.reads.HoldIn(objects) || (privileges != objects && !v.reads.HoldIn(privileges)) {
		return false
	}
	v.objects, v.privileges = objects.Version(), privileges.Version()
	return true
}

// recording returns the snapshot in which to do the work, or more of it.
func (v *validity) recording(snap *Snapshot) *Snapshot {
	if snap.Names.Latest != nil {
		// What is read in two catalogs that differ is not likely to be needed again.
		v.reads = nil
	}
	if v.reads == nil {
		return snap
	}
	own := &Snapshot{
		runner: snap.runner, Storage: snap.Storage, Values: snap.Values, Names: snap.Names, env: snap.env,
		caller: snap.caller,
	}
	own.Names.Catalog = snap.Names.Catalog.Recording(v.reads)
	own.connect(snap.Kernels.Ctx)
	return own
}
