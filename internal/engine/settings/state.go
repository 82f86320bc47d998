package settings

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// State is the settings of one connection, under transactions. Since Values
// never change, a transaction or a savepoint is undone by putting two pointers
// back. Its methods may be called concurrently, as the workers of a statement do.
type State struct {
	mutex    sync.Mutex
	now      Mark
	progress progress
	// initial is what RESET goes back to.
	initial *Values
	// custom has the user's own settings. Once named, one exists until the connection ends.
	custom map[string]*Definition
	// lastReport is the values that Report last looked at.
	lastReport *Values

	authority Authority
	// isTrusted is set while the stored settings are applied, which were checked when they were stored.
	isTrusted bool
}

// Mark is a point that Restore can go back to.
type Mark struct {
	// current is in force. lasting is what stays at commit: it lacks the changes of SET LOCAL.
	current, lasting *Values
	Modes            Modes
}

// Assignment is a setting's name and a value for it.
type Assignment struct{ Name, Value string }

// NewState returns the settings of a user's connection. It starts with some stored assignments, and then the client's
// own.
func NewState(defaults *Values, authority Authority, user string, stored, startup []Assignment) (*State, error) {
	s := &State{now: Mark{current: defaults, lasting: defaults}, custom: map[string]*Definition{}, authority: authority}
	for i, assignment := range slices.Concat([]Assignment{{sessionRoleKey, user}}, stored, startup) {
		s.isTrusted = i <= len(stored)
		// A stored value that is no longer valid is passed over, or it would keep out those who could reset it.
		isStored := i > 0 && s.isTrusted
		if err := s.Set(assignment.Name, assignment.Value, false); err != nil && !isStored {
			return nil, err
		}
	}
	s.initial, s.isTrusted = s.now.current, false
	s.Begin()
	return s, nil
}

func (s *State) lock() *sync.Mutex {
	s.mutex.Lock()
	return &s.mutex
}

// Current returns the values in force.
func (s *State) Current() *Values { return s.Mark().current }

// Mark returns the present point.
func (s *State) Mark() Mark {
	defer s.lock().Unlock()
	return s.now
}

// Restore undoes the changes since a point.
func (s *State) Restore(mark Mark) {
	defer s.lock().Unlock()
	s.now = mark
}

// Begin starts a transaction with the default modes, and returns that point.
func (s *State) Begin() Mark {
	defer s.lock().Unlock()
	s.now.Modes, s.progress = s.now.current.defaultModes, progress{}
	return s.now
}

// Commit ends the changes of SET LOCAL.
func (s *State) Commit() {
	defer s.lock().Unlock()
	s.now.current = s.now.lasting
}

// Modes returns those of the transaction.
func (s *State) Modes() Modes { return s.Mark().Modes }

// RestoreModes gives the transaction modes that it, or the one before it, has had.
func (s *State) RestoreModes(modes Modes) {
	defer s.lock().Unlock()
	s.now.Modes = modes
}

// NoteQuery records that the transaction has taken a snapshot, which fixes its modes, and reports whether that is its
// first.
func (s *State) NoteQuery() (isFirst bool) {
	defer s.lock().Unlock()
	isFirst, s.progress.hasQueried = !s.progress.hasQueried, true
	return isFirst
}

// NoteSavepoints records whether the transaction has savepoints, which also fix its modes.
func (s *State) NoteSavepoints(hasSome bool) {
	defer s.lock().Unlock()
	s.progress.inSavepoint = hasSome
}

func (s *State) lookUp(name string) (key string, d *Definition) {
	key = strings.Map(parser.FoldLetter, name)
	d = definitions[key]
	if d == nil {
		d = s.custom[key]
	}
	return key, d
}

// Show returns a setting's own spelling of its name, and its value as SHOW prints it.
func (s *State) Show(name string) (Assignment, error) {
	defer s.lock().Unlock()
	key, d := s.lookUp(name)
	if d == nil {
		return Assignment{}, unrecognized(name)
	}
	if err := s.checkVisible(d); err != nil {
		return Assignment{}, err
	}
	value, isMode := s.now.Modes.show(key)
	if !isMode {
		value = d.display(s.now.current.kept(key))
	}
	return Assignment{d.Name, value}, nil
}

// changeable finds a setting that is to be changed, and defines it if it is the user's own.
func (s *State) changeable(name string) (key string, d *Definition, err error) {
	key, d = s.lookUp(strings.Clone(name))
	if d != nil {
		return key, d, cmp.Or(d.checkChangeable(s.initial == nil), s.checkPermitted(d))
	}
	if d, err = customDefinition(name); err == nil {
		s.custom[key] = d
	}
	return key, d, err
}

// Set changes a setting, until the transaction ends if local.
func (s *State) Set(name, value string, local bool) error {
	defer s.lock().Unlock()
	key, d, err := s.changeable(name)
	if err != nil {
		return err
	}
	if isRoleKey(key) {
		return s.setRole(key, value, local)
	}
	if _, isMode := s.now.Modes.show(key); !isMode {
		return s.now.set(key, d, value, local)
	}
	if value, err = d.canonical(value); err != nil {
		return err
	}
	return s.now.Modes.set(key, value, s.progress)
}

func (m *Mark) set(key string, d *Definition, value string, local bool) error {
	current, kept, err := m.current.with(key, d, value)
	if err != nil {
		return err
	}
	lasting := current
	if local {
		lasting = m.lasting
	} else if m.lasting != m.current {
		if lasting, _, err = m.lasting.with(key, d, kept); err != nil {
			return err
		}
	}
	m.current, m.lasting = current, lasting
	return nil
}

// Reset gives a setting the value that the connection started with.
func (s *State) Reset(name string, local bool) error {
	defer s.lock().Unlock()
	key, d, err := s.changeable(name)
	if err != nil {
		return err
	}
	if _, isMode := s.now.Modes.show(key); isMode {
		return pgerr.New(pgerr.FeatureNotSupported, `parameter "%s" cannot be reset`, d.Name)
	}
	if isRoleKey(key) {
		if err = s.checkRoleChangeable(key); err == nil {
			s.copyRole(key, s.initial, local)
		}
		return err
	}
	return s.now.set(key, d, s.initial.kept(key), local)
}

// ResetAll resets every setting but the roles and the transaction's modes.
func (s *State) ResetAll() {
	defer s.lock().Unlock()
	before := s.now
	s.now.current, s.now.lasting = s.initial, s.initial
	s.copyRoles(before.lasting, false)
	s.copyRoles(before.current, true)
	s.now.current = s.now.current.withDefiner(before.current.definer)
}

// reported are the settings whose changes a client is told of.
var reported = []string{
	"application_name", "client_encoding", "datestyle", "default_transaction_read_only", "in_hot_standby",
	"integer_datetimes", "intervalstyle", "is_superuser", "scram_iterations", "server_encoding", "server_version",
	"session_authorization", "standard_conforming_strings", "timezone",
}

// Report returns the reported settings that have changed since the last call, and at first all of them.
func (s *State) Report() []Assignment {
	defer s.lock().Unlock()
	if s.lastReport == s.now.current {
		return nil
	}
	var changes []Assignment
	for _, key := range reported {
		if value := s.now.current.kept(key); s.lastReport == nil || value != s.lastReport.kept(key) {
			changes = append(changes, Assignment{definitions[key].Name, value})
		}
	}
	s.lastReport = s.now.current
	return changes
}

// Kept returns a setting's value in its unit, and the value that RESET would give it.
func (s *State) Kept(d *Definition) (value, reset string) {
	defer s.lock().Unlock()
	key, _ := s.lookUp(d.Name)
	value, isMode := s.now.Modes.show(key)
	if !isMode {
		value = s.now.current.kept(key)
	}
	return value, s.initial.kept(key)
}
