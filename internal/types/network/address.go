// Package network reads, writes and stores IP addresses and networks, and reads MAC addresses.
//
// An inet or cidr value is a netip.Prefix, whose address an inet may have bits of beyond the mask. The spellings are
// PostgreSQL's, which has more than net/netip does.
package network

import (
	"encoding/binary"
	"net/netip"
	"strconv"
)

// The address families, as the binary format numbers them.
const (
	FamilyIPv4 = 2
	FamilyIPv6 = 3
)

// Family returns FamilyIPv4 or FamilyIPv6.
func Family(address netip.Addr) byte {
	if address.Is4() {
		return FamilyIPv4
	}
	return FamilyIPv6
}

// AppendBytes appends the 4 or 16 bytes of an address.
func AppendBytes(dst []byte, address netip.Addr) []byte {
	all := address.As16()
	return append(dst, all[len(all)-address.BitLen()/8:]...)
}

// AppendStored appends the family, the network, the length of the mask and the address. Those bytes order as the
// values do, so that storage, sorts and joins take them for plain strings.
func AppendStored(dst []byte, p netip.Prefix) []byte {
	dst = AppendBytes(append(dst, Family(p.Addr())), p.Masked().Addr())
	return AppendBytes(append(dst, byte(p.Bits())), p.Addr())
}

// Load reads what AppendStored wrote. The empty bytes beneath a NULL read as 0.0.0.0/0.
func Load(stored string) netip.Prefix {
	if stored == "" {
		return netip.PrefixFrom(netip.IPv4Unspecified(), 0)
	}
	half := len(stored) / 2
	address, _ := netip.AddrFromSlice([]byte(stored[half+1:]))
	return netip.PrefixFrom(address, int(stored[half]))
}

// AppendHost appends an address without its mask.
func AppendHost(dst []byte, address netip.Addr) []byte {
	// Unlike net/netip, PostgreSQL still writes the obsolete IPv4-compatible addresses with dots.
	if all := address.As16(); [12]byte(all[:]) == [12]byte{} && all[12]|all[13] != 0 {
		return netip.AddrFrom4([4]byte(all[12:])).AppendTo(append(dst, "::"...))
	}
	return address.AppendTo(dst)
}

// AppendWithMask appends an address and the length of its mask.
func AppendWithMask(dst []byte, p netip.Prefix) []byte {
	return appendMask(AppendHost(dst, p.Addr()), p)
}

func appendMask(dst []byte, p netip.Prefix) []byte {
	return strconv.AppendInt(append(dst, '/'), int64(p.Bits()), 10)
}

// AppendInet appends an address, with its mask unless that covers it.
func AppendInet(dst []byte, p netip.Prefix) []byte {
	if p.IsSingleIP() {
		return AppendHost(dst, p.Addr())
	}
	return AppendWithMask(dst, p)
}

// AppendAbbreviated appends a network without the parts that lie beyond its mask, as 10.1/16.
func AppendAbbreviated(dst []byte, p netip.Prefix) []byte {
	all := p.Addr().AsSlice()
	if p.Addr().Is4() {
		return appendMask(appendOctets(dst, all[:max(1, (p.Bits()+7)/8)]), p)
	}
	groups := make([]uint16, max(2, (p.Bits()+15)/16))
	for i := range groups {
		groups[i] = binary.BigEndian.Uint16(all[2*i:])
	}
	const ipv4Group = 6
	from, to := longestZeros(groups)
	if len(groups) <= ipv4Group || from > 0 || (to != ipv4Group && !p.Addr().Is4In6()) {
		return appendMask(appendGroups(dst, groups, from, to), p)
	}
	if dst = append(dst, "::"...); p.Addr().Is4In6() {
		dst = append(dst, "ffff:"...)
	}
	return appendMask(appendOctets(dst, all[2*ipv4Group:max(2*ipv4Group+2, (p.Bits()+7)/8)]), p)
}

func appendOctets(dst, octets []byte) []byte {
	for _, octet := range octets {
		dst = append(strconv.AppendUint(dst, uint64(octet), 10), '.')
	}
	return dst[:len(dst)-1]
}

// longestZeros returns the first of the longest runs of zeros.
func longestZeros(groups []uint16) (from, to int) {
	start := 0
	for i, group := range groups {
		if group != 0 {
			start = i + 1
		} else if i+1-start > to-from {
			from, to = start, i+1
		}
	}
	return from, to
}

// appendGroups writes :: for groups[from:to].
func appendGroups(dst []byte, groups []uint16, from, to int) []byte {
	for i, group := range groups {
		switch {
		case i == from && from < to:
			dst = append(dst, "::"...)
		case i < from || i >= to:
			if i > 0 && i != to {
				dst = append(dst, ':')
			}
			dst = strconv.AppendUint(dst, uint64(group), 16)
		}
	}
	return dst
}
