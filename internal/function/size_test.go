package function

import (
	"context"
	"errors"
	"testing"

	"qserver/internal/vector"
)

func TestLongCopySeesCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	call := &Call{Context: &Context{Ctx: ctx}}
	if _, err := call.AppendCopies(nil, "x", 8*vector.BatchBytes); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}
