package sqldiff

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// moneyOID is a type that pgx does not know.
const moneyOID = 790

func decodeMoney(p *payload) string {
	digits, sign := fmt.Sprint(p.int64()), ""
	if unsigned, isNegative := strings.CutPrefix(digits, "-"); isNegative {
		digits, sign = unsigned, "-"
	}
	digits = fmt.Sprintf("%03s", digits)
	units := digits[:len(digits)-2]
	for at := len(units) - 3; at > 0; at -= 3 {
		units = units[:at] + "," + units[at:]
	}
	return sign + "$" + units + "." + digits[len(digits)-2:]
}

func decodePoint(p *payload) string {
	coordinate := func() string { return floatText(math.Float64frombits(uint64(p.int64())), 64, 1e15) }
	return "(" + coordinate() + "," + coordinate() + ")"
}

func decodeBits(p *payload) string {
	length := int(p.int32())
	var digits strings.Builder
	for _, b := range p.take(len(p.rest)) {
		fmt.Fprintf(&digits, "%08b", b)
	}
	text := digits.String()
	if p.require(length >= 0 && len(text) == (length+7)/8*8); p.malformed {
		return ""
	}
	p.require(!strings.Contains(text[length:], "1"))
	return text[:length]
}

func macDecoder(size int) decoder {
	return func(p *payload) string { return net.HardwareAddr(p.take(size)).String() }
}

func inetDecoder(isCIDR bool) decoder {
	const ipv4Family, ipv6Family = 2, 3
	return func(p *payload) string {
		header := p.take(4)
		raw := p.take(int(header[3]))
		address, ok := netip.AddrFromSlice(raw)
		p.require(ok && (header[2] == 1) == isCIDR &&
			(address.Is4() && header[0] == ipv4Family || address.Is6() && header[0] == ipv6Family))
		text := address.String()
		// PostgreSQL writes an IPv4-compatible address with dots.
		if address.Is6() && [12]byte(raw) == [12]byte{} && binary.BigEndian.Uint16(raw[12:]) != 0 {
			text = "::" + net.IP(raw[12:]).String()
		}
		if isCIDR || int(header[1]) != address.BitLen() {
			text += fmt.Sprint("/", header[1])
		}
		return text
	}
}

// sized decodes a value that follows its size.
func (p *payload) sized(decode decoder) string {
	size := int(p.int32())
	if p.require(0 <= size && size <= len(p.rest)); p.malformed {
		return ""
	}
	return decode.text(p.take(size))
}

// rangeDecoder serves the built-in ranges, whose bounds need quotes only for a space.
func rangeDecoder(subtype decoder) decoder {
	const isEmpty, includesLower, includesUpper, lacksLower, lacksUpper = 1, 2, 4, 8, 16
	return func(p *payload) string {
		flags := p.take(1)[0]
		if flags == isEmpty {
			return "empty"
		}
		p.require(flags&isEmpty == 0 && flags < 2*lacksUpper)
		bound := func(lacks byte) string {
			if flags&lacks != 0 {
				return ""
			}
			text := p.sized(subtype)
			if strings.Contains(text, " ") {
				return `"` + text + `"`
			}
			return text
		}
		return fmt.Sprintf("%c%s,%s%c", "(["[flags/includesLower%2], bound(lacksLower), bound(lacksUpper),
			")]"[flags/includesUpper%2])
	}
}

func multirangeDecoder(member decoder) decoder {
	return func(p *payload) string {
		var members []string
		for count := p.int32(); count > 0 && !p.malformed; count-- {
			members = append(members, p.sized(member))
		}
		return "{" + strings.Join(members, ",") + "}"
	}
}

// containerDecoder returns nil unless a codec is that of an array, range or multirange whose parts can be decoded.
func (c *Conn) containerDecoder(codec pgtype.Codec) decoder {
	over := func(part *pgtype.Type, whole func(decoder) decoder) decoder {
		if decode := c.decoderFor(part.OID); decode != nil {
			return whole(decode)
		}
		return nil
	}
	switch codec := codec.(type) {
	case *pgtype.ArrayCodec:
		return arrayDecoder(codec.ElementType.OID, c.decoderFor(codec.ElementType.OID))
	case *pgtype.RangeCodec:
		return over(codec.ElementType, rangeDecoder)
	case *pgtype.MultirangeCodec:
		return over(codec.ElementType, multirangeDecoder)
	}
	return nil
}
