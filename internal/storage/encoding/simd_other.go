//go:build !amd64

package encoding

// Other processors leave all the work to the plain loops; see simd_amd64.go.

var hasAVX2 = false

func unpackFast([]int64, *codes, int) (done int)                       { return 0 }
func unpackNarrowFast([]int32, *codes, int, int32, int32) (done int)   { return 0 }
func sumNarrowFast([]int32, int32) (done int)                          { return 0 }
func widenFast([]int64, []int32, *frame) (done int)                    { return 0 }
func pluckFast[T int32 | int64]([]T, *codes, []int32) (done int)       { return 0 }
func toFloatsFast([]int64, float64, bool) (done int)                   { return 0 }
func pickFast[T int32 | int64]([]T, *[BlockRows]T, Rows) (done int)    { return 0 }
func keepNarrowFast([]int32, codeRange, int, []int32) (done, kept int) { return 0, 0 }
func keepFast([]int64, int64, int64, int, []int32) (done, kept int)    { return 0, 0 }

func surveyFast(values []int64) (done int, low, high int64, changes int) {
	return 0, values[0], values[0], 0
}
