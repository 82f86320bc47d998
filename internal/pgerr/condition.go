package pgerr

import (
	_ "embed"
	"strings"
	"sync"
)

// conditionTable has the code and the name of each error in appendix A of PostgreSQL's manual.
//
//go:embed conditions.txt
var conditionTable string

var conditions = sync.OnceValue(func() map[string][]Code {
	byName := map[string][]Code{}
	for line := range strings.Lines(conditionTable) {
		code, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		byName[name] = append(byName[name], Code(code))
	}
	return byName
})

// Condition returns the codes that a name such as division_by_zero stands for. A few stand for two.
func Condition(name string) ([]Code, error) {
	if codes := conditions()[name]; codes != nil {
		return codes, nil
	}
	return nil, New(UndefinedObject, `unrecognized exception condition "%s"`, name)
}

// IsWellFormed reports whether the code is five digits or capital letters.
func (c Code) IsWellFormed() bool {
	return len(c) == 5 && strings.Trim(string(c), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// Covers reports whether a code is another, or stands for the whole class that the other is in.
func (c Code) Covers(other Code) bool { return c == other || (c[2:] == "000" && c[:2] == other[:2]) }

// The codes that only routines raise.
const (
	StackedDiagnosticsAccessedWithoutActiveHandler Code = "0Z002"
	FunctionExecutedNoReturnStatement              Code = "2F005"
)
