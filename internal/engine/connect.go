package engine

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/routine"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// Remote is a Client at the far end of a connection. Neither end is valid unless that is over TCP.
type Remote interface {
	Endpoints() (client, server netip.AddrPort)
}

// Connect starts a session for a client that has authenticated. The parameters
// are those of the protocol's startup message: user, database, options, and settings by name.
func (e *Engine) Connect(parameters map[string]string, client Client) (*Session, error) {
	s := e.newSession(cmp.Or(parameters["database"], parameters["user"]), client)
	if err := s.start(parameters); err != nil {
		return nil, pgerr.From(err).AsFatal()
	}
	return s, nil
}

func (e *Engine) newSession(database string, client Client) *Session {
	s := &Session{
		engine: e, client: client, id: e.lastSessionID.Add(1), database: database,
		statements: map[string]*prepared{}, portals: map[string]*portal{},
	}
	s.temporarySchema = names.Temporary + "_" + strconv.Itoa(int(s.id))
	return s
}

func (s *Session) start(parameters map[string]string) error {
	for name, value := range parameters {
		if err := pgerr.CheckEncoding(name + "=" + value); err != nil {
			return err
		}
	}
	role, database, err := s.authorizeLogin(parameters["user"])
	if err != nil {
		return err
	}
	startup, err := readCommandLine(parameters["options"])
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		switch value := parameters[name]; name {
		case "user", "database", "options":
		case "replication":
			if wanted, isBool := settings.ParseBool(value); wanted || !isBool {
				return pgerr.Unsupported("replication")
			}
		default:
			startup = append(startup, settings.Assignment{Name: name, Value: value})
		}
	}
	return s.enter(role, database, "client backend", storedSettings(role, database), startup)
}

func storedSettings(role *catalog.Role, database *catalog.Database) []settings.Assignment {
	return lists.Map(slices.Concat(database.Settings, role.Settings), storedAssignment)
}

// enter gives a session that has logged in its settings, and makes it known to the others.
func (s *Session) enter(
	role *catalog.Role, database *catalog.Database, backendType string, stored, startup []settings.Assignment,
) (err error) {
	defaults, err := s.engine.defaults.WithLocale(database.Locale)
	if err != nil {
		return err
	}
	if s.settings, err = settings.NewState(defaults, authority{s}, role.Name, stored, startup); err != nil {
		return err
	}
	s.runner = statement.Runner{
		Server: &s.engine.server, Session: host{s}, Settings: s.settings, Advisory: s.advisory,
		ProcessID: s.id, Database: s.database, TemporarySchema: s.temporarySchema,
		Mailbox: s.engine.hub.NewMailbox(database.ID, s.id, s.Terminate),
	}
	if remote, ok := s.client.(Remote); ok {
		s.runner.Endpoints.Client, s.runner.Endpoints.Server = remote.Endpoints()
	}
	s.routines = routine.NewLibrary(&s.runner, routineHost{s})
	s.runner.Routines = s.routines
	s.activity.shown = system.Activity{
		ProcessID: s.id, Database: s.database, User: role.Name, State: idleStates[Idle], Started: now(), Change: now(),
		BackendType: backendType, Client: s.runner.Endpoints.Client,
	}
	s.counters = s.engine.counters.of(database.ID)
	if err = s.engine.sessions.enter(s, role, database); err == nil && !s.isBackground {
		s.counters.add(system.Sessions, 1)
	}
	return err
}

// readCommandLine reads the options parameter, in which a setting is "-c name=value" or "--name=value".
func readCommandLine(line string) ([]settings.Assignment, error) {
	var assignments []settings.Assignment
	for words := splitWords(line); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			word, words = word+words[1], words[1:]
		}
		if !strings.HasPrefix(word, "-c") && !strings.HasPrefix(word, "--") {
			return nil, pgerr.New(pgerr.SyntaxError, "invalid command-line argument for server process: %s", word)
		}
		name, value, hasValue := strings.Cut(word[2:], "=")
		if !hasValue {
			return nil, pgerr.New(pgerr.SyntaxError, "%s requires a value", strings.Replace(word, "-c", "-c ", 1))
		}
		assignments = append(assignments, settings.Assignment{Name: strings.ReplaceAll(name, "-", "_"), Value: value})
	}
	return assignments, nil
}

// splitWords cuts a line at its blanks. A backslash makes the next character part of a word.
func splitWords(line string) []string {
	var words []string
	var word []rune
	escaped := false
	for _, r := range line + "  " {
		switch {
		case escaped || (r != '\\' && !unicode.IsSpace(r)):
			word, escaped = append(word, r), false
		case r == '\\':
			escaped = true
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}
