package session

import (
	"net/netip"

	"qserver/internal/function"
	"qserver/internal/types"
)

func registerEndpoints(r *function.Registry) {
	add := func(name string, result *types.Type, part func(function.Endpoints) types.Value) {
		r.Func(name, result, function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
			return part(call.Session.Identity().Endpoints), nil
		})).Stable().OnNulls()
	}
	add("inet_client_addr", types.Inet, func(e function.Endpoints) types.Value { return AddressOf(e.Client) })
	add("inet_client_port", types.Int4, func(e function.Endpoints) types.Value { return PortOf(e.Client) })
	add("inet_server_addr", types.Inet, func(e function.Endpoints) types.Value { return AddressOf(e.Server) })
	add("inet_server_port", types.Int4, func(e function.Endpoints) types.Value { return PortOf(e.Server) })
}

// AddressOf returns an endpoint's address as an inet, or NULL if there is none.
func AddressOf(endpoint netip.AddrPort) types.Value {
	if !endpoint.IsValid() {
		return types.Null()
	}
	// A socket that takes both families gives an IPv4 address in IPv6's form.
	address := endpoint.Addr().Unmap()
	return types.InetValue(netip.PrefixFrom(address, address.BitLen()))
}

// PortOf returns an endpoint's port, or NULL if there is none.
func PortOf(endpoint netip.AddrPort) types.Value {
	if !endpoint.IsValid() {
		return types.Null()
	}
	return types.IntValue(int64(endpoint.Port()))
}
