package types

var (
	// Trigger is the result of the functions that only triggers call. No value has it.
	Trigger = builtin(Type{
		OID: 2279, Name: "trigger", SQLName: "trigger", Rep: RepBytes, Category: CategoryPseudo, Length: 4,
		unordered: true, codec: shownOnlyCodec{},
	})
	// RefCursor is the name of a cursor.
	RefCursor = builtin(Type{
		OID: 1790, ArrayOID: 2201, Name: "refcursor", SQLName: "refcursor", Rep: RepBytes, Category: CategoryUser,
		Length: -1, unordered: true, codec: textCodec{},
	})
)
