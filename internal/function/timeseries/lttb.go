package timeseries

import (
	"cmp"
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerDownsampling(r *function.Registry) {
	for _, t := range timeTypes {
		point := types.RecordOf([]types.Field{{Name: "time", Type: t}, {Name: "value", Type: types.Float8}})
		register(r, "lttb", types.ArrayOf(point), downsampling, t, types.Float8, types.Int4)
	}
}

// chart is readings, of which some number of points are wanted.
type chart struct {
	readings
	points int
}

func (c *chart) want(points int) error { return agree(&c.points, points, "lttb", "number of points") }

func downsampling(*function.Call) aggregate[chart] {
	return aggregate[chart]{
		add: func(c *chart, args []*vector.Vector, row int) error {
			points := int(args[2].Words[row])
			if points < 2 {
				return invalid("lttb needs at least 2 points").WithHint("Write lttb(time, value, 500).")
			}
			return cmp.Or(c.want(points), c.add(readingAt(args[0], args[1], row)))
		},
		merge: func(c, other *chart) error { return cmp.Or(c.want(other.points), c.add(other.all...)) },
		result: func(c *chart) (types.Value, error) {
			if len(c.all) == 0 {
				return types.Null(), nil
			}
			c.sort()
			kept := largestTriangles(c.all, c.points)
			points := make([]types.Value, len(kept))
			for i, point := range kept {
				points[i] = types.RecordValue([]types.Value{types.IntValue(point.time), types.FloatValue(point.value)})
			}
			return types.ListOf(points).Value(), c.checkTimes("lttb")
		},
		size: (*chart).size,
	}
}

// largestTriangles is Sveinn Steinarsson's Largest-Triangle-Three-Buckets. It keeps both ends and cuts the rest into
// runs of one length. Of each it keeps the reading that makes the largest triangle with the last that was kept and the
// mean of the next run.
func largestTriangles(all []reading, points int) []reading {
	if len(all) <= points {
		return all
	}
	runs, last := points-2, len(all)-1
	run := func(i int) []reading {
		if i == runs {
			return all[last:]
		}
		return all[1+i*(last-1)/runs : 1+(i+1)*(last-1)/runs]
	}
	kept := append(make([]reading, 0, points), all[0])
	for i := range runs {
		corner, next := kept[i], run(i+1)
		var x, y, finite float64
		for _, r := range next {
			if isFinite(r.value) {
				x, y, finite = x+secondsBetween(corner, r), y+r.value-corner.value, finite+1
			}
		}
		best, largest := run(i)[0], -1.0
		for _, r := range run(i) {
			area := math.Abs(x/finite*(r.value-corner.value) - y/finite*secondsBetween(corner, r))
			if isFinite(r.value) && math.IsNaN(area) {
				area = 0
			}
			if area > largest {
				best, largest = r, area
			}
		}
		kept = append(kept, best)
	}
	return append(kept, all[last])
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
