// Package sorted has an ordered map that never changes: each edit returns another, which shares most of its memory.
package sorted

import (
	"iter"

	"github.com/RaduBerinde/btreemap"
)

// Map is a persistent B-tree. Any number of goroutines may read and edit one at once.
type Map[K, V any] struct {
	tree *btreemap.BTreeMap[K, V]
	// isDraft says that one goroutine has the map to itself, and that edits change it in place.
	isDraft bool
}

// degree is small, since each edit copies a node at every level.
const degree = 8

// New returns an empty map whose keys have an order.
func New[K, V any](compare func(a, b K) int) Map[K, V] {
	return Map[K, V]{tree: btreemap.New[K, V](degree, compare)}
}

// fork returns a tree that copies nodes as it changes them. Clone writes to its receiver, so that is a copy too.
func (m Map[K, V]) fork() *btreemap.BTreeMap[K, V] {
	if m.isDraft {
		return m.tree
	}
	return new(*m.tree).Clone()
}

// SetDraft starts or ends a run of edits that copy each node only once. Meanwhile an edit spoils the map that it is
// given, and no other goroutine may use the map.
func (m *Map[K, V]) SetDraft(isDraft bool) { m.tree, m.isDraft = m.fork(), isDraft }

// With returns a map in which a key has a value.
func (m Map[K, V]) With(key K, value V) Map[K, V] {
	tree := m.fork()
	tree.ReplaceOrInsert(key, value)
	return Map[K, V]{tree, m.isDraft}
}

// Without returns a map that lacks a key.
func (m Map[K, V]) Without(key K) Map[K, V] {
	tree := m.fork()
	tree.Delete(key)
	return Map[K, V]{tree, m.isDraft}
}

// Get returns the value of a key, or the zero value.
func (m Map[K, V]) Get(key K) V {
	_, value, _ := m.tree.Get(key)
	return value
}

// Floor returns the value of the greatest key that is no greater than one, or the zero value.
func (m Map[K, V]) Floor(key K) (value V) {
	m.tree.DescendFunc(btreemap.LE(key), btreemap.Min[K](), func(_ K, found V) bool {
		value = found
		return false
	})
	return value
}

// All yields the entries in order.
func (m Map[K, V]) All() iter.Seq2[K, V] { return m.tree.Ascend(btreemap.Min[K](), btreemap.Max[K]()) }

// From yields the entries in order, from the first whose key is no less than one.
func (m Map[K, V]) From(key K) iter.Seq2[K, V] {
	return m.tree.Ascend(btreemap.GE(key), btreemap.Max[K]())
}
