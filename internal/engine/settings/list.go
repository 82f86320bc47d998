package settings

import "strings"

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
