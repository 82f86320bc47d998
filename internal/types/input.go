package types

import (
	"qserver/internal/pgerr"
)

// invalidInput is the error for text that is no value of a type.
func invalidInput(t *Type, text string) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, t, text)
}

// requireSize checks the size of a value in binary format.
func requireSize(data []byte, size int) error {
	switch {
	case len(data) < size:
		return pgerr.New(pgerr.ProtocolViolation, "insufficient data left in message")
	case len(data) > size:
		return pgerr.New(pgerr.InvalidBinaryRepresentation, "incorrect binary data format")
	}
	return nil
}
