package storage

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"runtime"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

const objectsPerBatch = 128

// objectBatch is some records of catalog objects. Decoding them is half of a start that has
// many partitions, so other cores do that while the batches before are added to their catalogs.
type objectBatch struct {
	databases []types.OID
	records   [][]byte

	decoded chan struct{}
	objects []catalog.Object
	err     error
}

func (b *objectBatch) decode(respell catalog.Respell) {
	defer close(b.decoded)
	defer catchPanic(&b.err)
	b.objects = make([]catalog.Object, len(b.records))
	for i := 0; i < len(b.records) && b.err == nil; i++ {
		b.objects[i], b.err = catalog.Decode(b.records[i], respell)
	}
}

// readObject takes in the record of an object, which is in its catalog after addObjects(0).
func (r *recovery) readObject(key, value []byte) error {
	b := &r.filling
	b.databases = append(b.databases, types.OID(binary.BigEndian.Uint32(key[1:])))
	if b.records = append(b.records, bytes.Clone(value)); len(b.records) < objectsPerBatch {
		return nil
	}
	return r.addObjects(runtime.GOMAXPROCS(0))
}

// addObjects adds the objects that were read, in order, until no more than some batches are left.
func (r *recovery) addObjects(left int) error {
	if len(r.filling.records) > 0 {
		full := r.filling
		full.decoded = make(chan struct{})
		r.decoding, r.filling = append(r.decoding, &full), objectBatch{}
		go full.decode(r.respell)
	}
	for ; len(r.decoding) > left; r.decoding = r.decoding[1:] {
		b := r.decoding[0]
		if <-b.decoded; b.err != nil {
			return b.err
		}
		start := 0
		for i, object := range b.objects {
			if relation, isRelation := object.(*catalog.Relation); isRelation {
				r.shareColumns(relation)
				r.state.tables.set(relation.ID, newVersion())
			}
			if end := i + 1; end == len(b.objects) || b.databases[end] != b.databases[i] {
				r.addToCatalog(b.databases[i], b.objects[start:end])
				start = end
			}
		}
		r.decoding[0] = nil
	}
	return nil
}

// shareColumns has a partition use the columns of the sibling before it, if they are the same. An edit clones them.
func (r *recovery) shareColumns(relation *catalog.Relation) {
	if relation.Bound == nil {
		return
	}
	if earlier := r.siblingColumns[relation.Bound.Parent]; reflect.DeepEqual(earlier, relation.Columns) {
		relation.Columns = slices.Clip(earlier)
	} else {
		r.siblingColumns[relation.Bound.Parent] = relation.Columns
	}
}
