// Package sorted has an ordered map that never changes: each edit returns another, which shares most of its memory.
package sorted

import (
	"iter"

	"github.com/RaduBerinde/btreemap"
)

// Map is a persistent B-tree. Any number of goroutines may read and edit one at once.
//
// It is an interface for the sake of builds: Go compiles a generic type's methods again in every package that can reach
// it through a struct's fields, and nearly all reach a catalog.
type Map[K, V any] interface {
	// With returns a map in which a key has a value.
	With(key K, value V) Map[K, V]
	// Without returns a map that lacks a key.
	Without(key K) Map[K, V]
	// AsDraft starts or ends a run of edits that copy each node only once. Meanwhile an edit spoils the map that it is
	// given, and no other goroutine may use the map.
	AsDraft(isDraft bool) Map[K, V]
	// Len is the number of entries.
	Len() int
	// Get returns the value of a key, or the zero value.
	Get(key K) V
	// Floor returns the value of the greatest key that is no greater than one, or the zero value.
	Floor(key K) V
	// All yields the entries in order.
	All() iter.Seq2[K, V]
	// From yields the entries in order, from the first whose key is no less than one.
	From(key K) iter.Seq2[K, V]
}

type tree[K, V any] struct {
	nodes btreemap.BTreeMap[K, V]
	// isDraft says that one goroutine has the map to itself, and that edits change it in place.
	isDraft bool
}

// degree is small, since each edit copies a node at every level.
const degree = 8

// New returns an empty map whose keys have an order.
func New[K, V any](compare func(a, b K) int) Map[K, V] {
	return &tree[K, V]{nodes: *btreemap.New[K, V](degree, compare)}
}

// fork returns a tree that copies nodes as it changes them. Clone writes to its receiver, so that is a copy too.
func (t *tree[K, V]) fork() *tree[K, V] {
	if t.isDraft {
		return t
	}
	return &tree[K, V]{nodes: *new(t.nodes).Clone()}
}

func (t *tree[K, V]) AsDraft(isDraft bool) Map[K, V] {
	next := t.fork()
	next.isDraft = isDraft
	return next
}

func (t *tree[K, V]) With(key K, value V) Map[K, V] {
	next := t.fork()
	next.nodes.ReplaceOrInsert(key, value)
	return next
}

func (t *tree[K, V]) Without(key K) Map[K, V] {
	next := t.fork()
	next.nodes.Delete(key)
	return next
}

func (t *tree[K, V]) Len() int { return t.nodes.Len() }

func (t *tree[K, V]) Get(key K) V {
	_, value, _ := t.nodes.Get(key)
	return value
}

func (t *tree[K, V]) Floor(key K) (value V) {
	t.nodes.DescendFunc(btreemap.LE(key), btreemap.Min[K](), func(_ K, found V) bool {
		value = found
		return false
	})
	return value
}

func (t *tree[K, V]) All() iter.Seq2[K, V] {
	return t.nodes.Ascend(btreemap.Min[K](), btreemap.Max[K]())
}

func (t *tree[K, V]) From(key K) iter.Seq2[K, V] {
	return t.nodes.Ascend(btreemap.GE(key), btreemap.Max[K]())
}
