// Package network has the operators, functions and casts of inet, cidr, macaddr and macaddr8.
package network

import (
	"net/netip"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/network"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	r.Comparisons(types.Inet, types.Inet)
	registerContainment(r)
	registerParts(r)
	registerTexts(r)
	registerArithmetic(r)
	registerMACs(r)
}

func contains(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Overlaps(inner)
}

func strictlyContains(outer, inner netip.Prefix) bool {
	return outer.Bits() < inner.Bits() && outer.Overlaps(inner)
}

func registerContainment(r *function.Registry) {
	test := func(holds func(a, b netip.Prefix) bool) function.Implementation {
		return function.Total2(func(a, b string) bool { return holds(network.Load(a), network.Load(b)) })
	}
	for name, holds := range map[string]func(a, b netip.Prefix) bool{
		">>": strictlyContains, ">>=": contains, "&&": netip.Prefix.Overlaps,
		"<<":  func(a, b netip.Prefix) bool { return strictlyContains(b, a) },
		"<<=": func(a, b netip.Prefix) bool { return contains(b, a) },
	} {
		r.Operator(name, types.Bool, test(holds), types.Inet, types.Inet).Safety = function.Leakproof
	}
	r.Func("inet_same_family", types.Bool, test(isSameFamily), types.Inet, types.Inet)
	r.Func("inet_merge", types.CIDR, combining(merge), types.Inet, types.Inet)
}

func isSameFamily(a, b netip.Prefix) bool { return a.Addr().Is4() == b.Addr().Is4() }

// merge returns the smallest network that holds two others.
func merge(a, b netip.Prefix) (netip.Prefix, error) {
	if !isSameFamily(a, b) {
		return a, pgerr.New(pgerr.InvalidParameterValue, "cannot merge addresses from different families")
	}
	for !contains(a, b) {
		a = netip.PrefixFrom(a.Addr(), a.Bits()-1)
	}
	return a.Masked(), nil
}

// giving implements a function that gives an inet or a cidr.
func giving(compute func(args []*vector.Vector, row int) (netip.Prefix, error)) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			p, err := compute(args, row)
			if err != nil {
				return err
			}
			start := len(out.Heap)
			out.Heap = network.AppendStored(out.Heap, p)
			out.EndText(row, start)
		}
		return nil
	})
}

func mapping(compute func(netip.Prefix) netip.Prefix) function.Implementation {
	return giving(func(args []*vector.Vector, row int) (netip.Prefix, error) {
		return compute(network.Load(args[0].Text(row))), nil
	})
}

func combining(compute func(a, b netip.Prefix) (netip.Prefix, error)) function.Implementation {
	return giving(func(args []*vector.Vector, row int) (netip.Prefix, error) {
		return compute(network.Load(args[0].Text(row)), network.Load(args[1].Text(row)))
	})
}

// withNumber implements a function of the address at one position and the integer at the other.
func withNumber(address int, compute func(netip.Prefix, int64) (netip.Prefix, error)) function.Implementation {
	return giving(func(args []*vector.Vector, row int) (netip.Prefix, error) {
		return compute(network.Load(args[address].Text(row)), args[1-address].Words[row])
	})
}

func registerParts(r *function.Registry) {
	r.Cast(types.CIDR, types.Inet, function.Implicit, nil)
	r.Cast(types.Inet, types.CIDR, function.Assignment, mapping(netip.Prefix.Masked))
	r.Func("network", types.CIDR, mapping(netip.Prefix.Masked), types.Inet)
	r.Func("masklen", types.Int4, function.Total1(func(stored string) int64 {
		return int64(network.Load(stored).Bits())
	}), types.Inet)
	r.Func("family", types.Int4, function.Total1(func(stored string) int64 {
		return 4 + 2*function.Bit(network.Load(stored).Addr().Is6())
	}), types.Inet)
	r.Func("broadcast", types.Inet, mapping(func(p netip.Prefix) netip.Prefix {
		return netip.PrefixFrom(bytewise(p.Addr(), inverted(netmask(p)), or), p.Bits())
	}), types.Inet)
	r.Func("netmask", types.Inet, mapping(func(p netip.Prefix) netip.Prefix { return host(netmask(p)) }), types.Inet)
	r.Func("hostmask", types.Inet, mapping(func(p netip.Prefix) netip.Prefix {
		return host(inverted(netmask(p)))
	}), types.Inet)
	r.Func("set_masklen", types.Inet, withNumber(0, withMask), types.Inet, types.Int4)
	r.Func("set_masklen", types.CIDR, withNumber(0, func(p netip.Prefix, bits int64) (netip.Prefix, error) {
		p, err := withMask(p, bits)
		return p.Masked(), err
	}), types.CIDR, types.Int4)
}

func host(address netip.Addr) netip.Prefix { return netip.PrefixFrom(address, address.BitLen()) }

func netmask(p netip.Prefix) netip.Addr {
	ones := bytewise(p.Addr(), inverted(p.Addr()), or)
	return netip.PrefixFrom(ones, p.Bits()).Masked().Addr()
}

// withMask takes -1 for the whole address.
func withMask(p netip.Prefix, bits int64) (netip.Prefix, error) {
	switch {
	case bits == -1:
		return host(p.Addr()), nil
	case bits < 0 || bits > int64(p.Addr().BitLen()):
		return p, pgerr.New(pgerr.InvalidParameterValue, "invalid mask length: %d", bits)
	}
	return netip.PrefixFrom(p.Addr(), int(bits)), nil
}

func registerTexts(r *function.Registry) {
	printing := func(appendText func([]byte, netip.Prefix) []byte) function.Implementation {
		return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Len() {
				start := len(out.Heap)
				out.Heap = appendText(out.Heap, network.Load(args[0].Text(row)))
				out.EndText(row, start)
			}
			return nil
		})
	}
	for _, to := range []*types.Type{types.Text, types.Varchar, types.Bpchar} {
		r.Cast(types.Inet, to, function.Assignment, printing(network.AppendWithMask))
		r.Cast(types.CIDR, to, function.Assignment, printing(network.AppendWithMask))
	}
	r.Func("abbrev", types.Text, printing(network.AppendInet), types.Inet)
	r.Func("abbrev", types.Text, printing(network.AppendAbbreviated), types.CIDR)
	r.Func("host", types.Text, printing(func(dst []byte, p netip.Prefix) []byte {
		return network.AppendHost(dst, p.Addr())
	}), types.Inet)
}
