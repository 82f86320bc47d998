package disk

import (
	"runtime/debug"
	"unsafe"

	"qserver/internal/pgerr"
)

// damage is the panic that Guard turns into an error.
type damage struct{ *pgerr.Error }

// Abandon ends a read, which is under Guard, with an error.
func Abandon(err error) { panic(damage{pgerr.From(err)}) }

// Fail abandons a read of the file with XX001.
func (f *File) Fail(reason string) { Abandon(Damaged(f.Path(), reason)) }

// Guard runs code that reads mapped files. The system reports a bad sector as
// a fault at any load, so damage found by a checksum takes the same way out,
// and the loops in between have no errors to pass.
func Guard(read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recovered := recover(); recovered != nil {
			if err = DamageError(recovered); err == nil {
				panic(recovered)
			}
		}
	}()
	read()
	return nil
}

// DamageError returns the error if a recovered panic came from a file that could not be read, and otherwise nil.
func DamageError(recovered any) (err error) {
	switch cause := recovered.(type) {
	case damage:
		return cause.Error
	case interface{ Addr() uintptr }:
		allMappings.Range(func(key, _ any) bool {
			m := key.(*mapping)
			if cause.Addr()-uintptr(unsafe.Pointer(unsafe.SliceData(m.data))) < uintptr(len(m.data)) {
				err = Damaged(m.path, "the system could not read it")
			}
			return err == nil
		})
	}
	return err
}
