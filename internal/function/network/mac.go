package network

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/network"
)

const (
	// makerBytes of a MAC address name its manufacturer.
	makerBytes = 3
	// localBit, in the first byte, is set in the modified EUI-64 form that IPv6 uses.
	localBit = 0x02
)

func registerMACs(r *function.Registry) {
	for _, t := range []*types.Type{types.MacAddr, types.MacAddr8} {
		r.Comparisons(t, t)
		r.Operator("~", t, function.Total1(func(a string) string { return combineMACs(a, a, not) }), t)
		r.Operator("&", t, function.Total2(func(a, b string) string { return combineMACs(a, b, and) }), t, t)
		r.Operator("|", t, function.Total2(func(a, b string) string { return combineMACs(a, b, or) }), t, t)
		r.Func("trunc", t, function.Total1(func(a string) string {
			return a[:makerBytes] + strings.Repeat("\x00", len(a)-makerBytes)
		}), t)
	}
	r.Cast(types.MacAddr, types.MacAddr8, function.Implicit, function.Total1(network.WidenMAC))
	r.Cast(types.MacAddr8, types.MacAddr, function.Implicit, function.Row1(network.NarrowMAC))
	r.Func("macaddr8_set7bit", types.MacAddr8, function.Total1(func(a string) string {
		return string([]byte{a[0] | localBit}) + a[1:]
	}), types.MacAddr8)
}

func combineMACs(a, b string, combine func(a, b byte) byte) string {
	result := []byte(a)
	for i := range result {
		result[i] = combine(result[i], b[i])
	}
	return string(result)
}
