package plpgsql

import (
	"qserver/internal/engine/statement"
	"qserver/internal/lists"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// call runs CALL or DO.
func (f *frame) call(c *plsyntax.Call) error {
	var how func() binding
	if c.Kind == "CALL" {
		how = func() binding { return bindCall }
	}
	e, err := f.prepared(c.Command, how)
	if err != nil {
		return err
	}
	mayEndTransaction := f.MayEndTransaction && f.subtransactions == 0
	if how == nil {
		_, err := f.startPrepared(c.Command, &e.Prepared, mayEndTransaction)
		return err
	}
	if !f.Body.IsVolatile() {
		return c.Command.Explain(statement.NotVolatile("CALL"))
	}
	procedure, args, err := f.callArguments(c.Command, e)
	if err != nil {
		return err
	}
	outputs, err := e.outputsOf(procedure)
	if err != nil {
		return err
	}
	var row types.Value
	err = f.handingOver(c.Command, func() (err error) {
		row, err = f.in.session.Call(procedure, args, mayEndTransaction)
		return err
	})
	if err != nil || outputs == nil {
		return err
	}
	for i, value := range types.DecodeRecord(nil, row) {
		if err := f.assign(outputs[i], f.in.revealed(datum{value, procedure.Returns.Fields[i].Type})); err != nil {
			return err
		}
	}
	return nil
}

func bindCall(b *bind.Binder, e *expression) (arguments *plan.Statement, err error) {
	arguments, e.procedure, err = procedural.Call(b, e.Query.GetCallStmt())
	return arguments, err
}

func (f *frame) callArguments(source *plsyntax.Fragment, e *expression) (procedural.Procedure, []types.Value, error) {
	q, err := f.start(source, e)
	if err != nil {
		return procedural.Procedure{}, nil, err
	}
	defer q.Close()
	procedure := e.procedure
	row, err := q.next()
	return procedure, lists.Map(row, owned), err
}

// outputsOf returns the variables that a call gives for a procedure's output parameters.
func (e *expression) outputsOf(procedure procedural.Procedure) (targets []plsyntax.Target, _ error) {
	for i, argument := range procedure.Outputs {
		if call, ok := argument.(*plan.Call); ok && call.Function.Collation != "" {
			argument = call.Args[0]
		}
		param, isVariable := argument.(*plan.Param)
		if !isVariable {
			return nil, notWritable(procedure, i)
		}
		r := e.list[param.Index]
		if r.IsConstant {
			return nil, pgerr.New(pgerr.ErrorInAssignment, `variable "%s" is declared CONSTANT`, r.Name)
		}
		target := plsyntax.Target{Variable: r.Variable}
		if r.field >= 0 {
			target.Field = r.holder.Fields[r.field].Name
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func notWritable(procedure procedural.Procedure, output int) error {
	const refusal = " is an output parameter but corresponding argument is not writable"
	if name := procedure.Function.Outputs[output].Name; name != "" {
		return pgerr.New(pgerr.SyntaxError, `procedure parameter "%s"`+refusal, name)
	}
	position := 0
	for modes := procedure.ParameterModes(); output >= 0; position++ {
		if modes[position].IsOutput() {
			output--
		}
	}
	return pgerr.New(pgerr.SyntaxError, "procedure parameter %d"+refusal, position)
}
