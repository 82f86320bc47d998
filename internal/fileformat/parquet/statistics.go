package parquet

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// mayHold reports whether some row of a row group may meet a condition. Whatever is in doubt, it may.
func (s *source) mayHold(group int, condition filter.Predicate) bool {
	f := s.columns[condition.Column]
	switch {
	case f == nil:
		return condition.Kind == filter.IsNull
	case f.failure != nil, f.shape.kind != scalarShape:
		return true
	}
	l := f.shape.leaves[0]
	stored := s.RowGroups[group].Columns[l.position].MetaData
	if stored == nil || stored.Statistics == nil {
		return true
	}
	switch nulls := stored.Statistics.NullCount; {
	case condition.Kind == filter.IsNull:
		return nulls == nil || *nulls != 0
	case nulls != nil && *nulls == stored.NumValues:
		return false
	case condition.Kind == filter.IsNotNull:
		return true
	}
	t := s.table.columns[condition.Column].Type
	// Writers leave NaN out of the bounds, and in SQL it is the greatest number.
	if l.scalar.Type.Rep == types.RepFloat && t.Rep == types.RepFloat &&
		condition.Holds(t, types.FloatValue(math.NaN())) {
		return true
	}
	least, greatest := s.bounds(group, l)
	decoding := s.flatDecoding(int(condition.Column))
	if !decoding.steps.keepOrder() {
		return true
	}
	low, hasLow := decoding.bound(l, least)
	high, hasHigh := decoding.bound(l, greatest)
	return !hasLow || !hasHigh || t.Compare(low, high) > 0 || condition.MayHoldWithin(t, low, high)
}

// bounds returns what a chunk's values lie between, or nil where the writer may have ordered them otherwise than SQL
// does.
func (s *source) bounds(group int, l *leaf) (least, greatest []byte) {
	stored := s.RowGroups[group].Columns[l.position].MetaData
	order := schema.GetLogicalSortOrder(l.logical, stored.Type)
	if order == schema.SortUNKNOWN || l.physical == parquet.Types.Int96 ||
		!s.WriterVersion().HasCorrectStatistics(l.physical, l.logical, metadata.EncodedStatistics{}, order) {
		return nil, nil
	}
	// The first writers compared everything as signed, even the bytes of strings. Later ones say that they go by the
	// type.
	signedWillDo := order == schema.SortSIGNED && l.physical != parquet.Types.ByteArray &&
		l.physical != parquet.Types.FixedLenByteArray
	saysOrder := l.position < len(s.ColumnOrders)
	switch statistics := stored.Statistics; {
	case saysOrder && !s.ColumnOrders[l.position].IsSetTYPE_ORDER():
	case statistics.MinValue != nil && (saysOrder || signedWillDo):
		return statistics.MinValue, statistics.MaxValue
	case signedWillDo:
		return statistics.Min, statistics.Max
	}
	return nil, nil
}

// bound decodes a bound as a value is. That fails for some, such as a string that was cut within a character.
func (d decoding) bound(l *leaf, stored []byte) (_ types.Value, ok bool) {
	switch {
	case stored == nil, l.width > 0 && len(stored) != l.width:
		return types.Value{}, false
	case l.physical == parquet.Types.ByteArray:
		stored = slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(stored))), stored)
	}
	decoded, err := d.read(plainDecoder(l, stored), 1, &vector.Vector{})
	if err != nil {
		return types.Value{}, false
	}
	value := decoded.Value(0)
	value.Bytes = strings.Clone(value.Bytes)
	return value, decoded.Type.Rep != types.RepFloat || !math.IsNaN(value.Float())
}
