package plpgsql

import (
	"errors"
	"slices"

	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// flow says where control goes after a statement.
type flow uint8

const (
	onward flow = iota
	// exiting and continuing are on their way to frame.leaving.
	exiting
	continuing
	returning
)

func (f *frame) executeAll(statements []plsyntax.Statement) (flow, error) {
	for _, s := range statements {
		if next, err := f.execute(s); next != onward || err != nil {
			return next, err
		}
	}
	return onward, nil
}

// execute runs a statement. An error has the frame's line in its context.
func (f *frame) execute(s plsyntax.Statement) (next flow, err error) {
	outer := f.place
	f.place, f.stage = s.Where(), ""
	switch s := s.(type) {
	case *plsyntax.Assign:
		err = f.assignment(s)
	case *plsyntax.Block:
		next, err = f.block(s)
	case *plsyntax.Choice:
		next, err = f.choice(s)
	case *plsyntax.Loop:
		next, err = f.loop(s)
	case *plsyntax.ForRange:
		next, err = f.forRange(s)
	case *plsyntax.ForQuery:
		next, err = f.forQuery(s)
	case *plsyntax.ForCursor:
		next, err = f.forCursor(s)
	case *plsyntax.ForEach:
		next, err = f.forEach(s)
	case *plsyntax.Exit:
		next, err = f.exit(s)
	case *plsyntax.Return:
		next, err = f.returnValue(s)
	default:
		err = f.act(s)
	}
	if err != nil {
		return onward, f.explain(err)
	}
	f.place = outer
	return next, nil
}

// act runs a statement after which control always goes onward.
func (f *frame) act(s plsyntax.Statement) error {
	switch s := s.(type) {
	case *plsyntax.Command:
		return f.command(s)
	case *plsyntax.Call:
		return f.call(s)
	case *plsyntax.ReturnQuery:
		return f.returnQuery(s)
	case *plsyntax.Raise:
		return f.raise(s)
	case *plsyntax.Assert:
		return f.assert(s)
	case *plsyntax.GetDiagnostics:
		return f.getDiagnostics(s)
	case *plsyntax.Open:
		return f.open(s)
	case *plsyntax.Fetch:
		return f.fetch(s)
	case *plsyntax.Close:
		return f.closeCursor(s.Cursor)
	case *plsyntax.EndTransaction:
		return f.endTransaction(s)
	}
	return pgerr.New(pgerr.InternalError, "cannot run a statement of type %T", s)
}

func (f *frame) block(b *plsyntax.Block) (next flow, err error) {
	f.stage = "during statement block local variable initialization"
	for _, v := range b.Variables {
		if err := f.initialize(v); err != nil {
			return onward, err
		}
	}
	if f.stage = ""; b.Handlers == nil {
		next, err = f.executeAll(b.Statements)
	} else {
		next, err = f.guarded(b)
	}
	if next == exiting && f.leaving == b.Label {
		next = onward
	}
	return next, err
}

func (f *frame) initialize(v *plsyntax.Variable) error {
	t := f.Types[v.Index]
	switch err := f.store(v, types.Null(), t); {
	case err != nil:
		return err
	case v.Default != nil:
		return f.assignValue(v, v.Default)
	case t.Domain != nil:
		return f.assign(plsyntax.Target{Variable: v}, datum{types.Null(), t.Plain()})
	}
	return nil
}

// guarded runs a block that has handlers.
func (f *frame) guarded(b *plsyntax.Block) (next flow, err error) {
	f.subtransactions++
	err = f.in.session.Subtransaction(func() (err error) {
		next, err = f.executeAll(b.Statements)
		return err
	})
	if f.subtransactions--; err == nil {
		return next, nil
	}
	f.Body.Recheck()
	caught := pgerr.From(err)
	// Nothing can go on in a request that has been cancelled, or in a statement that must begin again.
	if caught.Severity == pgerr.SeverityFatal || errors.Is(err, storage.ErrRestart) || f.in.runner.Cancelled() != nil {
		return onward, err
	}
	i := slices.IndexFunc(b.Handlers, func(h plsyntax.Handler) bool { return handles(h, caught.Code) })
	if i < 0 {
		return onward, err
	}
	outer := f.handled
	defer func() { f.handled = outer }()
	f.handled, f.place, f.stage, f.running = caught, &b.Place, "", nil
	f.variables[b.SQLState.Index].value = types.TextValue(string(caught.Code))
	f.variables[b.SQLErrM.Index].value = types.TextValue(caught.Message)
	return f.executeAll(b.Handlers[i].Statements)
}

func handles(h plsyntax.Handler, code pgerr.Code) bool {
	return (h.IsForOthers && code != pgerr.QueryCanceled && code != pgerr.AssertFailure) ||
		slices.ContainsFunc(h.Codes, func(listed pgerr.Code) bool { return listed.Covers(code) })
}

func (f *frame) choice(c *plsyntax.Choice) (flow, error) {
	if c.Subject != nil {
		subject, err := f.evaluate(c.Subject)
		if err == nil {
			err = f.store(c.Held, subject.Value, subject.t)
		}
		if err != nil {
			return onward, err
		}
	}
	for _, branch := range c.Branches {
		switch holds, err := f.holds(branch.Condition); {
		case err != nil:
			return onward, err
		case holds:
			return f.executeAll(branch.Statements)
		}
	}
	if c.MustMatch {
		return onward, pgerr.New(pgerr.CaseNotFound, "case not found").WithHint("CASE statement is missing ELSE part.")
	}
	return f.executeAll(c.Else)
}

func (f *frame) exit(e *plsyntax.Exit) (flow, error) {
	if e.Condition != nil {
		if holds, err := f.holds(e.Condition); !holds || err != nil {
			return onward, err
		}
	}
	if f.leaving = e.Label; e.Continues {
		return continuing, nil
	}
	return exiting, nil
}
