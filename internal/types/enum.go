package types

import (
	"cmp"
	"slices"

	"qserver/internal/pgerr"
)

// EnumLabel is one value of an enum type. Its word is what tables store, and
// words order as labels do, so an enum is sorted and compared as a plain
// integer. A label keeps its word for life: words are far apart, to leave room
// for the labels that ALTER TYPE puts between them.
type EnumLabel struct {
	Name string `json:"name"`
	Word int64  `json:"word"`
}

// enumSpacing allows 40 labels to be added at one place, each next to the last.
const enumSpacing = 1 << 40

// InsertEnumLabel returns the labels with a new one at an index. The others keep their words.
func InsertEnumLabel(labels []EnumLabel, index int, name string) ([]EnumLabel, error) {
	label := EnumLabel{Name: name}
	switch {
	case len(labels) == 0:
	case index == len(labels):
		label.Word = labels[index-1].Word + enumSpacing
	case index == 0:
		label.Word = labels[0].Word - enumSpacing
	default:
		before, after := labels[index-1], labels[index]
		label.Word = before.Word + (after.Word-before.Word)/2
		if label.Word == before.Word {
			return nil, pgerr.New(pgerr.ProgramLimitExceeded,
				`no room for another enum label between "%s" and "%s"`, before.Name, after.Name)
		}
	}
	return slices.Concat(labels[:index], []EnumLabel{label}, labels[index:]), nil
}

// EnumSortOrders returns pg_enum.enumsortorder for some labels. As in PostgreSQL, one that was put between
// two others lies halfway, until float4 cannot tell them apart and all are numbered afresh.
func EnumSortOrders(labels []EnumLabel) []float32 {
	halved, renumbered := make([]float32, len(labels)), make([]float32, len(labels))
	for i, label := range labels {
		halved[i], renumbered[i] = float32(float64(label.Word)/enumSpacing+1), float32(i+1)
	}
	if len(slices.Compact(halved)) < len(labels) {
		return renumbered
	}
	return halved
}

// EnumOf returns an enum type. The labels are in order.
func EnumOf(oid, arrayOID OID, name string, labels []EnumLabel) *Type {
	codec := &enumCodec{labels: labels, words: make(map[string]int64, len(labels))}
	for _, label := range labels {
		codec.words[label.Name] = label.Word
	}
	return &Type{
		OID: oid, ArrayOID: arrayOID, Name: name, SQLName: name, Rep: RepInt,
		Category: CategoryEnum, Length: 4, Mod: NoMod, codec: codec,
	}
}

// EnumLabels returns the labels of an enum type in order, and nil for any other type.
func (t *Type) EnumLabels() []EnumLabel {
	if codec, ok := t.codec.(*enumCodec); ok {
		return codec.labels
	}
	return nil
}

type enumCodec struct {
	textCodec
	labels []EnumLabel
	words  map[string]int64
}

func (c *enumCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	word, ok := c.words[text]
	if !ok {
		return Value{}, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input value for enum %s: "%s"`, t, text)
	}
	return IntValue(word), nil
}

// appendText prints nothing for a word without a label, such as one beneath a NULL.
func (c *enumCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	index, found := slices.BinarySearchFunc(c.labels, v.Word, func(label EnumLabel, word int64) int {
		return cmp.Compare(label.Word, word)
	})
	if !found {
		return dst
	}
	return append(dst, c.labels[index].Name...)
}

func (c *enumCodec) appendBinary(t *Type, dst []byte, v Value, env *Env) []byte {
	return c.appendText(t, dst, v, env)
}
