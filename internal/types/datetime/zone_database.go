package datetime

import (
	"archive/zip"
	_ "embed" // for the zone data
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// zoneArchive is release 2026c of the IANA time zone database, which is in the
// public domain: the files that its "make posix_only" installs, zipped. Go's own
// copy cannot be listed, and differs from PostgreSQL's before 1970.
//
//go:embed zoneinfo.zip
var zoneArchive string

// zoneDatabase holds the zones by their names in lower case. Each is read when first used.
var zoneDatabase = sync.OnceValue(func() map[string]func() *Zone {
	archive := embedded(zip.NewReader(strings.NewReader(zoneArchive), int64(len(zoneArchive))))
	entries := make(map[string]func() *Zone, len(archive.File))
	for _, file := range archive.File {
		entries[strings.ToLower(file.Name)] = sync.OnceValue(func() *Zone {
			data := embedded(io.ReadAll(embedded(file.Open())))
			return tabulate(file.Name, embedded(time.LoadLocationFromTZData(file.Name, data)), minTimestamp)
		})
	}
	return entries
})

// embedded returns what was read from data in the binary, where a failure is a fault of the build.
func embedded[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("reading the embedded time zones: %w", err))
	}
	return value
}

// FindZone returns the zone that a name in any case or a POSIX rule stands for, or nil.
func FindZone(name string) *Zone {
	if load, ok := zoneDatabase()[strings.ToLower(name)]; ok {
		return load()
	}
	return posixZone(strings.ToUpper(name))
}

// Zones returns every zone that has a name, in the order of those names.
func Zones() (zones []*Zone) {
	for _, name := range slices.Sorted(maps.Keys(zoneDatabase())) {
		zones = append(zones, zoneDatabase()[name]())
	}
	return zones
}
