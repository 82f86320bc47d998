package maths

// PostgreSQL takes these functions from the C library, and Go's differ from
// them in the last digit. So they are called here too, once for a whole batch.

/*
#cgo LDFLAGS: -lm
#include <math.h>

typedef double (*unary)(double);
typedef double (*binary)(double, double);

static void map1(unary f, const double *x, double *results, long n) {
	for (long i = 0; i < n; i++) results[i] = f(x[i]);
}

static void map2(binary f, const double *x, const double *y, double *results, long n) {
	for (long i = 0; i < n; i++) results[i] = f(x[i], y[i]);
}

static double cot(double x) { return 1 / tan(x); }

// cgo cannot take the address of a function that the compiler has built in.
#define EXPOSE(type, name) static type name##_function(void) { return name; }
EXPOSE(unary, sin) EXPOSE(unary, cos) EXPOSE(unary, tan) EXPOSE(unary, cot)
EXPOSE(unary, asin) EXPOSE(unary, acos) EXPOSE(unary, atan) EXPOSE(binary, atan2)
EXPOSE(unary, sinh) EXPOSE(unary, cosh) EXPOSE(unary, tanh)
EXPOSE(unary, asinh) EXPOSE(unary, acosh) EXPOSE(unary, atanh)
EXPOSE(unary, exp) EXPOSE(unary, log) EXPOSE(unary, log10) EXPOSE(binary, pow)
EXPOSE(unary, cbrt) EXPOSE(unary, erf) EXPOSE(unary, erfc)
*/
import "C"

import (
	"math"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func sine(x float64) float64           { return float64(C.sin(C.double(x))) }
func cosine(x float64) float64         { return float64(C.cos(C.double(x))) }
func arcsine(x float64) float64        { return float64(C.asin(C.double(x))) }
func arccosine(x float64) float64      { return float64(C.acos(C.double(x))) }
func arctangent(x float64) float64     { return float64(C.atan(C.double(x))) }
func arctangent2(y, x float64) float64 { return float64(C.atan2(C.double(y), C.double(x))) }
func naturalLog(x float64) float64     { return float64(C.log(C.double(x))) }

func doubles(v *vector.Vector) *C.double {
	return (*C.double)(unsafe.Pointer(unsafe.SliceData(v.Words)))
}

// domainCheck turns what C gives for an argument outside a function's domain or range into an error.
type domainCheck func(x, result float64) error

func libm(f C.unary, check domainCheck) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		C.map1(f, doubles(args[0]), doubles(out), C.long(out.Len()))
		arguments := args[0].Floats()
		for i, result := range out.Floats() {
			if isOrdinary(result) || check == nil {
				continue
			}
			if err := check(arguments[i], result); err != nil {
				return err
			}
		}
		return nil
	})
}

// isOrdinary reports whether a float is finite and not zero.
func isOrdinary(f float64) bool { return f != 0 && math.Abs(f) <= math.MaxFloat64 }

func registerLibm(r *function.Registry) {
	t := types.Float8
	for name, impl := range map[string]function.Implementation{
		"sin": libm(C.sin_function(), checkDefined), "asin": libm(C.asin_function(), checkDefined),
		"cos": libm(C.cos_function(), checkDefined), "acos": libm(C.acos_function(), checkDefined),
		"tan": libm(C.tan_function(), checkDefined), "atan": libm(C.atan_function(), nil),
		"cot":  libm(C.cot_function(), checkDefined),
		"sinh": libm(C.sinh_function(), nil), "asinh": libm(C.asinh_function(), nil),
		"cosh": libm(C.cosh_function(), nil), "acosh": libm(C.acosh_function(), checkDefined),
		"tanh": libm(C.tanh_function(), nil), "atanh": libm(C.atanh_function(), checkDefined),
		"erf": libm(C.erf_function(), nil), "erfc": libm(C.erfc_function(), nil),
		"exp": libm(C.exp_function(), checkExponential), "ln": libm(C.log_function(), checkLogarithm),
		"log": libm(C.log10_function(), checkLogarithm), "log10": libm(C.log10_function(), checkLogarithm),
		"cbrt": libm(C.cbrt_function(), nil), "sqrt": function.Map1(squareRoot),
	} {
		r.Func(name, t, impl, t)
	}
	r.Operator("|/", t, function.Map1(squareRoot), t)
	r.Operator("||/", t, libm(C.cbrt_function(), nil), t)
	r.Func("atan2", t, function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		C.map2(C.atan2_function(), doubles(args[0]), doubles(args[1]), doubles(out), C.long(out.Len()))
		return nil
	}), t, t)
	registerPower(r, t, function.Batch(floatPowers))
}

var errOutOfDomain = pgerr.New(pgerr.NumericValueOutOfRange, "input is out of range")

func checkDefined(x, result float64) error {
	if math.IsNaN(result) && !math.IsNaN(x) {
		return errOutOfDomain
	}
	return nil
}

func checkExponential(x, result float64) error { return function.CheckScaled(result, x, math.E) }

func checkLogarithm(x, _ float64) error {
	switch {
	case x == 0:
		return decimal.ErrZeroLogarithm
	case x < 0:
		return decimal.ErrNegativeLogarithm
	}
	return nil
}

func squareRoot(x float64) (float64, error) {
	if x < 0 {
		return 0, decimal.ErrNegativeRoot
	}
	return math.Sqrt(x), nil
}

func floatPowers(args []*vector.Vector, out *vector.Vector) error {
	C.map2(C.pow_function(), doubles(args[0]), doubles(args[1]), doubles(out), C.long(out.Len()))
	bases, exponents, results := lanes[float64](args, out)
	for i, base := range bases {
		switch exponent := exponents[i]; {
		case isOrdinary(results[i]), math.IsNaN(exponent):
		case base == 0 && exponent < 0:
			return decimal.ErrZeroToNegative
		case base < 0 && math.Floor(exponent) != exponent:
			return decimal.ErrComplexPower
		default:
			if err := function.CheckScaled(results[i], base, exponent); err != nil {
				return err
			}
		}
	}
	return nil
}
