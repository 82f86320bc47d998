package function

import (
	"context"
	"net/netip"
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// Context is what kernels may know of the statement that calls them.
type Context struct {
	// Ctx ends when the statement is cancelled. A kernel that can run long checks it.
	Ctx           context.Context
	Env           *types.Env
	Session       Session
	Sequences     Sequences
	AdvisoryLocks AdvisoryLocks
	// Random is the connection's generator.
	Random *Random
	// Memory is nil where there is no limit.
	Memory Memory
}

// Session is the connection, as kernels see it. Workers call it concurrently.
type Session interface {
	// Setting returns a setting as SHOW prints it.
	Setting(name string) (string, error)
	// Configure changes a setting, until the transaction ends if local. NULL resets it.
	Configure(name string, value types.Value, local bool) error
	Identity() Identity
	// Request returns the text that the client has asked to be run, which may hold several statements.
	Request() string
	// SchemaPath returns the schemas that are searched. If withImplicit, it has those that search_path leaves out too.
	SchemaPath(withImplicit bool) []string
	// TypeNamed returns the type that text such as numeric(10, 2) stands for.
	TypeNamed(text string) (*types.Type, error)
	// Notify sends the client a notice.
	Notify(notice *pgerr.Error)
}

// Sequences are those of the database, as one connection uses them. Workers call it concurrently.
type Sequences interface {
	// Next, Current, Last and Set are nextval, currval, lastval and setval.
	Next(id types.OID) (int64, error)
	Current(id types.OID) (int64, error)
	Last() (int64, error)
	Set(id types.OID, value int64, called bool) error
	// Position returns the value that was given last or, unless called, will be given next.
	Position(id types.OID) (last int64, called bool, err error)
	// OwnedBy returns the qualified name of a column's sequence, or "". The table's name is written as in SQL.
	OwnedBy(table, column string) (string, error)
}

// AdvisoryLocks are those of one connection. Workers call it concurrently.
type AdvisoryLocks interface {
	// Lock waits and TryLock does not. They and Unlock report whether they did it.
	Lock(AdvisoryLock) (bool, error)
	TryLock(AdvisoryLock) (bool, error)
	Unlock(AdvisoryLock) (bool, error)
	UnlockAll()
}

// AdvisoryLock is a lock on a number. A pair of 32-bit numbers never conflicts with a 64-bit one.
type AdvisoryLock struct {
	Key                            int64
	IsPair, Shared, ForTransaction bool
}

// Identity says who is connected to what.
type Identity struct {
	Database, User, SessionUser string
	ProcessID                   int32
	// ServerVersion is qserver's own.
	ServerVersion string
	Endpoints     Endpoints
}

// Endpoints are the ends of a TCP connection. Neither is valid for any other kind.
type Endpoints struct{ Client, Server netip.AddrPort }

// Call is one place where a function is called, with polymorphic types resolved.
type Call struct {
	*Context
	Args   []*types.Type
	Result *types.Type
	// Order is the sort order of an ordered-set aggregate's aggregated arguments.
	Order []Direction
	// Ctype gives characters their case and classes.
	Ctype types.Ctype
	// Collation is set for a function that passes it on or shows it.
	Collation types.Collation
	// Space is nil for an aggregate, whose Accumulator reports its own size.
	Space Space
}

// Direction is the way that one key is sorted.
type Direction = radix.Direction

// Kernel computes a function for every row of out, which has just been Reset.
// The arguments are flat and as long as out. A kernel may make rows NULL, and
// out may share memory with an argument.
type Kernel func(args []*vector.Vector, out *vector.Vector) error

// Implementation makes the kernel of one call for one goroutine, so a kernel
// may keep buffers and caches in its closure.
type Implementation func(*Call) Kernel

// Batch implements a function with a kernel that needs no state.
func Batch(kernel Kernel) Implementation {
	return func(*Call) Kernel { return kernel }
}

// RowFunc computes one row. The arguments' bytes are good only until it returns, and the result is copied.
type RowFunc func(call *Call, args []types.Value) (types.Value, error)

// PerRow implements a function a row at a time. It suits the functions whose
// own work dwarfs a call; those on hot paths loop over the words instead.
func PerRow(compute RowFunc) Implementation {
	return func(call *Call) Kernel {
		values := make([]types.Value, len(call.Args))
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Len() {
				for i, arg := range args {
					values[i] = arg.Value(row)
				}
				result, err := compute(call, values)
				if err != nil {
					return err
				}
				out.Set(row, result)
				if row%rowsPerCancelCheck == rowsPerCancelCheck-1 && call.Ctx.Err() != nil {
					return call.Ctx.Err()
				}
			}
			return nil
		}
	}
}

// Word is the Go type of a RepInt or RepFloat value.
type Word interface{ int64 | float64 }

// Lane returns the words of a flat vector as integers or floats.
func Lane[T Word](v *vector.Vector) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.Words))), len(v.Words))
}

// Map1 implements a function of one integer or float.
func Map1[A, R Word](compute func(A) (R, error)) Implementation {
	return Batch(func(args []*vector.Vector, out *vector.Vector) (err error) {
		results := Lane[R](out)
		for row, a := range Lane[A](args[0]) {
			if results[row], err = compute(a); err != nil {
				return err
			}
		}
		return nil
	})
}

// Map2 implements a function of two integers or floats.
func Map2[A, B, R Word](compute func(A, B) (R, error)) Implementation {
	return Batch(func(args []*vector.Vector, out *vector.Vector) (err error) {
		results, right := Lane[R](out), Lane[B](args[1])
		for row, a := range Lane[A](args[0]) {
			if results[row], err = compute(a, right[row]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Accumulator holds the state of one aggregate for many groups, numbered from 0.
// It copies the bytes that it keeps.
type Accumulator interface {
	// Grow adds empty groups until there are at least this many.
	Grow(groups int)
	// Update adds row i of the flat arguments to group groups[i], for each of rows rows.
	// If groups is nil, all go to group 0. A constant of the group, such as an
	// ordered-set aggregate's direct argument, comes with each row, and those rows come sorted.
	Update(groups []int32, args []*vector.Vector, rows int) error
	// Merge adds group from[i] of other, which the same function made, to group to[i],
	// for each i in turn. other may be the accumulator itself, and from[i] stays as it is.
	Merge(other Accumulator, from, to []int32) error
	// Result writes the groups from first on to out, which has just been Reset.
	// It changes no state, so a running window can go on adding rows.
	Result(first int, out *vector.Vector) error
	// Reset drops all groups.
	Reset()
	// Size returns about how many bytes the groups take.
	Size() int
}

// Generator computes a set-returning function for one row of arguments at a time.
type Generator interface {
	// Start begins a set. The arguments stay good until the set ends.
	Start(args []types.Value) error
	// Next appends at most limit rows of the set to out and returns how many.
	// Fewer than limit ends the set. out has a vector for each field where the
	// declared result is a record, and otherwise one.
	Next(out []*vector.Vector, limit int) (int, error)
}
