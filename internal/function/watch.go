package function

// Watch lets a loop within one row see a cancel. It is for work that grows with the product of two arguments' sizes.
type Watch struct {
	call  *Call
	steps int
	err   error
}

// NewWatch returns a Watch for one kernel.
func (c *Call) NewWatch() *Watch { return &Watch{call: c} }

// Stops counts some steps of work, each about a byte read, and reports whether the row is to be given up.
func (w *Watch) Stops(steps int) bool {
	const stepsPerCancelCheck = 1 << 20
	w.steps += steps
	if w.steps >= stepsPerCancelCheck {
		w.steps, w.err = 0, w.call.Ctx.Err()
	}
	return w.err != nil
}

// EndRow returns why the row was given up, or nil. It forgets that, since a kernel may serve a later statement.
func (w *Watch) EndRow() error {
	err := w.err
	if err != nil {
		w.err = nil
	}
	return err
}
