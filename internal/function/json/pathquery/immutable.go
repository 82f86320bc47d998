package pathquery

import (
	"qserver/internal/function/temporal/template"
	"qserver/internal/types"
	"qserver/internal/types/jsonpath"
)

// zoning is what can be told, without a document, of the dates and times that an expression gives.
type zoning uint8

const (
	notTemporal zoning = iota
	unzoned
	zoned
	// eitherZoning is that of datetime() with no template.
	eitherZoning
)

// IsImmutable reports whether no answer of a path depends on TimeZone. One may if it converts a time,
// or compares one that has a zone with one that has none. variables has the types of those that are passed.
func IsImmutable(text string, variables map[string]*types.Type) bool {
	path, err := jsonpath.Parse(text)
	if err != nil {
		return false
	}
	z := zoneFinder{variables: variables}
	z.of(path.Root, notTemporal)
	return !z.readsZone
}

type zoneFinder struct {
	variables map[string]*types.Type
	readsZone bool
}

// of returns the zoning of an expression, given that of @.
func (z *zoneFinder) of(n *jsonpath.Node, current zoning) zoning {
	if n == nil {
		return notTemporal
	}
	result := z.ofHead(n, current)
	for _, step := range n.Steps {
		switch step.Op {
		case jsonpath.Filter:
			z.of(step.Args[0], result)
		case jsonpath.Method:
			result = z.ofMethod(step)
		case jsonpath.Member, jsonpath.EachMember:
			result = notTemporal
		default:
			// A subscript or ** may give a scalar as it is.
			for _, arg := range step.Args {
				z.of(arg, current)
			}
		}
	}
	return result
}

func (z *zoneFinder) ofHead(n *jsonpath.Node, current zoning) zoning {
	switch t := z.variables[n.Text]; {
	case n.Op == jsonpath.Current:
		return current
	case n.Op == jsonpath.Variable && t != nil && (t.Is(types.TimestampTZ) || t.Is(types.TimeTZ)):
		return zoned
	case n.Op == jsonpath.Variable && t != nil && t.Category == types.CategoryDateTime:
		return unzoned
	case n.Op == jsonpath.Comparison:
		left, right := z.of(n.Args[0], current), z.of(n.Args[1], current)
		if left != notTemporal && right != notTemporal && (left != right || left == eitherZoning) {
			z.readsZone = true
		}
	default:
		for _, arg := range n.Args {
			z.of(arg, current)
		}
	}
	return notTemporal
}

func (z *zoneFinder) ofMethod(n *jsonpath.Node) zoning {
	switch {
	case temporalMethods[n.Text] != nil:
		z.readsZone = true
		return eitherZoning
	case n.Text != "datetime":
		return notTemporal
	case len(n.Args) == 0:
		return eitherZoning
	case template.Compile(n.Args[0].Value.Text()).HasZone():
		return zoned
	}
	return unzoned
}
