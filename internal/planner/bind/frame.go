package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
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

func (b *Binder) frame(def *pg.WindowDef, window *plan.Window, s *scope) (frame plan.Frame, err error) {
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
	if frame.Start.Offset, err = b.frameOffset(def.StartOffset, frame.Unit, window, s); err != nil {
		return frame, err
	}
	frame.End.Offset, err = b.frameOffset(def.EndOffset, frame.Unit, window, s)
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

func (b *Binder) frameOffset(node *pg.Node, unit plan.FrameUnit, window *plan.Window, s *scope) (plan.Expr, error) {
	switch {
	case node == nil:
		return nil, nil
	case unit == plan.FrameRows:
		return b.fixedValue(node, types.Int8, s, inRowsFrame, "ROWS")
	case unit == plan.FrameGroups:
		return b.fixedValue(node, types.Int8, s, inGroupsFrame, "GROUPS")
	}
	defer s.Enter(inRangeFrame)()
	offset, err := b.operand(node, s)
	if err != nil {
		return nil, err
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
		if *key, err = b.coercer().Coerce(operand{Expr: *key, At: offset.At}, types.Timestamp,
			function.Implicit); err != nil {
			return nil, err
		}
	}
	return b.fixedArgument("RANGE", offset, wanted, s)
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

func sameFrame(a, b plan.Frame) bool {
	return a.Unit == b.Unit && a.Exclude == b.Exclude && a.Start.Kind == b.Start.Kind && a.End.Kind == b.End.Kind &&
		plan.Equal(a.Start.Offset, b.Start.Offset) && plan.Equal(a.End.Offset, b.End.Offset)
}
