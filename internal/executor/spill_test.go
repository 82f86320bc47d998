package executor

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"

	"qserver/internal/executor/memory"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
)

// holders returns plans that hold all of some rows, each with its answer. The rows' first column counts up.
func holders(rows []row) map[string]struct {
	root plan.Node
	want []row
} {
	left, right := inMorsels(rows, 2), inMorsels(rows, 2)
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, func(a, b row) int { return cmp.Compare(uint64(a[1]), uint64(b[1])) })
	arm := func(n plan.Node) plan.Arm { return plan.Arm{Input: n, From: n.Columns()} }
	return map[string]struct {
		root plan.Node
		want []row
	}{
		"sort":      {&plan.Sort{Input: left, Keys: []plan.SortKey{{Value: left.Columns()[1]}}}, sorted},
		"aggregate": {&plan.Aggregate{Input: left, Keys: plan.PassOn(left.Columns())}, rows},
		"join":      {&plan.Join{Kind: plan.SemiJoin, Left: left, Right: right, Condition: compare(left.Columns()[0], types.Equal, right.Columns()[0])}, rows},
		"intersect": {&plan.SetOp{Output: newColumns(2), Left: arm(left), Right: arm(right)}, rows},
	}
}

// scratchLog makes scratch files, and fails once it has made its most.
type scratchLog struct {
	mu    sync.Mutex
	files []*disk.Scratch
	most  int
}

func (l *scratchLog) create() (*disk.Scratch, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.files) == l.most {
		return nil, disk.Failure(syscall.ENOSPC, "create temporary file", "spill")
	}
	file, err := disk.CreateSystemScratch()
	l.files = append(l.files, file)
	return file, err
}

func (l *scratchLog) checkClosed(t *testing.T) {
	t.Helper()
	for _, file := range l.files {
		if !errors.Is(file.Close(), os.ErrClosed) {
			t.Error("a file was left open")
		}
	}
}

func TestOperatorsSpillWithinABudget(t *testing.T) {
	for name, test := range holders(randomRows(rand.New(rand.NewPCG(1, 1)), 70_000, 100)) {
		t.Run(name, func(t *testing.T) {
			log := &scratchLog{most: -1}
			expectOnce(t, test.root, Options{Workers: 3, Budget: memory.NewBudget(2 << 20), CreateScratch: log.create}, name == "sort" || name == "join", test.want)
			if log.checkClosed(t); len(log.files) < 2 {
				t.Errorf("%d files were made, and the input alone needs one", len(log.files))
			}
		})
	}
}

func TestFullDiskLeavesNoFile(t *testing.T) {
	for name, test := range holders(randomRows(rand.New(rand.NewPCG(1, 2)), 50, 10)) {
		log := &scratchLog{most: 1}
		if _, err := execute(t, test.root, Options{BatchRows: 4, WorkMemory: 1, CreateScratch: log.create}); !pgerr.Is(err, pgerr.DiskFull) {
			t.Errorf("%s gives %v", name, err)
		}
		log.checkClosed(t)
	}
}

func TestBudgetStopsWhatCannotSpill(t *testing.T) {
	endless := countingUp(func(n int64) (int64, error) { return n + 1, nil })
	array := &plan.Subquery{Kind: plan.ArraySubquery, Query: endless, Value: endless.Output[0], DataType: types.Int8}
	root := &plan.Project{Input: plan.OneRow(), Assignments: []plan.Assignment{{Column: newColumn(), Value: array}}}
	if _, err := execute(t, root, Options{Budget: memory.NewBudget(64 << 10)}); !pgerr.Is(err, pgerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
}
