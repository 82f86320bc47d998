package types

// The types of raw bytes.
var (
	Bytea = builtin(Type{OID: 17, ArrayOID: 1001, Name: "bytea", SQLName: "bytea", Rep: RepBytes, Category: CategoryUser, Length: -1})
	UUID  = builtin(Type{OID: 2950, ArrayOID: 2951, Name: "uuid", SQLName: "uuid", Rep: RepBytes, Category: CategoryUser, Length: 16})
)
