// Package frame binds the frame of a window: its ROWS, RANGE or GROUPS clause.
package frame

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// The bits of WindowDef.FrameOptions. Each bit of an end is that of a start, shifted by one.
const (
	frameWritten           = 1 << 0
	frameRows              = 1 << 2
	frameGroups            = 1 << 3
	frameStartCurrentRow   = 1 << 9
	frameStartPreceding    = 1 << 11
	frameStartFollowing    = 1 << 13
	frameExcludeCurrentRow = 1 << 15
	frameExcludeGroup      = 1 << 16
	frameExcludeTies       = 1 << 17
)

// Binder binds the frame of one window.
type Binder struct {
	coerce.Coercer
	Select Select
}

// Select is what only the binder knows of the query.
type Select interface {
	// Offset binds the expression before PRECEDING or FOLLOWING.
	Offset(*pg.Node, plan.FrameUnit) (coerce.Operand, error)
	// Fixed converts the argument of a keyword to a type, and fails if it reads the query's own rows.
	Fixed(keyword string, value coerce.Operand, t *types.Type) (plan.Expr, error)
}

// Bind returns the frame of a definition. It widens the window's key where a RANGE offset needs that.
func (b Binder) Bind(def *pg.WindowDef, window *plan.Window) (frame plan.Frame, err error) {
	options := def.FrameOptions
	switch {
	case options&frameRows != 0:
		frame.Unit = plan.FrameRows
	case options&frameGroups != 0:
		frame.Unit = plan.FrameGroups
	}
	switch {
	case options&frameExcludeCurrentRow != 0:
		frame.Exclude = plan.ExcludeCurrentRow
	case options&frameExcludeGroup != 0:
		frame.Exclude = plan.ExcludeGroup
	case options&frameExcludeTies != 0:
		frame.Exclude = plan.ExcludeTies
	}
	switch {
	case frame.Unit == plan.FrameGroups && len(window.OrderBy) == 0:
		return frame, pgerr.New(pgerr.WindowingError, "GROUPS mode requires an ORDER BY clause").At(def.Location)
	case frame.Unit == plan.FrameRange && (def.StartOffset != nil || def.EndOffset != nil) && len(window.OrderBy) != 1:
		return frame, pgerr.New(pgerr.WindowingError,
			"RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column").At(def.Location)
	}
	frame.Start.Kind, frame.End.Kind = boundKind(options), boundKind(options>>1)
	if frame.Start.Offset, err = b.offset(def.StartOffset, frame.Unit, window); err != nil {
		return frame, err
	}
	frame.End.Offset, err = b.offset(def.EndOffset, frame.Unit, window)
	return frame, err
}

func boundKind(options int32) plan.BoundKind {
	switch {
	case options&frameStartCurrentRow != 0:
		return plan.CurrentRow
	case options&frameStartPreceding != 0:
		return plan.Preceding
	case options&frameStartFollowing != 0:
		return plan.Following
	}
	return plan.Unbounded
}

func (b Binder) offset(node *pg.Node, unit plan.FrameUnit, window *plan.Window) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	offset, err := b.Select.Offset(node, unit)
	switch {
	case err != nil:
		return nil, err
	case unit == plan.FrameRows:
		return b.Select.Fixed("ROWS", offset, types.Int8)
	case unit == plan.FrameGroups:
		return b.Select.Fixed("GROUPS", offset, types.Int8)
	}
	key := &window.OrderBy[0].Value
	keyType := (*key).Type()
	wanted := distanceType(keyType)
	const message = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s"
	switch {
	case wanted == nil:
		return nil, pgerr.New(pgerr.FeatureNotSupported, message, keyType).At(offset.At)
	case !b.Functions.CanCoerce(offset.Type(), wanted, function.Implicit):
		return nil, pgerr.New(pgerr.FeatureNotSupported, message+" and offset type %s", keyType, offset.Type()).
			WithHint("Cast the offset value to an appropriate type.").At(offset.At)
	case keyType.Is(types.Date):
		if *key, err = b.Coerce(coerce.Operand{Expr: *key, At: offset.At}, types.Timestamp,
			function.Implicit); err != nil {
			return nil, err
		}
	}
	return b.Select.Fixed("RANGE", offset, wanted)
}

// distanceType returns the type of a RANGE offset from a key, or nil if the key has none.
func distanceType(key *types.Type) *types.Type {
	switch {
	case key.IsInteger():
		return types.Int8
	case key.Rep == types.RepFloat:
		return types.Float8
	case key.Rep == types.RepNumeric:
		return types.Numeric
	case key.Category == types.CategoryDateTime, key.Rep == types.RepInterval:
		return types.Interval
	}
	return nil
}

// Same reports whether two frames are alike.
func Same(a, b plan.Frame) bool {
	return a.Unit == b.Unit && a.Exclude == b.Exclude && a.Start.Kind == b.Start.Kind && a.End.Kind == b.End.Kind &&
		plan.Equal(a.Start.Offset, b.Start.Offset) && plan.Equal(a.End.Offset, b.End.Offset)
}

// IsWritten reports whether a definition has a frame clause.
func IsWritten(def *pg.WindowDef) bool { return def.FrameOptions&frameWritten != 0 }
