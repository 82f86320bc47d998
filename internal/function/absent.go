package function

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed absent.txt
var absentText string

// absentNames are functions that PostgreSQL 17 has. The list need not lose a name that gets registered.
var absentNames = sync.OnceValue(func() []string { return strings.Fields(absentText) })

// Lacks reports whether PostgreSQL has a function of this name and the registry has none.
func (r *Registry) Lacks(name string) bool {
	return len(r.functions[name]) == 0 && slices.Contains(absentNames(), name)
}
