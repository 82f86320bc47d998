package export

import (
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/types"
)

// node is a column, an array's element or a record's field. An array becomes a
// LIST for each dimension, a record a group, and all else a leaf. So does an
// array or a record that Parquet cannot hold, as its text.
type node struct {
	name     string
	t        *types.Type
	children []*node
	// surveyed says that the Parquet type of the node, or of one below it, depends on the values.
	surveyed bool
	// whyText, unless empty, says which of the values have made it a string.
	whyText string
	// dims is the number of dimensions of the arrays that are not empty, and 0 before the first.
	dims   int
	digits digits
	// folderKey, unless empty, names the folders of a partition key that stays in the files.
	folderKey string

	// leaves are those at or below the node, once it has been built.
	leaves []*leaf
	shape  []types.Dim
}

func newNode(name string, t *types.Type) *node {
	n := &node{name: name, t: t}
	switch {
	case t.Rep == types.RepNumeric:
		n.digits, n.surveyed = declaredDigits(t)
		n.whyText = n.digits.excess()
	case t.IsArray() && !t.IsVector():
		n.children, n.surveyed = []*node{newNode("element", t.Elem)}, true
	case t.IsRecord():
		if _, repeated := repeatedName(t.Fields); repeated {
			n.whyText = "Two fields of a record have the same name."
			break
		}
		for _, field := range t.Fields {
			n.children = append(n.children, newNode(field.Name, field.Type))
		}
		n.surveyed = slices.ContainsFunc(n.children, func(child *node) bool { return child.surveyed })
	}
	return n
}

func (n *node) survey(value types.Value) {
	switch {
	case value.Null || !n.surveyed || n.whyText != "":
	case n.t.Rep == types.RepNumeric:
		n.whyText = n.digits.admit(value.Decimal())
	case n.t.IsArray():
		n.surveyArray(value)
	default:
		packed := value.Bytes
		for _, field := range n.children {
			value, packed = types.CutPacked(packed)
			field.survey(value)
		}
	}
}

func (n *node) surveyArray(value types.Value) {
	var packed string
	n.shape, packed = types.CutDims(n.shape[:0], value)
	switch {
	case len(n.shape) == 0:
		return
	case slices.ContainsFunc(n.shape, func(dim types.Dim) bool { return dim.Lower != 1 }):
		n.whyText = "An array does not start at subscript 1."
	case len(n.shape) > 1 && n.t.Elem.IsJSON():
		n.whyText = "A reader could not tell an array's dimensions from the lists in its documents."
	case n.dims != 0 && n.dims != len(n.shape):
		n.whyText = "The arrays differ in their number of dimensions."
	}
	n.dims = len(n.shape)
	for element := n.children[0]; element.surveyed && packed != ""; {
		value, packed = types.CutPacked(packed)
		element.survey(value)
	}
}

func (n *node) isLeaf() bool { return len(n.children) == 0 || n.whyText != "" }

// noFieldID leaves a node of the schema without a number.
const noFieldID = -1

// build settles the node's Parquet type. Everything in it is optional, as in Spark's own files.
func (n *node) build(column string, env *types.Env) (schema.Node, error) {
	optional := parquet.Repetitions.Optional
	if n.isLeaf() {
		l := newLeaf(n, column, env)
		n.leaves = []*leaf{l}
		return schema.NewPrimitiveNodeLogical(n.name, optional, l.logical, l.physical, l.length, noFieldID)
	}
	var fields schema.FieldList
	for _, child := range n.children {
		field, err := child.build(column, env)
		if err != nil {
			return nil, err
		}
		fields, n.leaves = append(fields, field), append(n.leaves, child.leaves...)
	}
	if n.t.IsRecord() {
		return schema.NewGroupNode(n.name, optional, fields, noFieldID)
	}
	for dim := max(n.dims, 1); dim > 0; dim-- {
		name := n.children[0].name
		if dim == 1 {
			name = n.name
		}
		repeated, err := schema.NewGroupNode("list", parquet.Repetitions.Repeated, fields, noFieldID)
		if err != nil {
			return nil, err
		}
		list, err := schema.NewGroupNodeLogical(name, optional,
			schema.FieldList{repeated}, schema.NewListLogicalType(), noFieldID)
		if err != nil {
			return nil, err
		}
		fields = schema.FieldList{list}
	}
	return fields[0], nil
}

// levels place a value in a nested column, as Parquet has it.
type levels struct {
	// defined counts the optional and repeated nodes above the value that are present.
	defined int16
	// repeated is the depth of the list that the value continues, or 0 if it starts a row.
	repeated int16
	// depth counts the lists above it.
	depth int16
}

// shred hands the parts of a value to the leaves.
func (n *node) shred(value types.Value, at levels) {
	if value.Null {
		n.endAt(at)
		return
	}
	at.defined++
	switch {
	case n.isLeaf():
		n.leaves[0].mark(at)
		n.leaves[0].values.AppendValue(value)
	case n.t.IsRecord():
		packed := value.Bytes
		for _, field := range n.children {
			value, packed = types.CutPacked(packed)
			field.shred(value, at)
		}
	default:
		var packed string
		n.shape, packed = types.CutDims(n.shape[:0], value)
		if len(n.shape) == 0 {
			n.endAt(at)
		} else {
			n.shredList(n.shape, packed, at)
		}
	}
}

// endAt notes a NULL or an empty list.
func (n *node) endAt(at levels) {
	for _, l := range n.leaves {
		l.mark(at)
	}
}

// shredList takes one list of some dimensions from the start of packed elements.
func (n *node) shredList(dims []types.Dim, packed string, at levels) (rest string) {
	at.defined++
	at.depth++
	for range dims[0].Length {
		if len(dims) > 1 {
			inner := at
			inner.defined++
			packed = n.shredList(dims[1:], packed, inner)
		} else {
			var element types.Value
			element, packed = types.CutPacked(packed)
			n.children[0].shred(element, at)
		}
		at.repeated = at.depth
	}
	return packed
}
