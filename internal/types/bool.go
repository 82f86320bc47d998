package types

// The boolean type.
var (
	Bool = builtin(Type{OID: 16, ArrayOID: 1000, Name: "bool", SQLName: "boolean", Rep: RepInt, Category: CategoryBoolean, Length: 1, Preferred: true})
)
