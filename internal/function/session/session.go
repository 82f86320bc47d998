// Package session has the functions that tell of the connection, and those that read and change its settings.
package session

import (
	"fmt"
	"runtime"
	"strconv"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	identity := func(name string, result *types.Type, part func(function.Identity) types.Value) {
		r.Func(name, result, function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
			return part(call.Session.Identity()), nil
		})).Stable()
	}
	identity("current_database", types.Name, func(id function.Identity) types.Value {
		return types.TextValue(id.Database)
	})
	identity("pg_backend_pid", types.Int4, func(id function.Identity) types.Value {
		return types.IntValue(int64(id.ProcessID))
	})
	identity("current_user", types.Name, func(id function.Identity) types.Value { return types.TextValue(id.User) })
	identity("session_user", types.Name, func(id function.Identity) types.Value {
		return types.TextValue(id.SessionUser)
	})
	registerEndpoints(r)
	r.Func("current_query", types.Text, function.PerRow(currentQuery)).Volatile().OnNulls()
	r.Func("version", types.Text, function.PerRow(version)).Stable()
	r.Func("current_schema", types.Name, function.PerRow(currentSchema)).Stable()
	r.Func("current_schemas", types.ArrayOf(types.Name), function.PerRow(currentSchemas), types.Bool).Stable()
	r.Func("current_setting", types.Text, function.PerRow(currentSetting), types.Text).Stable()
	r.Func("current_setting", types.Text, function.PerRow(currentSetting), types.Text, types.Bool).Stable()
	r.Func("set_config", types.Text, function.PerRow(setConfig), types.Text, types.Text, types.Bool).
		WithEffects().OnNulls()
}

// version starts as PostgreSQL's does, since clients read the number from it.
func version(call *function.Call, _ []types.Value) (types.Value, error) {
	number, err := call.Session.Setting("server_version")
	return types.TextValue(fmt.Sprintf("PostgreSQL %s (qserver %s) on %s-%s, compiled by %s, %d-bit",
		number, call.Session.Identity().ServerVersion, runtime.GOARCH,
		runtime.GOOS, runtime.Version(), strconv.IntSize)), err
}

func currentQuery(call *function.Call, _ []types.Value) (types.Value, error) {
	if text := call.Session.Request(); text != "" {
		return types.TextValue(text), nil
	}
	return types.Null(), nil
}

func currentSchema(call *function.Call, _ []types.Value) (types.Value, error) {
	if path := call.Session.SchemaPath(false); len(path) > 0 {
		return types.TextValue(path[0]), nil
	}
	return types.Null(), nil
}

func currentSchemas(call *function.Call, args []types.Value) (types.Value, error) {
	var names []types.Value
	for _, name := range call.Session.SchemaPath(args[0].Bool()) {
		names = append(names, types.TextValue(name))
	}
	return types.ListOf(names).Value(), nil
}

func currentSetting(call *function.Call, args []types.Value) (types.Value, error) {
	value, err := call.Session.Setting(args[0].Bytes)
	if missingOK := len(args) > 1 && args[1].Bool(); missingOK && pgerr.Is(err, pgerr.UndefinedObject) {
		return types.Null(), nil
	}
	return types.TextValue(value), err
}

func setConfig(call *function.Call, args []types.Value) (types.Value, error) {
	if args[0].Null {
		return types.Value{}, pgerr.New(pgerr.NullValueNotAllowed, "SET requires parameter name")
	}
	if err := call.Session.Configure(args[0].Bytes, args[1], args[2].Bool()); err != nil {
		return types.Value{}, err
	}
	return currentSetting(call, args[:1])
}
