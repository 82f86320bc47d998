package plsyntax

// Scope is the names in reach at some place, as a list from the innermost. Each entry is a variable under one of its
// names, or the label of the block or loop that the entries before it belong to.
type Scope struct {
	outer    *Scope
	name     string
	variable *Variable
	label    *Label
}

// Find returns the variable that a dotted name begins with, and how many parts name it: two, if the first is a label.
// A variable that has no fields, as isRow tells, does not hide a label of its name.
func (s *Scope) Find(parts []string, isRow func(*Variable) bool) (_ *Variable, used int) {
	for s != nil {
		found, label := s.inBlock(parts[0])
		if found != nil && (len(parts) == 1 || isRow(found)) {
			return found, 1
		}
		if len(parts) > 1 && label.name == parts[0] {
			if found, _ := s.inBlock(parts[1]); found != nil && (len(parts) == 2 || isRow(found)) {
				return found, 2
			}
		}
		s = label.outer
	}
	return nil, 0
}

// inBlock returns the innermost block's variable of a name, or nil, and the entry of its label.
func (s *Scope) inBlock(name string) (found *Variable, label *Scope) {
	for ; s.label == nil; s = s.outer {
		if found == nil && s.name == name {
			found = s.variable
		}
	}
	return found, s
}

func (s *Scope) findLabel(matches func(*Label) bool) *Label {
	for ; s != nil; s = s.outer {
		if s.label != nil && matches(s.label) {
			return s.label
		}
	}
	return nil
}

// enter begins a block or a loop, and returns the function that ends it.
func (r *reader) enter(label *Label) (leave func()) {
	outer := r.scope
	r.scope = &Scope{outer: outer, name: label.Name, label: label}
	return func() { r.scope = outer }
}

func (r *reader) show(name string, v *Variable) {
	r.scope = &Scope{outer: r.scope, name: name, variable: v}
}

// newVariable adds one that no name leads to yet.
func (r *reader) newVariable(name string, t Type) *Variable {
	if len(r.body.Variables) == maxVariables {
		r.fail(tooComplex("A routine can have at most %d variables.", maxVariables))
	}
	at := r.last()
	v := &Variable{Index: len(r.body.Variables), Name: name, Type: t, At: at.start, Line: at.line}
	r.body.Variables = append(r.body.Variables, v)
	return v
}

func (r *reader) declare(name string, t Type) *Variable {
	v := r.newVariable(name, t)
	r.show(name, v)
	return v
}

// find is Scope.Find by what the text tells of the variables.
func (r *reader) find(parts []string) (_ *Variable, used int) {
	if len(parts) == 0 {
		return nil, 0
	}
	if v, used := r.scope.Find(parts, isSurelyRow); v != nil {
		return v, used
	}
	return r.scope.Find(parts, func(v *Variable) bool { return !isSurelyScalar(v) })
}

func isSurelyRow(v *Variable) bool {
	t := v.Type
	if t.OfVariable != nil {
		return !t.IsArray && isSurelyRow(t.OfVariable)
	}
	names := t.Name.GetNames()
	return t.Builtin == "record" || (t.OfTable != nil && !t.IsArray) ||
		(len(names) == 1 && names[0].GetString_().GetSval() == "record" && len(t.Name.ArrayBounds) == 0)
}

// isSurelyScalar knows the types that SQL's grammar has words for, which it puts in pg_catalog itself.
func isSurelyScalar(v *Variable) bool {
	t := v.Type
	return t.IsArray || len(t.Name.GetArrayBounds()) > 0 || (t.Builtin != "" && t.Builtin != "record") ||
		(len(t.Name.GetNames()) == 2 && t.Name.Names[0].GetString_().GetSval() == "pg_catalog" &&
			!isCatalogName(t.Name.Names[1].GetString_().GetSval()))
}

func isCatalogName(name string) bool { return name == "record" || len(name) > 3 && name[:3] == "pg_" }
