package main

import (
	"context"
	"errors"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/pflag"

	"qserver/internal/parser"
)

const (
	minMemoryLimit = 1 << 20
	maxMemoryLimit = 1 << 60
	// assumedMemory stands in where the system does not say how much it has.
	assumedMemory = 8 << 30
	// runtimeHeadroom is for what statements do not reserve: connections, caches and garbage.
	runtimeHeadroom = 128 << 20
	leastGarbage    = 64 << 20
)

// byteSize is a flag such as 4GB. Units are powers of 1024, as in PostgreSQL.
type byteSize int64

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([kmgt])i?)?b?$`)

func (s *byteSize) Set(text string) error {
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return errors.New("write a size such as 512MB or 4GB")
	}
	size, err := strconv.ParseFloat(parts[1], 64)
	if parts[2] != "" {
		size *= float64(int64(1024) << (10 * strings.Index("kmgt", parts[2])))
	}
	if err != nil || size < minMemoryLimit || size > maxMemoryLimit {
		return errors.New("the size is out of range; the least is 1MB")
	}
	*s = byteSize(size)
	return nil
}

func (s *byteSize) String() string { return strconv.FormatInt(int64(*s), 10) }

func (*byteSize) Type() string { return "size" }

func addMemoryFlag(flags *pflag.FlagSet, limit *byteSize) {
	flags.Var(limit, "memory-limit",
		"memory for all statements together, such as 4GB (default: 60% of the machine's or the cgroup's)")
}

// limitMemory returns the bytes that statements may use, and has the garbage
// collector keep the process near that, unless GOMEMLIMIT says otherwise.
func limitMemory(requested byteSize) int64 {
	limit := int64(requested)
	if limit == 0 {
		limit = systemMemory() / 10 * 6
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit + limit/4 + runtimeHeadroom)
	}
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	return limit
}

// paceCollector lets leastGarbage gather between collections, however little is
// live. Go would otherwise collect a small heap dozens of times a second. It sets the
// pace again after each collection, and the memory limit still comes first.
func paceCollector() {
	// Go scales its least heap by the percentage too.
	const leastHeap, usualPercent = 4 << 20, 100
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(usualPercent, int(usualPercent*leastGarbage/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// returnIdleMemory gives the system back what a burst of work has left as garbage, once the server is quiet.
// Go would keep it for minutes, and then still keep as much again as is live.
func returnIdleMemory(ctx context.Context) {
	const quietTime, quietBytes, burstBytes = 3 * time.Second, 2 << 20, 32 << 20
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	for before, returned := uint64(0), uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietTime):
		}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-before < quietBytes && now-returned > burstBytes {
			parser.ForgetRecent()
			// What pools hold is freed only by a second collection.
			runtime.GC()
			debug.FreeOSMemory()
			returned = now
		}
		before = now
	}
}

// systemMemory returns the machine's memory, or the least limit of the process's cgroup and its ancestors.
func systemMemory() int64 { return leastMemory(memlimit.FromSystem, memlimit.FromCgroup) }

func leastMemory(machine, cgroup memlimit.Provider) int64 {
	memory, err := machine()
	if err != nil {
		memory = assumedMemory
	}
	if limit, err := cgroup(); err == nil {
		memory = min(memory, limit)
	}
	return int64(memory)
}
