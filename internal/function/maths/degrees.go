package maths

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// The functions in degrees are exact where the answer is a round number, so sind(30) is 0.5.
// Each is stitched from pieces that are scaled to meet such a point, as PostgreSQL's are.

const radiansPerDegree float64 = math.Pi / 180

var (
	sine30        = sine(30 * radiansPerDegree)
	versine60     = 1 - cosine(60*radiansPerDegree)
	arcsineHalf   = arcsine(0.5)
	arccosineHalf = arccosine(0.5)
	arctangentOne = arctangent(1)
)

func registerDegrees(r *function.Registry) {
	t := types.Float8
	for name, compute := range map[string]func(float64) float64{
		"sind": sineDegrees, "cosd": cosineDegrees, "asind": arcsineDegrees, "acosd": arccosineDegrees,
		"tand":  func(x float64) float64 { return ratio(sineDegrees(x), cosineDegrees(x)) },
		"cotd":  func(x float64) float64 { return ratio(cosineDegrees(x), sineDegrees(x)) },
		"atand": func(x float64) float64 { return arctangent(x) / arctangentOne * 45 },
	} {
		r.Func(name, t, function.Map1(func(x float64) (float64, error) {
			result := compute(x)
			return result, checkDefined(x, result)
		}), t)
	}
	r.Func("atan2d", t, function.Total2(func(y, x float64) float64 {
		return arctangent2(y, x) / arctangentOne * 45
	}), t, t)
	r.Func("degrees", t, function.Map1(func(x float64) (float64, error) {
		return x / radiansPerDegree, function.CheckScaled(x/radiansPerDegree, x, 1)
	}), t)
	r.Func("radians", t, function.Map1(func(x float64) (float64, error) {
		return x * radiansPerDegree, function.CheckScaled(x*radiansPerDegree, x, 1)
	}), t)
	r.Func("pi", t, function.Batch(func(_ []*vector.Vector, out *vector.Vector) error {
		out.SetConstant(types.FloatValue(math.Pi), out.Len())
		return nil
	}))
}

// firstQuadrant folds an angle to between 0 and 90, and gives the signs of its sine and cosine.
func firstQuadrant(x float64) (angle, sineSign, cosineSign float64) {
	angle, sineSign, cosineSign = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sineSign = -angle, -sineSign
	}
	if angle > 180 {
		angle, sineSign = 360-angle, -sineSign
	}
	if angle > 90 {
		angle, cosineSign = 180-angle, -1
	}
	return angle, sineSign, cosineSign
}

func sineTo30(x float64) float64 { return sine(x*radiansPerDegree) / sine30 / 2 }

func cosineTo60(x float64) float64 { return 1 - (1-cosine(x*radiansPerDegree))/versine60/2 }

func sineDegrees(x float64) float64 {
	angle, sign, _ := firstQuadrant(x)
	if angle <= 30 {
		return sign * sineTo30(angle)
	}
	return sign * cosineTo60(90-angle)
}

func cosineDegrees(x float64) float64 {
	angle, _, sign := firstQuadrant(x)
	if angle <= 60 {
		return sign * cosineTo60(angle)
	}
	return sign * sineTo30(90-angle)
}

// ratio is never -0.
func ratio(a, b float64) float64 {
	if a == 0 {
		return 0
	}
	return a / b
}

func arcsineDegrees(x float64) float64 {
	switch {
	case x < 0:
		return -arcsineDegrees(-x)
	case x <= 0.5:
		return arcsine(x) / arcsineHalf * 30
	}
	return 90 - float64(arccosine(x)/arccosineHalf*60)
}

func arccosineDegrees(x float64) float64 {
	if x <= 0.5 {
		return 90 - arcsineDegrees(x)
	}
	return arccosine(x) / arccosineHalf * 60
}
