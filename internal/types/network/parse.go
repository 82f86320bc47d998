package network

import (
	"encoding/hex"
	"net/netip"
	"strconv"
	"strings"
)

const (
	ipv4Bytes = 4
	ipv4Bits  = 8 * ipv4Bytes
)

// ParseInet reads an address, and the length of a mask if there is one. The octets that the mask does not cover may be
// left out, as in 10/8.
func ParseInet(text string) (netip.Prefix, bool) {
	if strings.Contains(text, ":") {
		return parseIPv6(text)
	}
	written, mask, hasMask := strings.Cut(text, "/")
	octets, count := parseOctets(strings.TrimSuffix(written, "."))
	bits := ipv4Bits
	if hasMask {
		bits = parseNumber(mask, ipv4Bits)
	}
	return netip.PrefixFrom(netip.AddrFrom4(octets), bits), count > 0 && bits >= 0 && bits/8 <= count
}

// ParseCIDR reads a network. Without a mask, an IPv4 network has that of its class, or one that covers all the octets
// that are written. The caller checks that no bit lies beyond the mask.
func ParseCIDR(text string) (netip.Prefix, bool) {
	if strings.Contains(text, ":") {
		return parseIPv6(text)
	}
	written, mask, hasMask := strings.Cut(text, "/")
	octets, count := parseOctets(written)
	if digits, isHex := strings.CutPrefix(strings.ToLower(written), "0x"); isHex {
		if decoded, err := hex.DecodeString(digits + "0"[:len(digits)%2]); err == nil && len(decoded) <= ipv4Bytes {
			count = copy(octets[:], decoded)
		}
	}
	bits := classfulBits(octets[0], count)
	if hasMask {
		bits = parseNumber(mask, ipv4Bits)
	}
	return netip.PrefixFrom(netip.AddrFrom4(octets), bits), count > 0 && bits >= 0
}

func classfulBits(first byte, octets int) int {
	const classB, classC, multicast, reserved = 128, 192, 224, 240
	switch {
	case first >= reserved:
		return ipv4Bits
	case first == multicast && octets == 1:
		return 4
	case first >= classC && first < multicast:
		return 8 * max(3, octets)
	case first >= classB && first < classC:
		return 8 * max(2, octets)
	}
	return 8 * octets
}

// parseOctets reads up to four numbers with dots between them. The count is 0 for any other text.
func parseOctets(text string) (octets [ipv4Bytes]byte, count int) {
	for part := range strings.SplitSeq(text, ".") {
		n := parseNumber(part, 0xFF)
		if n < 0 || count == len(octets) {
			return [ipv4Bytes]byte{}, 0
		}
		octets[count] = byte(n)
		count++
	}
	return octets, count
}

// parseNumber reads decimal digits, and returns -1 for anything else or for a number past a limit.
func parseNumber(text string, limit uint64) int {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || n > limit {
		return -1
	}
	return int(n)
}

func parseIPv6(text string) (netip.Prefix, bool) {
	written, mask, hasMask := strings.Cut(text, "/")
	last := strings.LastIndexByte(written, ':')
	switch tail := written[last+1:]; {
	case strings.Contains(tail, ".") && (hasMask || !strings.HasSuffix(tail, ".")):
		written = written[:last+1] + withAllOctets(tail)
	case hasMask && tail == "" && last > 0 && written[last-1] != ':':
		written = written[:last]
	}
	if !hasMask {
		mask = "128"
	}
	p, err := netip.ParsePrefix(written + "/" + mask)
	return p, err == nil && p.Addr().Is6()
}

// withAllOctets writes 0 for each octet that the IPv4 end of an IPv6 address leaves out.
func withAllOctets(text string) string {
	octets := strings.Split(text, ".")
	octets = append(octets, make([]string, max(0, ipv4Bytes-len(octets)))...)
	for i, octet := range octets {
		if octet == "" {
			octets[i] = "0"
		}
	}
	return strings.Join(octets, ".")
}
