package partition

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// maxRemembered bounds what a Router keeps, since many values of a type such as numeric may equal one that is listed.
const maxRemembered = 1 << 16

// Router routes many rows, and remembers enough that few have to search the map. What it has found stays true when
// the map gains a partition. The zero value is ready, and one goroutine uses it.
type Router struct {
	// lastRange is the one that the last key fell in, as times mostly follow each other.
	lastRange *entry
	// byWord has the partitions of listed integers, or of the remainders of modulus. known has those of other values.
	byWord  map[int64]*catalog.Relation
	modulus int64
	known   map[types.Value]*catalog.Relation
}

// Route is Map.Route.
func (r *Router) Route(m *Map, key []types.Value) *catalog.Relation {
	switch {
	case m.strategy == catalog.ByHash && len(m.moduli) > 0:
		// Each modulus divides the last, so its remainder tells all others.
		if last := m.moduli[len(m.moduli)-1]; last != r.modulus {
			r.modulus, r.byWord = last, nil
		}
		return remember(&r.byWord, int64(hashKey(m.KeyTypes, key)%uint64(r.modulus)), m, key)
	case m.strategy == catalog.ByHash || hasNull(key):
		return m.Route(key)
	case m.strategy == catalog.ByList && m.KeyTypes[0].Rep == types.RepInt:
		return remember(&r.byWord, key[0].Word, m, key)
	case m.strategy == catalog.ByList:
		if found := r.known[key[0]]; found != nil {
			return found
		}
		owned := key[0]
		owned.Bytes = strings.Clone(owned.Bytes)
		return remember(&r.known, owned, m, key)
	}
	at := position{values: key}
	if last := r.lastRange; last == nil || m.compare(at, last.from) < 0 || m.compare(at, last.to) >= 0 {
		if r.lastRange = m.rangeAround(at); r.lastRange == nil {
			return m.Default
		}
	}
	return r.lastRange.partition
}

func remember[K comparable](known *map[K]*catalog.Relation, under K, m *Map, key []types.Value) *catalog.Relation {
	if found := (*known)[under]; found != nil {
		return found
	}
	found := m.claimant(key)
	if found == nil {
		return m.Default
	}
	if *known == nil || len(*known) == maxRemembered {
		*known = map[K]*catalog.Relation{}
	}
	(*known)[under] = found
	return found
}
