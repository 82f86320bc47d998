package types

import (
	"net/netip"

	"qserver/internal/pgerr"
	"qserver/internal/types/network"
)

// The network address types. An inet and a cidr are stored alike, and a MAC address is its bytes.
var (
	Inet = builtin(Type{
		OID: 869, ArrayOID: 1041, Name: "inet", SQLName: "inet", Rep: RepBytes,
		Category: CategoryNetwork, Preferred: true, Length: -1, codec: inetCodec{},
	})
	CIDR = builtin(Type{
		OID: 650, ArrayOID: 651, Name: "cidr", SQLName: "cidr", Rep: RepBytes,
		Category: CategoryNetwork, Length: -1, codec: inetCodec{isNetwork: true},
	})
	MacAddr = builtin(Type{
		OID: 829, ArrayOID: 1040, Name: "macaddr", SQLName: "macaddr", Rep: RepBytes,
		Category: CategoryUser, Length: network.MACBytes, codec: macAddrCodec{},
	})
	MacAddr8 = builtin(Type{
		OID: 774, ArrayOID: 775, Name: "macaddr8", SQLName: "macaddr8", Rep: RepBytes,
		Category: CategoryUser, Length: network.MAC8Bytes, codec: macAddrCodec{},
	})
)

// InetValue returns a value of inet or cidr.
func InetValue(p netip.Prefix) Value { return TextValue(AsText(network.AppendStored(nil, p))) }

type inetCodec struct {
	// isNetwork refuses an address that has bits beyond its mask.
	isNetwork bool
}

const bitsBeyondMask = "Value has bits set to right of mask."

func (c inetCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	parse := network.ParseInet
	if c.isNetwork {
		parse = network.ParseCIDR
	}
	switch p, ok := parse(text); {
	case !ok:
		return Value{}, invalidInput(t, text)
	case c.isNetwork && p != p.Masked():
		return Value{}, pgerr.New(pgerr.InvalidTextRepresentation, `invalid cidr value: "%s"`, text).
			WithDetail(bitsBeyondMask)
	default:
		return InetValue(p), nil
	}
}

func (c inetCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	if c.isNetwork {
		return network.AppendWithMask(dst, network.Load(v.Bytes))
	}
	return network.AppendInet(dst, network.Load(v.Bytes))
}

// parseBinary reads the family, the mask's length, a byte that tells cidr from inet, and the address after its size.
func (c inetCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	const headerBytes = 4
	if len(data) < headerBytes {
		return Value{}, requireSize(data, headerBytes)
	}
	invalid := func(part string) (Value, error) {
		return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, `invalid %s in external "%s" value`, part, t)
	}
	family, bits, size := data[0], int(data[1]), 4
	if family == network.FamilyIPv6 {
		size = 16
	}
	switch {
	case family != network.FamilyIPv4 && family != network.FamilyIPv6:
		return invalid("address family")
	case bits > 8*size:
		return invalid("bits")
	case int(data[3]) != size:
		return invalid("length")
	case len(data) != headerBytes+size:
		return Value{}, requireSize(data, headerBytes+size)
	}
	address, _ := netip.AddrFromSlice(data[headerBytes:])
	p := netip.PrefixFrom(address, bits)
	if c.isNetwork && p != p.Masked() {
		return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, `invalid external "cidr" value`).
			WithDetail(bitsBeyondMask)
	}
	return InetValue(p), nil
}

func (c inetCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	p := network.Load(v.Bytes)
	dst = append(dst, network.Family(p.Addr()), byte(p.Bits()), byte(BoolValue(c.isNetwork).Word))
	return network.AppendBytes(append(dst, byte(p.Addr().BitLen()/8)), p.Addr())
}

type macAddrCodec struct{ byteaCodec }

func (macAddrCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	parse := network.ParseMAC
	if t.Length == network.MAC8Bytes {
		parse = network.ParseMAC8
	}
	address, err := parse(text)
	return TextValue(address), err
}

func (macAddrCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return network.AppendMAC(dst, v.Bytes)
}

func (macAddrCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if t.Length == network.MAC8Bytes && len(data) == network.MACBytes {
		return TextValue(network.WidenMAC(string(data))), nil
	}
	return TextValue(string(data)), requireSize(data, int(t.Length))
}
