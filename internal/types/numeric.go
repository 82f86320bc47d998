package types

// The exact decimal type.
var (
	Numeric = builtin(Type{OID: 1700, ArrayOID: 1231, Name: "numeric", SQLName: "numeric", Rep: RepNumeric, Category: CategoryNumeric, Length: -1})
)
