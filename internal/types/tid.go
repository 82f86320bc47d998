package types

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"qserver/internal/types/decimal"
)

// Tid is the type of ctid. Its word is a page number above a 16-bit offset, so words order as the values do.
var Tid = builtin(Type{
	OID: 27, ArrayOID: 1010, Name: "tid", SQLName: "tid", Rep: RepInt,
	Category: CategoryUser, Length: tidBytes, codec: tidCodec{},
})

const tidBytes, tidOffsetBits = 6, 16

// TidWord returns the word of a tid.
func TidWord(page uint32, offset uint16) int64 { return int64(page)<<tidOffsetBits | int64(offset) }

// Tid returns the parts of a tid.
func (v Value) Tid() (page uint32, offset uint16) {
	return uint32(v.Word >> tidOffsetBits), uint16(v.Word)
}

type tidCodec struct{}

// parseText is as lax as PostgreSQL: it ignores what stands outside the parentheses, and reads no digits as 0.
func (tidCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	pair, _, isClosed := strings.Cut(text, ")")
	_, pair, isOpened := strings.Cut(pair, "(")
	first, second, isPair := strings.Cut(pair, ",")
	within := func(number string, low, high int64) (int64, bool) {
		n, err := strconv.ParseInt(strings.TrimLeft(number, decimal.Whitespace), 10, 64)
		return n, number == "" || (err == nil && low <= n && n <= high)
	}
	page, isPage := within(first, math.MinInt32, math.MaxUint32)
	offset, isOffset := within(second, 0, math.MaxUint16)
	if !isClosed || !isOpened || !isPair || !isPage || !isOffset {
		return Value{}, invalidInput(t, text)
	}
	return IntValue(TidWord(uint32(page), uint16(offset))), nil
}

func (tidCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	page, offset := v.Tid()
	dst = strconv.AppendUint(append(dst, '('), uint64(page), 10)
	return append(strconv.AppendUint(append(dst, ','), uint64(offset), 10), ')')
}

func (tidCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, tidBytes); err != nil {
		return Value{}, err
	}
	return IntValue(TidWord(binary.BigEndian.Uint32(data), binary.BigEndian.Uint16(data[4:]))), nil
}

func (tidCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	page, offset := v.Tid()
	return binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint32(dst, page), offset)
}
