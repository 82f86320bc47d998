package network

import (
	"encoding/binary"
	"math"
	"math/bits"
	"net/netip"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/network"
)

func registerArithmetic(r *function.Registry) {
	r.Operator("~", types.Inet, mapping(func(p netip.Prefix) netip.Prefix {
		return netip.PrefixFrom(inverted(p.Addr()), p.Bits())
	}), types.Inet)
	r.Operator("&", types.Inet, logical("AND", and), types.Inet, types.Inet)
	r.Operator("|", types.Inet, logical("OR", or), types.Inet, types.Inet)
	r.Operator("+", types.Inet, withNumber(0, offset), types.Inet, types.Int8)
	r.Operator("+", types.Inet, withNumber(1, offset), types.Int8, types.Inet)
	r.Operator("-", types.Inet, withNumber(0, func(p netip.Prefix, n int64) (netip.Prefix, error) {
		return offset(p, -n)
	}), types.Inet, types.Int8)
	r.Operator("-", types.Int8, function.Row2(distance), types.Inet, types.Inet)
}

func and(a, b byte) byte { return a & b }

func or(a, b byte) byte { return a | b }

func not(a, _ byte) byte { return ^a }

// inFamilyOf returns an address of the same family as another. That of IPv4 is the last four bytes.
func inFamilyOf(other netip.Addr, all [16]byte) netip.Addr {
	if other.Is4() {
		return netip.AddrFrom4([4]byte(all[12:]))
	}
	return netip.AddrFrom16(all)
}

// bytewise combines two addresses of one family.
func bytewise(a, b netip.Addr, combine func(a, b byte) byte) netip.Addr {
	result, other := a.As16(), b.As16()
	for i := range result {
		result[i] = combine(result[i], other[i])
	}
	return inFamilyOf(a, result)
}

func inverted(address netip.Addr) netip.Addr { return bytewise(address, address, not) }

func errDifferentSizes(operation string) error {
	return pgerr.New(pgerr.InvalidParameterValue, "cannot %s inet values of different sizes", operation)
}

func logical(operation string, combine func(a, b byte) byte) function.Implementation {
	return combining(func(a, b netip.Prefix) (netip.Prefix, error) {
		if !isSameFamily(a, b) {
			return a, errDifferentSizes(operation)
		}
		return netip.PrefixFrom(bytewise(a.Addr(), b.Addr(), combine), max(a.Bits(), b.Bits())), nil
	})
}

var errOutOfRange = pgerr.New(pgerr.NumericValueOutOfRange, "result is out of range")

// number returns an address as an unsigned integer of 128 bits.
func number(address netip.Addr) (high, low uint64) {
	all := address.As16()
	if address.Is4() {
		return 0, uint64(binary.BigEndian.Uint32(all[12:]))
	}
	return binary.BigEndian.Uint64(all[:]), binary.BigEndian.Uint64(all[8:])
}

func offset(p netip.Prefix, n int64) (netip.Prefix, error) {
	high, low := number(p.Addr())
	low, carry := bits.Add64(low, uint64(n), 0)
	high, carry = bits.Add64(high, uint64(n>>63), carry)
	// Adding a negative number carries, unless the sum is below zero.
	if (carry == 1) != (n < 0) || (p.Addr().Is4() && low > math.MaxUint32) {
		return p, errOutOfRange
	}
	var all [16]byte
	binary.BigEndian.PutUint64(all[:], high)
	binary.BigEndian.PutUint64(all[8:], low)
	return netip.PrefixFrom(inFamilyOf(p.Addr(), all), p.Bits()), nil
}

// distance subtracts modulo 2^128, as PostgreSQL does.
func distance(to, from string) (int64, error) {
	a, b := network.Load(to), network.Load(from)
	if !isSameFamily(a, b) {
		return 0, errDifferentSizes("subtract")
	}
	aHigh, aLow := number(a.Addr())
	bHigh, bLow := number(b.Addr())
	low, borrow := bits.Sub64(aLow, bLow, 0)
	if high, _ := bits.Sub64(aHigh, bHigh, borrow); int64(high) != int64(low)>>63 {
		return 0, errOutOfRange
	}
	return int64(low), nil
}
