//go:build !amd64

package segment

// Other processors leave all the work to the plain loops; see simd_amd64.go.

func keepRangeFast[T unsigned]([]T, T, T, int, []int32) (done, kept int) { return 0, 0 }

func widenFast[W int32 | int64, T unsigned]([]W, []T, W, Selection) (done int) { return 0 }
