package types

// The JSON types.
var (
	JSON  = builtin(Type{OID: 114, ArrayOID: 199, Name: "json", SQLName: "json", Rep: RepBytes, Category: CategoryUser, Length: -1, unordered: true})
	JSONB = builtin(Type{OID: 3802, ArrayOID: 3807, Name: "jsonb", SQLName: "jsonb", Rep: RepBytes, Category: CategoryUser, Length: -1})
)
