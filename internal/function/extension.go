package function

// Of returns the part of the registry that holds an extension's entries. What is added to it is marked with the
// extension's name, and r finds it only by ExtensionFunctions and ExtensionOperators. Casts are shared, since each is
// from or to a type that exists only with its extension.
func (r *Registry) Of(extension string) *Registry {
	if r.extensions[extension] == nil {
		part := NewRegistry()
		part.extension, part.casts, part.whole = extension, r.casts, r
		r.extensions[extension] = part
	}
	return r.extensions[extension]
}

// Members returns an extension's functions and operators, ordered by name.
func (r *Registry) Members(extension string) []*Function {
	if part := r.extensions[extension]; part != nil {
		return part.All()
	}
	return nil
}

// ExtensionFunctions returns the overloads that all extensions have for a function.
func (r *Registry) ExtensionFunctions(name string) []*Function {
	return r.ofExtensions[memberKey{name, false}]
}

// ExtensionOperators returns the overloads that all extensions have for an operator.
func (r *Registry) ExtensionOperators(name string) []*Function {
	return r.ofExtensions[memberKey{name, true}]
}

type memberKey struct {
	name       string
	isOperator bool
}

func (r *Registry) addMember(f *Function) {
	key := memberKey{f.Name, f.Kind == Operator}
	r.ofExtensions[key] = append(r.ofExtensions[key], f)
}
