package parser

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// walk visits a message and all beneath it, parents first. It goes by
// reflection, and so is kept off the path of plain PostgreSQL statements.
func walk(message proto.Message, visit func(proto.Message)) {
	visit(message)
	reflected := message.ProtoReflect()
	if node, isNode := message.(*pg.Node); isNode {
		// Asking for the one field that is set spares a look at hundreds.
		if node.GetNode() != nil {
			field := reflected.WhichOneof(reflected.Descriptor().Oneofs().Get(0))
			walk(reflected.Get(field).Message().Interface(), visit)
		}
		return
	}
	reflected.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				walk(value.List().Get(i).Message().Interface(), visit)
			}
		default:
			walk(value.Message().Interface(), visit)
		}
		return true
	})
}

// relocate changes every known location in a tree.
func relocate(root proto.Message, move func(int32) int32) {
	walk(root, func(message proto.Message) {
		reflected := message.ProtoReflect()
		field := reflected.Descriptor().Fields().ByName("location")
		if field != nil && field.Kind() == protoreflect.Int32Kind && reflected.Get(field).Int() >= 0 {
			reflected.Set(field, protoreflect.ValueOfInt32(move(int32(reflected.Get(field).Int()))))
		}
	})
}

// SameTree reports whether two trees differ only in where they stand.
func SameTree(a, b *pg.Node) bool {
	unplaced := func(node *pg.Node) proto.Message {
		clone := proto.Clone(node)
		relocate(clone, func(int32) int32 { return 0 })
		return clone
	}
	return proto.Equal(unplaced(a), unplaced(b))
}
