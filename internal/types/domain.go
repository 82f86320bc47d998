package types

import "slices"

// Domain marks a Type as a user's domain. Such a Type is otherwise that of its values, with their
// OID and modifier, as PostgreSQL shows it to clients. So only the binder and the catalogs know of domains.
type Domain struct {
	OID, ArrayOID OID
	Name          string
	// Over is the type that the domain constrains, which may be another domain.
	Over *Type
	// Collation is set where it is not that of Over.
	Collation Collation
}

// DomainOver returns a domain over a type.
func DomainOver(over *Type, oid, arrayOID OID, name string) *Type {
	t := *over
	t.Domain = &Domain{OID: oid, ArrayOID: arrayOID, Name: name, Over: over}
	return &t
}

// DeclaredOID returns the OID by which the catalogs know the type: its own, but for a domain or an array of one.
func (t *Type) DeclaredOID() OID {
	switch {
	case t.Domain != nil:
		return t.Domain.OID
	case t.Elem != nil && t.Elem.Domain != nil:
		return t.Elem.Domain.ArrayOID
	}
	return t.OID
}

// DeclaredName is Name, but for a domain.
func (t *Type) DeclaredName() string {
	if t.Domain != nil {
		return t.Domain.Name
	}
	return t.Name
}

// IsPlain reports whether the type is neither a domain nor an array of one.
func (t *Type) IsPlain() bool { return t.Domain == nil && (t.Elem == nil || t.Elem.Domain == nil) }

// Plain returns the type of a domain's values, or of an array of them, and any other type as it is.
func (t *Type) Plain() *Type {
	switch {
	case t.IsPlain():
		return t
	case t.Domain != nil:
		return t.Domain.Over.Plain()
	}
	return ArrayOf(t.Elem.Plain())
}

// HasDomain reports whether the type, or any part of its values, is a domain.
func (t *Type) HasDomain() bool {
	return t.Domain != nil || (t.Elem != nil && t.Elem.HasDomain()) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.HasDomain() })
}
