package executor

import (
	"cmp"
	"slices"
	"testing"

	"qserver/internal/executor/spill"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// With no memory and no room for files, any sort fails, which shows whether one ran.
func TestOnlyLateRowsAreSorted(t *testing.T) {
	const count, morselRows, isLate = 70_000, 32_768, 1
	places := map[string]int{"none": -1, "within a block": 100, "first of a morsel": morselRows, "last": count - 1}
	for name, late := range places {
		t.Run(name, func(t *testing.T) {
			rows := make([]row, count)
			for i := range rows {
				rows[i] = row{int64(i / 2), 0}
			}
			if late >= 0 {
				rows[late] = row{rows[late][0] - 2, isLate}
			}
			d := newDatabase(t)
			scan := d.table(t, rows, 2)
			ordered := func(input plan.Node) plan.Node {
				return &plan.Sort{Input: input, Keys: []plan.SortKey{{Value: scan.Output[0]}}, ExpectsOrder: true}
			}
			roomy := Options{Storage: d.tx.Statement(), Workers: 3}
			cramped := roomy
			cramped.WorkMemory, cramped.FileQuota = 1, new(spill.Quota).SetLimit(0)

			punctual := &plan.Filter{Input: scan, Condition: compare(scan.Output[1], types.NotEqual, integer(isLate))}
			want := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r[1] == isLate })
			expectOnce(t, ordered(punctual), cramped, true, want)

			_, err := execute(t, ordered(scan), cramped)
			if sorted := pgerr.Is(err, pgerr.ConfigurationLimitExceeded); sorted != (late >= 0) {
				t.Errorf("with no room to sort, the error is %v", err)
			}
			slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a[0], b[0]) })
			expect(t, ordered(scan), roomy, true, rows)
		})
	}
}
