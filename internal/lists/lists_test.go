package lists

import (
	"errors"
	"slices"
	"strconv"
	"testing"
)

func TestResults(t *testing.T) {
	items := []int{3, 4, 5}
	isEven := func(n int) bool { return n%2 == 0 }
	for name, c := range map[string]struct{ got, want []int }{
		"Map":     {Map(items, func(n int) int { return -n }), []int{-3, -4, -5}},
		"Gather":  {Gather(items, []int32{2, 0, 2}), []int{5, 3, 5}},
		"Filter":  {Filter(items, isEven), []int{4}},
		"Without": {Without(items, isEven), []int{3, 5}},
		"Indexes": {Indexes(3), []int{0, 1, 2}},
		"input":   {items, []int{3, 4, 5}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	if Map(nil, strconv.Itoa) == nil {
		t.Error("Map of no items is nil")
	}
}

func TestMapOrFailStopsAtFirstError(t *testing.T) {
	_, err := MapOrFail([]string{"1", "x", "99999999999999999999"}, strconv.Atoi)
	if !errors.Is(err, strconv.ErrSyntax) {
		t.Errorf("got %v, want a syntax error", err)
	}
}
