package main

import (
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"qserver/internal/terminal"
)

const (
	progressInterval = 100 * time.Millisecond
	// maxProgressName leaves room for the bar on a narrow terminal.
	maxProgressName = 24
)

// progressOn returns what shows a bar while a file is read, or nil if out is no terminal.
func progressOn(out io.Writer) func(name string, size int64, read func() int64) (end func()) {
	if !terminal.Is(out) {
		return nil
	}
	return func(name string, size int64, read func() int64) func() {
		label := []rune(terminal.Line(filepath.Base(name)))
		if size == 0 {
			size = -1
		}
		bar := progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetDescription(string(label[:min(len(label), maxProgressName)])),
			progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionUseANSICodes(true))
		ended := make(chan struct{})
		var drawing sync.WaitGroup
		drawing.Go(func() {
			ticker := time.NewTicker(progressInterval)
			defer ticker.Stop()
			for {
				select {
				case <-ended:
					return
				case <-ticker.C:
					done := read()
					if size > 0 {
						// A reader's sample counts twice, and the last byte is not the end of the work.
						done = min(done, size-1)
					}
					_ = bar.Set64(done) // A terminal that fails is no reason to stop.
				}
			}
		})
		return func() {
			close(ended)
			drawing.Wait()
			_ = bar.Clear()
		}
	}
}
