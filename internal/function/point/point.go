// Package point has the operators and functions of point that need no other geometric type.
package point

import (
	"cmp"
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
)

// tolerance is how far apart two coordinates may be and still count as one.
const tolerance = 1e-6

type point struct{ x, y float64 }

func pointOf(stored string) (p point) {
	p.x, p.y = types.TextValue(stored).Point()
	return p
}

// Register adds the family to a registry.
func Register(r *function.Registry) {
	p := types.Point
	r.Func("point", p, function.Total2(func(x, y float64) string { return types.PointValue(x, y).Bytes }),
		types.Float8, types.Float8)
	for name, holds := range map[string]func(a, b point) bool{
		"~=": isSame, "<>": func(a, b point) bool { return !isSame(a, b) },
		"<<":  func(a, b point) bool { return a.x+tolerance < b.x },
		">>":  func(a, b point) bool { return a.x > b.x+tolerance },
		"<<|": isBelow, "<^": isBelow, "|>>": isAbove, ">^": isAbove,
		"?-": func(a, b point) bool { return isNear(a.y, b.y) },
		"?|": func(a, b point) bool { return isNear(a.x, b.x) },
	} {
		r.Operator(name, types.Bool, function.Total2(func(a, b string) bool {
			return holds(pointOf(a), pointOf(b))
		}), p, p)
	}
	for name, compute := range map[string]func(*arithmetic, point, point) point{
		"+": (*arithmetic).translate, "-": (*arithmetic).translateBack,
		"*": (*arithmetic).rotate, "/": (*arithmetic).rotateBack,
	} {
		r.Operator(name, p, function.Row2(func(a, b string) (string, error) {
			var c arithmetic
			result := compute(&c, pointOf(a), pointOf(b))
			return types.PointValue(result.x, result.y).Bytes, c.err
		}), p, p)
	}
	r.Operator("<->", types.Float8, function.Row2(distance), p, p)
	r.Func("slope", types.Float8, function.Row2(slope), p, p)
}

func isNear(a, b float64) bool { return a == b || math.Abs(a-b) <= tolerance }

func isBelow(a, b point) bool { return a.y+tolerance < b.y }

func isAbove(a, b point) bool { return isBelow(b, a) }

// isSame has no tolerance for a point with a NaN, which equals itself.
func isSame(a, b point) bool {
	if math.IsNaN(a.x) || math.IsNaN(a.y) {
		return cmp.Compare(a.x, b.x) == 0 && cmp.Compare(a.y, b.y) == 0
	}
	return isNear(a.x, b.x) && isNear(a.y, b.y)
}

// arithmetic computes with floats, and keeps its first error.
type arithmetic struct{ err error }

func (c *arithmetic) keep(result float64, err error) float64 {
	c.err = cmp.Or(c.err, err)
	return result
}

func (c *arithmetic) add(a, b float64) float64 { return c.keep(function.AddFloats(a, b)) }

func (c *arithmetic) mul(a, b float64) float64 { return c.keep(function.MultiplyFloats(a, b)) }

func (c *arithmetic) div(a, b float64) float64 { return c.keep(function.DivideFloats(a, b)) }

func (c *arithmetic) translate(a, b point) point { return point{c.add(a.x, b.x), c.add(a.y, b.y)} }

func (c *arithmetic) translateBack(a, b point) point { return c.translate(a, point{-b.x, -b.y}) }

// rotate multiplies points as complex numbers, and rotateBack divides them.
func (c *arithmetic) rotate(a, b point) point {
	return point{c.add(c.mul(a.x, b.x), -c.mul(a.y, b.y)), c.add(c.mul(a.x, b.y), c.mul(a.y, b.x))}
}

func (c *arithmetic) rotateBack(a, b point) point {
	norm := c.add(c.mul(b.x, b.x), c.mul(b.y, b.y))
	return point{
		c.div(c.add(c.mul(a.x, b.x), c.mul(a.y, b.y)), norm), c.div(c.add(c.mul(a.y, b.x), -c.mul(a.x, b.y)), norm),
	}
}

func distance(a, b string) (float64, error) {
	var c arithmetic
	apart := c.translateBack(pointOf(a), pointOf(b))
	length := math.Hypot(apart.x, apart.y)
	if math.IsInf(length, 0) && !math.IsInf(apart.x, 0) && !math.IsInf(apart.y, 0) {
		return 0, types.ErrFloatOverflow
	}
	return length, c.err
}

func slope(first, second string) (float64, error) {
	switch a, b := pointOf(first), pointOf(second); {
	case isNear(a.x, b.x):
		return math.Inf(1), nil
	case isNear(a.y, b.y):
		return 0, nil
	default:
		var c arithmetic
		apart := c.translateBack(a, b)
		result := c.div(apart.y, apart.x)
		return result, c.err
	}
}
