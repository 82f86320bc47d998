package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The role is a setting so that transactions undo it, and so that a plan is made again when it changes.
const (
	roleKey        = "role"
	sessionRoleKey = "session_authorization"
	noRole         = "none"
)

// Authority says what a connection may do.
type Authority interface {
	// SessionRole returns the role of a name, if SET SESSION AUTHORIZATION may take it.
	SessionRole(name string) (types.OID, error)
	// Role returns the role of a name, if SET ROLE may take it under a session role.
	Role(name string, sessionRole types.OID) (types.OID, error)
	IsSuperuser(role types.OID) bool
	ReadsAllSettings(role types.OID) bool
}

// SessionRole returns the ID of session_user.
func (v *Values) SessionRole() types.OID { return v.sessionRole }

// Role returns the ID of current_user.
func (v *Values) Role() types.OID { return cmp.Or(v.definer, v.role, v.sessionRole) }

func isRoleKey(key string) bool { return key == roleKey || key == sessionRoleKey }

func (s *State) setRole(key, name string, local bool) (err error) {
	if err := s.checkRoleChangeable(key); err != nil {
		return err
	}
	var id types.OID
	if key == sessionRoleKey {
		id, err = s.authority.SessionRole(name)
	} else if name != noRole {
		id, err = s.authority.Role(name, s.now.current.sessionRole)
	}
	if err == nil {
		s.become(key, strings.Clone(name), id, local)
	}
	return err
}

// copyRole takes a role over from other values, with no check.
func (s *State) copyRole(key string, from *Values, local bool) {
	id := from.role
	if key == sessionRoleKey {
		id = from.sessionRole
	}
	s.become(key, from.kept(key), id, local)
}

func (s *State) become(key, name string, id types.OID, local bool) {
	changed := func(old *Values) *Values {
		v := *old
		v.changed, v.role = maps.Clone(old.changed), id
		if key == sessionRoleKey {
			v.sessionRole, v.role, v.changed[roleKey] = id, 0, noRole
		}
		v.changed[key], v.changed["is_superuser"] = name, onOff(s.authority.IsSuperuser(v.Role()))
		if v.role == old.role && v.sessionRole == old.sessionRole && maps.Equal(v.changed, old.changed) {
			return old
		}
		return &v
	}
	wereSame := s.now.lasting == s.now.current
	s.now.current = changed(s.now.current)
	switch {
	case local:
	case wereSame:
		s.now.lasting = s.now.current
	default:
		s.now.lasting = changed(s.now.lasting)
	}
}

// ResetRoles goes back to the roles that the connection started with.
func (s *State) ResetRoles() {
	defer s.lock().Unlock()
	s.copyRoles(s.initial, false)
}

func (s *State) copyRoles(from *Values, local bool) {
	s.copyRole(sessionRoleKey, from, local)
	s.copyRole(roleKey, from, local)
}

func (s *State) checkPermitted(d *Definition) error {
	if strings.HasPrefix(d.Context, "superuser") && !s.isTrusted && !s.authority.IsSuperuser(s.now.current.Role()) {
		return pgerr.New(pgerr.InsufficientPrivilege, `permission denied to set parameter "%s"`, d.Name)
	}
	return nil
}

// privileged are the settings that tell of the server's files and libraries, which not every role may see.
var privileged = strings.Fields(`
	config_file data_directory dynamic_library_path external_pid_file hba_file ident_file jit_provider
	krb_server_keyfile log_directory log_filename primary_conninfo session_preload_libraries shared_preload_libraries
	ssl_ciphers ssl_dh_params_file ssl_ecdh_curve ssl_max_protocol_version ssl_min_protocol_version
	ssl_passphrase_command unix_socket_directories`)

func (s *State) checkVisible(d *Definition) error {
	if slices.Contains(privileged, d.Name) && !s.authority.ReadsAllSettings(s.now.current.Role()) {
		return pgerr.New(pgerr.InsufficientPrivilege, `permission denied to examine "%s"`, d.Name).
			WithDetail(`Only roles with privileges of the "pg_read_all_settings" role may examine this parameter.`)
	}
	return nil
}

// Visible returns the Definitions that the current role may see.
func (s *State) Visible() []*Definition {
	defer s.lock().Unlock()
	return slices.DeleteFunc(Definitions(), func(d *Definition) bool { return s.checkVisible(d) != nil })
}

// Storable checks a setting that ALTER ROLE or ALTER DATABASE would keep, and returns its own spelling of its name.
// A nil value stands for RESET.
func (s *State) Storable(name string, value *string) (string, error) {
	defer s.lock().Unlock()
	key, d, err := s.changeable(name)
	if err != nil {
		return "", err
	}
	if _, isMode := s.now.Modes.show(key); isMode || isRoleKey(key) {
		return "", pgerr.Unsupported(`storing parameter "%s"`, d.Name)
	}
	if value != nil {
		_, _, err = s.now.current.with(key, d, *value)
	}
	return d.Name, err
}
