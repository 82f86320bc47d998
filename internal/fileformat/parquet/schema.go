package parquet

import (
	"cmp"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/fileformat"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// maxDepth bounds the nesting of a schema's groups.
const maxDepth = 200

// field is a column of one file.
type field struct {
	name  string
	shape *shape
	// natural is the type that Parquet's stands for, and declared the one that it was exported from, or else the same.
	natural, declared *types.Type
	// untyped marks a field whose type is a stand-in, which gives way to that in another file.
	untyped bool
	// failure is why the field cannot be read, if it cannot.
	failure error
}

// leaf is a stream of values. Beside each, levels say how many of the optional or repeated
// groups around it are defined, and which of the repeated ones it is a new element of.
type leaf struct {
	position int
	physical parquet.Type
	// width is the bytes that a value takes, or 0 for booleans and strings.
	width             int
	logical           schema.LogicalType
	defined, repeated int32
	scalar            scalar
	failure           error
}

type shapeKind uint8

const (
	scalarShape shapeKind = iota
	structShape
	listShape
	mapShape
	variantShape
)

// shape is a part of a field's values, without the groups in which Parquet wraps lists and maps.
type shape struct {
	kind shapeKind
	name string
	// defined is the least definition level at which it is not NULL. At the next, a list or map is not empty.
	defined int32
	// repeated is the repetition level of a list's or map's later elements.
	repeated int32
	// parts are a struct's or variant's members, a list's element, or a map's key and value.
	parts  []*shape
	leaves []*leaf
}

// node is an element of a schema, as it is written.
type node struct {
	name              string
	isRepeated        bool
	isList, isMap     bool
	isVariant         bool
	defined, repeated int32
	children          []*node
	leaves            []*leaf
	failure           error
}

// schemaParser makes a tree of the elements, which are in depth-first order.
type schemaParser struct {
	*footer
	next   int
	leaves []*leaf
}

func (f *footer) parseSchema() ([]*leaf, error) {
	p := &schemaParser{footer: f}
	root, err := p.node(&node{}, 0)
	if err != nil {
		return nil, err
	}
	if p.next != len(f.GetSchema()) {
		return nil, damaged("its schema has elements that belong to no column")
	}
	names := lists.Map(root.children, func(child *node) string { return child.name })
	for i, name := range fileformat.DistinctNames(names) {
		f.fields = append(f.fields, newField(name, root.children[i]))
	}
	return p.leaves, nil
}

func (p *schemaParser) node(parent *node, depth int) (*node, error) {
	switch {
	case p.next == len(p.GetSchema()):
		return nil, damaged("its schema is incomplete")
	case depth > maxDepth:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "its schema nests more than %d levels deep", maxDepth)
	}
	element := p.GetSchema()[p.next]
	p.next++
	n := &node{name: element.Name, defined: parent.defined, repeated: parent.repeated}
	switch repetition := parquet.Repetition(element.GetRepetitionType()); {
	case depth == 0, repetition == parquet.Repetitions.Required:
	case repetition == parquet.Repetitions.Optional:
		n.defined++
	case repetition == parquet.Repetitions.Repeated:
		n.isRepeated, n.defined, n.repeated = true, n.defined+1, n.repeated+1
	default:
		return nil, damaged("its schema has an unknown kind of repetition")
	}
	first := len(p.leaves)
	if depth > 0 && element.GetNumChildren() == 0 && element.IsSetType() {
		p.leaves = append(p.leaves, p.leaf(p.next-1, n))
		n.failure = p.leaves[first].failure
	}
	for range element.GetNumChildren() {
		child, err := p.node(n, depth+1)
		if err != nil {
			return nil, err
		}
		n.children, n.failure = append(n.children, child), cmp.Or(n.failure, child.failure)
	}
	n.leaves = p.leaves[first:]
	if element.IsSetConvertedType() {
		converted := schema.ConvertedType(element.GetConvertedType())
		n.isList = converted == schema.ConvertedTypes.List
		n.isMap = converted == schema.ConvertedTypes.Map || converted == schema.ConvertedTypes.MapKeyValue
	}
	if logical := element.LogicalType; logical != nil {
		n.isList, n.isMap, n.isVariant = logical.IsSetLIST(), logical.IsSetMAP(), logical.IsSetVARIANT()
	}
	n.isVariant = n.isVariant || p.isSparkVariant(n)
	if len(n.leaves) == 0 {
		n.failure = pgerr.Unsupported("a group with no fields")
	}
	return n, nil
}

func (p *schemaParser) leaf(at int, n *node) *leaf {
	element := p.GetSchema()[at]
	l := &leaf{
		position: len(p.leaves), physical: parquet.Type(element.GetType()), defined: n.defined, repeated: n.repeated,
	}
	switch l.physical {
	case parquet.Types.Int32, parquet.Types.Float, parquet.Types.Int64, parquet.Types.Double, parquet.Types.Int96:
		l.width = l.physical.ByteSize()
	case parquet.Types.FixedLenByteArray:
		l.width = int(element.GetTypeLength())
	}
	err := guarded(func() error {
		primitive, err := schema.PrimitiveNodeFromThrift(element)
		if err == nil {
			l.logical = primitive.LogicalType()
		}
		return err
	})
	if err != nil {
		l.failure = pgerr.Unsupported("its Parquet type").WithDetail("%v", err)
	} else if l.scalar = scalarOf(l, p.writer); l.scalar.Type == nil {
		l.failure = pgerr.Unsupported("Parquet's type %s on %s", l.logical, l.physical)
	}
	return l
}

func newField(name string, n *node) *field {
	f := &field{name: name, natural: types.Text, failure: n.failure, untyped: true}
	if f.failure == nil {
		f.shape = n.shape()
		f.natural, f.untyped = types.JSONB, false
		switch first := n.leaves[0]; {
		case f.shape.kind == scalarShape:
			f.natural, f.untyped = first.scalar.Type, first.scalar.onlyNulls
		case f.shape.dimensions() == 1:
			f.natural, f.untyped = types.ArrayOf(first.scalar.Type), first.scalar.onlyNulls
		}
	}
	f.declared = f.natural
	return f
}

// dimensions counts the lists around a scalar. It is 0 for any other shape.
func (s *shape) dimensions() (count int) {
	for ; s.kind == listShape; s = s.parts[0] {
		count++
	}
	if s.kind != scalarShape {
		return 0
	}
	return count
}

// asArray returns the field as an array of several dimensions if it is lists of lists, which are otherwise jsonb, since
// they may be ragged.
func (f *field) asArray() *field {
	if f.failure != nil || f.natural.IsArray() ||
		f.shape.dimensions() == 0 || f.shape.dimensions() > types.MaxArrayDims {
		return f
	}
	t := types.ArrayOf(f.shape.leaves[0].scalar.Type)
	return &field{name: f.name, shape: f.shape, natural: t, declared: t}
}

// shape makes a list of a repeated node that no annotation has claimed.
func (n *node) shape() *shape {
	if n.isRepeated {
		return &shape{
			kind: listShape, name: n.name, defined: n.defined - 1,
			repeated: n.repeated, parts: []*shape{n.single()}, leaves: n.leaves,
		}
	}
	return n.single()
}

// single returns the shape of one occurrence of the node.
func (n *node) single() *shape {
	s := &shape{name: n.name, defined: n.defined, leaves: n.leaves}
	switch {
	case len(n.children) == 0:
	case (n.isList || n.isMap) && len(n.children) == 1 && n.children[0].isRepeated:
		entry := n.children[0]
		s.kind, s.repeated = listShape, entry.repeated
		// Older writers leave out the group around a list's element, which the format tells by these signs.
		if len(entry.children) == 1 && entry.name != "array" &&
			entry.name != n.name+"_tuple" && !entry.children[0].isRepeated {
			s.parts = []*shape{entry.children[0].shape()}
			break
		}
		element := entry.single()
		s.parts = []*shape{element}
		if n.isMap && len(element.parts) == 2 && element.parts[0].kind == scalarShape {
			s.kind, s.parts = mapShape, element.parts
		}
	default:
		s.kind = structShape
		if n.isVariant {
			s.kind = variantShape
		}
		for _, child := range n.children {
			s.parts = append(s.parts, child.shape())
		}
	}
	return s
}
