package sqldiff

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// decoder turns a value in binary format into PostgreSQL's text for it, so that
// one recorded answer checks both formats. It takes only the very bytes that
// PostgreSQL would send.
type decoder func(*payload) string

// text decodes a value. Malformed bytes give a text that no right answer has.
func (decode decoder) text(value []byte) string {
	in := payload{rest: value}
	if text := decode(&in); !in.malformed && len(in.rest) == 0 {
		return text
	}
	return fmt.Sprintf("<malformed binary value %x>", value)
}

// payload is the unread part of a binary value. Reading past its end gives zeros.
type payload struct {
	rest      []byte
	malformed bool
}

func (p *payload) require(condition bool) { p.malformed = p.malformed || !condition }

func (p *payload) take(count int) []byte {
	if count > len(p.rest) {
		p.malformed = true
		return make([]byte, count)
	}
	taken := p.rest[:count]
	p.rest = p.rest[count:]
	return taken
}

func (p *payload) int16() int16 { return int16(binary.BigEndian.Uint16(p.take(2))) }
func (p *payload) int32() int32 { return int32(binary.BigEndian.Uint32(p.take(4))) }
func (p *payload) int64() int64 { return int64(binary.BigEndian.Uint64(p.take(8))) }
func (p *payload) text() string { return string(p.take(len(p.rest))) }

var decoders = map[uint32]decoder{
	pgtype.BoolOID: decodeBool,
	pgtype.Int2OID: func(p *payload) string { return fmt.Sprint(p.int16()) },
	pgtype.Int4OID: func(p *payload) string { return fmt.Sprint(p.int32()) },
	pgtype.Int8OID: func(p *payload) string { return fmt.Sprint(p.int64()) },
	pgtype.OIDOID:  func(p *payload) string { return fmt.Sprint(uint32(p.int32())) },
	pgtype.Float4OID: func(p *payload) string {
		return floatText(float64(math.Float32frombits(uint32(p.int32()))), 32, 1e6)
	},
	pgtype.Float8OID:  func(p *payload) string { return floatText(math.Float64frombits(uint64(p.int64())), 64, 1e15) },
	pgtype.NumericOID: decodeNumeric,
	pgtype.TextOID:    (*payload).text,
	pgtype.VarcharOID: (*payload).text,
	pgtype.BPCharOID:  (*payload).text,
	pgtype.NameOID:    (*payload).text,
	pgtype.JSONOID:    (*payload).text,
	pgtype.JSONBOID:   decodeJSONB,
	pgtype.ByteaOID:   func(p *payload) string { return `\x` + hex.EncodeToString(p.take(len(p.rest))) },
	pgtype.UUIDOID: func(p *payload) string {
		return fmt.Sprintf("%x-%x-%x-%x-%x", p.take(4), p.take(2), p.take(2), p.take(2), p.take(6))
	},
	pgtype.DateOID:        decodeDate,
	pgtype.TimeOID:        func(p *payload) string { return clockText(uint64(p.int64())) },
	pgtype.TimestampOID:   func(p *payload) string { return timestampText(p.int64(), "") },
	pgtype.TimestamptzOID: func(p *payload) string { return timestampText(p.int64(), "+00") },
	pgtype.IntervalOID:    decodeInterval,
	pgtype.InetOID:        inetDecoder(false),
	pgtype.CIDROID:        inetDecoder(true),
	pgtype.MacaddrOID:     macDecoder(6),
	pgtype.Macaddr8OID:    macDecoder(8),
	pgtype.BitOID:         decodeBits,
	pgtype.VarbitOID:      decodeBits,
	pgtype.PointOID:       decodePoint,
	moneyOID:              decodeMoney,
}

// decoderFor returns nil for a type that has to be fetched as text: one with no
// decoder, or one whose text depends on a setting that has been changed.
func (c *Conn) decoderFor(oid uint32) decoder {
	if known, ok := c.types.TypeForOID(oid); ok {
		if decode := c.containerDecoder(known.Codec); decode != nil {
			return decode
		}
	}
	isoDates := strings.HasPrefix(c.wire.ParameterStatus("DateStyle"), "ISO")
	switch {
	case (oid == pgtype.DateOID || oid == pgtype.TimestampOID) && !isoDates,
		oid == pgtype.TimestamptzOID && (!isoDates || c.wire.ParameterStatus("TimeZone") != "UTC"),
		oid == pgtype.IntervalOID && c.wire.ParameterStatus("IntervalStyle") != "postgres":
		return nil
	}
	return decoders[oid]
}

// encode gives a parameter in binary, if that form means exactly what the text does.
func (c *Conn) encode(oid uint32, text string) ([]byte, bool) {
	known, ok := c.types.TypeForOID(oid)
	decode := c.decoderFor(oid)
	if !ok || decode == nil {
		return nil, false
	}
	value, err := known.Codec.DecodeValue(c.types, oid, pgtype.TextFormatCode, []byte(text))
	if err != nil {
		return nil, false
	}
	encoded, err := c.types.Encode(oid, pgtype.BinaryFormatCode, value, []byte{})
	return encoded, err == nil && encoded != nil && decode.text(encoded) == text
}

func decodeBool(p *payload) string {
	value := p.take(1)[0]
	p.require(value <= 1)
	if value == 1 {
		return "t"
	}
	return "f"
}

func decodeJSONB(p *payload) string {
	const version = 1
	p.require(p.take(1)[0] == version)
	return p.text()
}

func floatText(value float64, bits int, exponentFrom float64) string {
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size >= exponentFrom:
		return strconv.FormatFloat(value, 'e', -1, bits)
	case size < 1:
		return strconv.FormatFloat(value, 'g', -1, bits)
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

var (
	numericSigns    = map[uint16]string{0x0000: "", 0x4000: "-"}
	numericSpecials = map[uint16]string{0xC000: "NaN", 0xD000: "Infinity", 0xF000: "-Infinity"}
)

// decodeNumeric reads digits of base 10,000; weight is the power of the first.
func decodeNumeric(p *payload) string {
	count, weight, sign, scale := int(uint16(p.int16())), int(p.int16()), uint16(p.int16()), int(uint16(p.int16()))
	if special, ok := numericSpecials[sign]; ok {
		return special
	}
	prefix, known := numericSigns[sign]
	p.require(known && (count > 0 || weight == 0 && sign == 0))
	var digits strings.Builder
	digits.WriteString(strings.Repeat("0000", max(-weight-1, 0)))
	for i := range count {
		digit := p.int16()
		p.require(0 <= digit && digit < 10000 && (digit != 0 || 0 < i && i < count-1))
		fmt.Fprintf(&digits, "%04d", digit)
	}
	point := 4 * max(weight+1, 0)
	padded := digits.String() + strings.Repeat("0", point+scale)
	p.require(strings.Trim(padded[point+scale:], "0") == "")
	whole := strings.TrimLeft(padded[:point], "0")
	if whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(prefix+whole+"."+padded[point:point+scale], ".")
}

func arrayDecoder(elementOID uint32, element decoder) decoder {
	const maxDimensions = 6
	if element == nil {
		return nil
	}
	return func(p *payload) string {
		dimensions, _, oid := p.int32(), p.int32(), uint32(p.int32())
		p.require(oid == elementOID && 0 <= dimensions && dimensions <= maxDimensions)
		if p.malformed || dimensions == 0 {
			return "{}"
		}
		lengths, bounds, showBounds := make([]int, dimensions), "", false
		for i := range lengths {
			lengths[i] = int(p.int32())
			lower := int(p.int32())
			p.require(lengths[i] > 0)
			bounds += fmt.Sprintf("[%d:%d]", lower, lower+lengths[i]-1)
			showBounds = showBounds || lower != 1
		}
		if showBounds {
			return bounds + "=" + arrayText(p, lengths, element)
		}
		return arrayText(p, lengths, element)
	}
}

func arrayText(p *payload, lengths []int, element decoder) string {
	if len(lengths) == 0 {
		return elementText(p, element)
	}
	var items []string
	for len(items) < lengths[0] && !p.malformed {
		items = append(items, arrayText(p, lengths[1:], element))
	}
	return "{" + strings.Join(items, ",") + "}"
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func elementText(p *payload, element decoder) string {
	size := int(p.int32())
	p.require(-1 <= size && size <= len(p.rest))
	if p.malformed || size < 0 {
		return nullText
	}
	text := element.text(p.take(size))
	if text == "" || strings.EqualFold(text, nullText) || strings.ContainsAny(text, "{},\"\\ \t\n\r\v\f") {
		return `"` + elementEscaper.Replace(text) + `"`
	}
	return text
}
