package procedural

import (
	"qserver/internal/catalog"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/types"
)

// SignatureOf returns what the grammar of PL/pgSQL must know of a routine.
func SignatureOf(f *catalog.Function) plsyntax.Signature {
	result := types.ByOID(f.Result.ID)
	s := plsyntax.Signature{
		Name: f.Name, ReturnsSet: f.ReturnsSet,
		HasPolymorphicResult: result != nil && result.IsPolymorphic() && len(f.Outputs) == 0,
	}
	switch {
	case f.IsProcedure:
		s.Returns = plsyntax.ReturnsFromProcedure
	case f.IsTrigger():
		s.Returns = plsyntax.ReturnsTrigger
	case f.Result.ID == types.Void.OID:
		s.Returns = plsyntax.ReturnsVoid
	}
	modes := f.ParameterModes()
	for i, parameter := range f.Parameters() {
		s.Parameters = append(s.Parameters, plsyntax.Parameter{Name: parameter.Name, IsOutput: modes[i].IsOutput()})
	}
	return s
}
