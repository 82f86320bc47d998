package aggregate

// Where each morsel of the input has whole series, and the keys include those of the series, no group spans two
// morsels. Each is then grouped by itself, and put out at once. The table stays small enough for the cache, nothing is
// merged, and so calls with DISTINCT or ORDER BY run on all cores too.

// loadMorsel groups the rows of the reader's morsel. Those that overflow become pending.
func (r *groupReader) loadMorsel() error {
	a := r.aggregation
	g := r.emptyRegrouper(0)
	if err := a.Run.Each(r.worker, a.input.Open(r.worker, r.part), g.add); err != nil {
		return err
	}
	return r.finishRegrouping(g)
}
