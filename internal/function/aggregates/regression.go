package aggregates

import (
	"cmp"
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// pairs sums up rows of (y, x). products is the sum of the products of their deviations.
type pairs struct {
	x, y        moments
	n, products float64
}

// statistic derives an answer from at least one pair, if there is one.
type statistic func(p *pairs) (result float64, defined bool)

func registerRegressions(r *function.Registry) {
	for name, derive := range map[string]statistic{
		"regr_avgx":  func(p *pairs) (float64, bool) { return p.x.sum / p.n, true },
		"regr_avgy":  func(p *pairs) (float64, bool) { return p.y.sum / p.n, true },
		"regr_sxx":   func(p *pairs) (float64, bool) { return p.x.squares, true },
		"regr_syy":   func(p *pairs) (float64, bool) { return p.y.squares, true },
		"regr_sxy":   func(p *pairs) (float64, bool) { return p.products, true },
		"covar_pop":  func(p *pairs) (float64, bool) { return p.products / p.n, true },
		"covar_samp": func(p *pairs) (float64, bool) { return p.products / (p.n - 1), p.n > 1 },
		"regr_slope": func(p *pairs) (float64, bool) { return p.products / p.x.squares, p.x.squares != 0 },
		"regr_intercept": func(p *pairs) (float64, bool) {
			return (p.y.sum - p.x.sum*p.products/p.x.squares) / p.n, p.x.squares != 0
		},
		"corr": func(p *pairs) (float64, bool) {
			return p.products / math.Sqrt(p.x.squares*p.y.squares), p.x.squares != 0 && p.y.squares != 0
		},
		"regr_r2": func(p *pairs) (float64, bool) {
			if p.y.squares == 0 {
				return 1, p.x.squares != 0
			}
			return p.products * p.products / (p.x.squares * p.y.squares), p.x.squares != 0
		},
	} {
		r.Aggregate(name, types.Float8, func(*function.Call) function.Accumulator {
			return &regression{derive: derive}
		}, types.Float8, types.Float8)
	}
}

func (p *pairs) add(x, y float64) error {
	p.n++
	xSquares, ySquares := p.x.squares, p.y.squares
	dx, xErr := p.x.add(x, p.n)
	dy, yErr := p.y.add(y, p.n)
	if p.n > 1 {
		// PostgreSQL multiplies by the reciprocal here, which rounds differently from its variances.
		scale := 1 / (p.n * (p.n - 1))
		p.x.resum(xSquares, float64(dx*dx*scale))
		p.y.resum(ySquares, float64(dy*dy*scale))
		p.products += float64(dx * dy * scale)
	}
	if math.IsNaN(p.x.squares) || math.IsNaN(p.y.squares) {
		p.products = math.NaN()
	}
	return cmp.Or(xErr, yErr)
}

// resum replaces the last step of squares, unless that left it undefined.
func (m *moments) resum(before, step float64) {
	if !math.IsNaN(m.squares) {
		m.squares = before + step
	}
}

func (p *pairs) merge(other *pairs) error {
	if other.n == 0 {
		return nil
	}
	if p.n == 0 {
		*p = *other
		return nil
	}
	dx, xErr := p.x.merge(p.n, other.x, other.n)
	dy, yErr := p.y.merge(p.n, other.y, other.n)
	p.products += other.products + p.n*other.n*dx*dy/(p.n+other.n)
	p.n += other.n
	return cmp.Or(xErr, yErr)
}

type regression struct {
	table[pairs]
	derive statistic
}

func (r *regression) Update(groups []int32, args []*vector.Vector, rows int) error {
	xs := args[1].Floats()
	for row, y := range args[0].Floats()[:rows] {
		if err := r.states[groupOf(groups, row)].add(xs[row], y); err != nil {
			return err
		}
	}
	return nil
}

func (r *regression) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(*regression).states
	for i, group := range to {
		if err := r.states[group].merge(&others[from[i]]); err != nil {
			return err
		}
	}
	return nil
}

func (r *regression) Result(first int, out *vector.Vector) error {
	return r.emit(first, out, func(state *pairs) (types.Value, error) {
		if result, defined := r.derive(state); defined && state.n > 0 {
			return types.FloatValue(result), nil
		}
		return types.Null(), nil
	})
}
