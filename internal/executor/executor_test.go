package executor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func mapped(input plan.Node, compute func(int64) (int64, error)) *plan.Project {
	return &plan.Project{Input: input, Assignments: []plan.Assignment{{Column: newColumn(), Value: apply(compute, input.Columns()[0])}}}
}

// failingAt returns the numbers up to manyRows, of which one calls fail.
func failingAt(bad int64, fail func() error) plan.Node {
	return mapped(inMorsels(randomRows(nil, manyRows), 1), func(n int64) (int64, error) {
		if n == bad {
			return 0, fail()
		}
		return n, nil
	})
}

func counted(input plan.Node) plan.Node {
	return &plan.Aggregate{Input: input, Calls: []plan.AggregateCall{aggregateCall("count", input.Columns()[0])}}
}

func TestRowsBeforeAnErrorArriveInOrder(t *testing.T) {
	const bad = 2 * vector.TaskRows
	input := failingAt(bad, func() error { return pgerr.New(pgerr.DivisionByZero, "division by zero") })
	expectOnce(t, &plan.Limit{Input: input, Count: integer(bad)}, Options{Workers: 4}, true, randomRows(nil, bad))
	if rows, err := execute(t, input, Options{Workers: 4}); len(rows) != bad || !pgerr.Is(err, pgerr.DivisionByZero) {
		t.Errorf("got %d rows and %v", len(rows), err)
	}
}

// truncatedMapping returns memory that faults when it is read.
func truncatedMapping(t *testing.T) []byte {
	file, err := os.Create(filepath.Join(t.TempDir(), "segment"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	data, err := syscall.Mmap(int(file.Fd()), 0, os.Getpagesize(), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(data) })
	return data
}

func TestPanicEndsOneStatement(t *testing.T) {
	data := truncatedMapping(t)
	for _, test := range []struct {
		code pgerr.Code
		fail func() error
	}{
		{pgerr.InternalError, func() error { panic("a bug") }},
		{pgerr.ProgramLimitExceeded, func() error { panic(pgerr.New(pgerr.ProgramLimitExceeded, "too long")) }},
		// Only a fault in one of storage's own files is damage.
		{pgerr.InternalError, func() error { return syscall.Errno(data[0]) }},
	} {
		input := failingAt(2*vector.TaskRows, test.fail)
		for _, root := range []plan.Node{input, counted(input)} {
			if _, err := execute(t, root, Options{Workers: 4}); !pgerr.Is(err, test.code) {
				t.Errorf("got %v, want %s", err, test.code)
			}
		}
	}
}

func TestCancelEndsEndlessWork(t *testing.T) {
	reason := errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	execution := start(ctx, counted(countingUp(func(n int64) (int64, error) {
		if n == 100 {
			cancel(reason)
		}
		return n + 1, nil
	})), Options{})
	defer execution.Close()
	if _, err := readAll(execution); !errors.Is(err, reason) {
		t.Errorf("got %v", err)
	}
}

func TestSuspendedStatementHoldsNoGoroutine(t *testing.T) {
	left, right := inMorsels(randomRows(nil, manyRows), 1), inMorsels(randomRows(nil, 40), 1)
	execution := start(t.Context(), &plan.Join{Left: left, Right: right, Condition: plan.BoolConst(true)}, Options{Workers: 2})
	defer execution.Close()
	for rows := 0; rows < 40*manyRows; {
		batch, err := execution.Next()
		if batch == nil || batch.Columns[0].Words[0] != int64(rows/40) {
			t.Fatalf("after %d rows, got %v and %v", rows, batch, err)
		}
		rows += batch.Rows
		// The rows to come are many times what may be read ahead, so the helpers must end without them.
		execution.run.Helpers.Wait()
	}
}

func TestScanOperandFailsOnlyIfReached(t *testing.T) {
	d := newDatabase(t)
	scan := d.table(t, []row{{0}, {1}}, 1)
	failing := compare(scan.Output[0], types.Equal, apply(func(int64) (int64, error) { return 0, pgerr.New(pgerr.DivisionByZero, "division by zero") }, integer(0)))
	guarded := func(least int64) plan.Node {
		return &plan.Filter{Input: scan, Condition: plan.AllOf(compare(scan.Output[0], types.GreaterOrEqual, integer(least)), failing)}
	}
	expect(t, guarded(2), Options{Storage: d.tx.Statement()}, true, nil)
	if _, err := execute(t, guarded(1), Options{Storage: d.tx.Statement()}); !pgerr.Is(err, pgerr.DivisionByZero) {
		t.Errorf("got %v", err)
	}
}

func TestAnalyzeCountsRowsAndLoops(t *testing.T) {
	left, right := inMorsels(randomRows(nil, 3), 1), inMorsels(randomRows(nil, 5), 1)
	join := &plan.Join{Left: left, Right: right, Lateral: true, Condition: compare(right.Columns()[0], types.Less, left.Columns()[0])}
	execution := start(t.Context(), join, Options{Analyze: true})
	defer execution.Close()
	if _, err := readAll(execution); err != nil {
		t.Fatal(err)
	}
	for node, want := range map[plan.Node][2]int64{join: {3, 1}, left: {3, 1}, right: {15, 3}} {
		if got := execution.Actual(node); got.Rows != want[0] || got.Loops != want[1] {
			t.Errorf("got %+v, want rows and loops %v", got, want)
		}
	}
}
