package timeseries

import (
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
	home := new(account)
	return aggregate[chart]{
		add: func(c *chart, args []*vector.Vector, row int) error {
			points := int(args[2].Words[row])
			if points < 2 {
				return invalid("lttb needs at least 2 points").WithHint("Write lttb(time, value, 500).")
			}
			c.add(home, readingAt(args[0], args[1], row))
			return c.want(points)
		},
		merge: func(c, other *chart) error {
			c.merge(home, &other.readings)
			return c.want(other.points)
		},
		result: func(c *chart) (types.Value, error) {
			whole, _ := c.whole()
			if whole == nil {
				return types.Null(), nil
			}
			all := whole.readings
			if all == nil {
				all = readingsOf(whole)
			}
			kept := largestTriangles(all, c.points)
			points := make([]types.Value, len(kept))
			for i, point := range kept {
				points[i] = types.RecordValue([]types.Value{types.IntValue(point.time), types.FloatValue(point.value)})
			}
			return types.ListOf(points).Value(), whole.checkTimes("lttb")
		},
		size: func(c *chart) int { return c.bytes },
	}
}

// largestTriangles is Sveinn Steinarsson's Largest-Triangle-Three-Buckets. It keeps both ends and cuts the rest into
// parts of one length. Of each it keeps the reading that makes the largest triangle with the last that was kept and the
// mean of the next part.
func largestTriangles(all []reading, points int) []reading {
	if len(all) <= points {
		return all
	}
	parts, last := points-2, len(all)-1
	part := func(i int) []reading {
		if i == parts {
			return all[last:]
		}
		return all[1+i*(last-1)/parts : 1+(i+1)*(last-1)/parts]
	}
	kept := append(make([]reading, 0, points), all[0])
	for i := range parts {
		corner, next := kept[i], part(i+1)
		var x, y, finite float64
		for _, r := range next {
			if isFinite(r.value) {
				x, y, finite = x+secondsBetween(corner, r), y+r.value-corner.value, finite+1
			}
		}
		best, largest := part(i)[0], -1.0
		for _, r := range part(i) {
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
