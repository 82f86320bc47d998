package json

import (
	"errors"
	"sync"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// This file and query.go have the functions behind SQL/JSON syntax. They have no names that a query can call.

// byOptions makes one function for each set of options, so that calls written alike compare equal.
func byOptions[Options comparable](create func(Options) *function.Function) func(Options) *function.Function {
	var mutex sync.Mutex
	made := map[Options]*function.Function{}
	return func(options Options) *function.Function {
		mutex.Lock()
		defer mutex.Unlock()
		if made[options] == nil {
			made[options] = create(options)
		}
		return made[options]
	}
}

// Constructor is the form of a JSON_ARRAY or JSON_OBJECT.
type Constructor struct {
	IsObject, OmitsNulls, WantsUniqueKeys bool
	// IsImmutable says that no setting changes how its arguments are written.
	IsImmutable bool
}

func volatility(isImmutable bool) function.Volatility {
	if isImmutable {
		return function.Immutable
	}
	return function.Stable
}

// AggregateName returns that of the aggregate which builds the form as type t, such as jsonb_object_agg_unique.
func (c Constructor) AggregateName(t *types.Type) string {
	name := t.Name + "_agg"
	if c.IsObject {
		name = t.Name + "_object_agg"
	}
	if c.WantsUniqueKeys {
		name += "_unique"
	}
	if c.OmitsNulls {
		name += "_strict"
	}
	return name
}

// Construct returns the function that builds json or jsonb, as its call's type says.
var Construct = byOptions(func(c Constructor) *function.Function {
	name, compose := "JSON_ARRAY", style.array
	if c.IsObject {
		name, compose = "JSON_OBJECT", style.object
	}
	s := style{omitsNulls: c.OmitsNulls, wantsUniqueKeys: c.WantsUniqueKeys}
	return &function.Function{
		Name: name, SeesNulls: true, Volatility: volatility(c.IsImmutable), NewKernel: s.scalar(compose),
	}
})

// Predicate is the form of an IS JSON.
type Predicate struct{ AllowsScalar, AllowsArray, AllowsObject, WantsUniqueKeys bool }

// Is returns the function that tests text, json or jsonb.
var Is = byOptions(func(p Predicate) *function.Function {
	return &function.Function{
		Name: "IS_JSON", NewKernel: function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			holds, err := p.holds(call.Args[0], args[0])
			return types.BoolValue(holds), err
		}),
	}
})

func (p Predicate) holds(t *types.Type, v types.Value) (bool, error) {
	if t.Is(types.JSONB) {
		return p.allows(v.JSONB().Kind()), nil
	}
	err := jsontext.Parse(v.Bytes, nil)
	if err == nil && p.WantsUniqueKeys {
		err = jsontext.CheckUniqueKeys(v.Bytes)
	}
	if errors.Is(err, jsontext.ErrTooDeep) {
		return false, err
	}
	return err == nil && p.allows(jsontext.Of(v.Bytes).Kind()), nil
}

func (p Predicate) allows(kind jsontext.Kind) bool {
	return (p.AllowsScalar && kind.IsScalar()) ||
		(p.AllowsArray && kind == jsontext.Array) || (p.AllowsObject && kind == jsontext.Object)
}

// ParseUnique is JSON(text WITH UNIQUE KEYS).
var ParseUnique = &function.Function{Name: "JSON", NewKernel: function.Row1(func(text string) (string, error) {
	return text, jsontext.CheckUniqueKeys(text)
})}
