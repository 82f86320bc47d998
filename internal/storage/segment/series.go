package segment

import (
	"cmp"
	"slices"
	"sort"
	"weak"

	"qserver/internal/catalog"
	"qserver/internal/storage/cache"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// SeriesList is some distinct values of an index's leading columns, in order: the devices, for (device, ts).
type SeriesList struct {
	// Values has a flat vector for each of the columns.
	Values []*vector.Vector
	// starts has each series' first rank and then the end, in the list of all that a segment has.
	starts []int32
}

type seriesCache struct {
	all   cache.Slot[SeriesList]
	added cache.Slot[newSeries]
}

// newSeries is the series that one segment has and another lacks.
type newSeries struct {
	SeriesList
	other weak.Pointer[derived]
}

// Len returns the number of series.
func (l *SeriesList) Len() int { return l.Values[0].Len() }

// Row sets values to those of a series.
func (l *SeriesList) Row(i int, values []types.Value) {
	for column, v := range l.Values {
		values[column] = v.Value(i)
	}
}

func newSeriesList(prefix []*catalog.Column) SeriesList {
	var l SeriesList
	for _, column := range prefix {
		l.Values = append(l.Values, vector.New(column.Type))
	}
	return l
}

func (l *SeriesList) add(values []types.Value) {
	for column, v := range l.Values {
		v.AppendValue(values[column])
	}
}

func (l *SeriesList) size() (bytes int) {
	for _, v := range l.Values {
		bytes += v.Size()
	}
	return bytes + 4*cap(l.starts)
}

func (l *SeriesList) compare(i int, values []types.Value) (order int) {
	for column := 0; column < len(values) && order == 0; column++ {
		switch v, value := l.Values[column], &values[column]; {
		case v.IsNull(i) || value.Null:
			order = vector.Bit(v.IsNull(i)) - vector.Bit(value.Null)
		case v.Type.Rep == types.RepInt:
			order = cmp.Compare(v.Words[i], value.Word)
		default:
			order = v.Type.Compare(v.Value(i), *value)
		}
	}
	return order
}

// find returns where a series is or belongs. Series are often asked for in order, so it first tries the last place.
func (l *SeriesList) find(values []types.Value, last int) (place int, found bool) {
	for i := last; i < min(last+2, l.Len()); i++ {
		if l.compare(i, values) == 0 {
			return i, true
		}
	}
	if v := l.Values[0]; len(values) == 1 && v.Type.Rep == types.RepInt && v.Nulls == nil && !values[0].Null {
		return slices.BinarySearch(v.Words, values[0].Word)
	}
	return sort.Find(l.Len(), func(i int) int { return -l.compare(i, values) })
}

// Series returns the distinct values that the stored rows have in so many leading columns of a key.
func (s *Segment) Series(key []*catalog.Column, columns int) *SeriesList {
	return s.derivedFor(key).series[columns-1].all.Get(func() (*SeriesList, int) {
		f, list, values := s.NewFinder(key), newSeriesList(key[:columns]), make([]types.Value, columns)
		for start := 0; start < s.Rows; {
			series := Ranks{start, s.Rows}
			for column := range values {
				values[column] = f.Value(column, start)
				series.End = f.endOfTies(column, series, values[column])
			}
			list.add(values)
			list.starts, start = append(list.starts, int32(start)), series.End
		}
		list.starts = append(list.starts, int32(s.Rows))
		return &list, list.size()
	})
}

// SeriesNotIn returns those of Series that another segment lacks. Neighbouring segments mostly have the same series,
// and the answer is kept. So a table's series are listed in a time that does not grow with its history.
func (s *Segment) SeriesNotIn(other *Segment, key []*catalog.Column, columns int) *SeriesList {
	slot, theirs := &s.derivedFor(key).series[columns-1].added, other.derivedFor(key)
	if known := slot.Peek(); known != nil && known.other.Value() == theirs {
		return &known.SeriesList
	}
	added := &newSeries{SeriesList: newSeriesList(key[:columns]), other: weak.Make(theirs)}
	own, others, values := s.Series(key, columns), other.Series(key, columns), make([]types.Value, columns)
	for i, place := 0, 0; i < own.Len(); i++ {
		own.Row(i, values)
		var found bool
		if place, found = others.find(values, place); !found {
			added.add(values)
		}
	}
	slot.Put(added, added.size())
	return &added.SeriesList
}

// MergeSeries returns the series that are in any of some lists, of which there is at least one.
func MergeSeries(lists []*SeriesList) *SeriesList {
	if len(lists) == 1 {
		return lists[0]
	}
	all := &SeriesList{Values: make([]*vector.Vector, len(lists[0].Values))}
	for column := range all.Values {
		all.Values[column] = vector.New(lists[0].Values[column].Type)
		for _, list := range lists {
			all.Values[column].Append(list.Values[column])
		}
	}
	order, values := SortOrder(all.Values), make([]types.Value, len(all.Values))
	distinct := order[:0]
	for i, row := range order {
		if i == 0 || all.compare(int(row), values) != 0 {
			distinct = append(distinct, row)
			all.Row(int(row), values)
		}
	}
	return all.Only(distinct)
}

// Only returns the list of the series at some places.
func (l *SeriesList) Only(places []int32) *SeriesList {
	picked := &SeriesList{Values: make([]*vector.Vector, len(l.Values))}
	for column, v := range l.Values {
		picked.Values[column] = vector.New(v.Type)
		picked.Values[column].Pick(v, places)
		picked.Values[column].Flatten()
	}
	return picked
}
