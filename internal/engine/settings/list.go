package settings

import (
	"regexp"
	"strings"
)

const maxNameBytes = 63

var listItem = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s,"][^\s,]*))\s*(,|$)`)

// splitNames reads a list of identifiers with commas between them.
func splitNames(list string) (names []string, ok bool) {
	for more := strings.TrimSpace(list) != ""; more; {
		parts := listItem.FindStringSubmatch(list)
		if parts == nil {
			return nil, false
		}
		name := strings.ReplaceAll(parts[1], `""`, `"`) + strings.Map(lowerASCII, parts[2])
		names = append(names, clipName(name))
		list, more = list[len(parts[0]):], parts[3] == ","
	}
	return names, true
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func clipName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
}

// ListSyntax says whether SET takes several values for a setting, and whether it quotes them as identifiers.
func ListSyntax(name string) (isList, quoted bool) {
	switch strings.ToLower(name) {
	case "search_path", "temp_tablespaces", "local_preload_libraries", "session_preload_libraries":
		return true, true
	case "datestyle", "restrict_nonsystem_relation_kind", "createrole_self_grant", "qserver.disabled_rules":
		return true, false
	}
	return false, false
}
