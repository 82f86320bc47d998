package engine

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"

	"github.com/xdg-go/scram"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/engine/password"
	"qserver/internal/storage"
)

// Credentials returns what a client that names a user must prove in a SCRAM exchange before Connect,
// or nil if it is trusted. A role with a password must give it. One without is trusted, unless the engine
// was opened with a password.
//
// Where no password will do, the credentials match none, but have a salt that is as stable as a real one.
// So a client that cannot log in does not learn whether the user exists, has a password or has let it expire.
func (e *Engine) Credentials(user string) *scram.StoredCredentials {
	shared := e.store.Catalog()
	role, hasServerPassword := shared.Role(user), e.serverVerifier != nil
	// While the first superuser is trusted, anyone can list the roles.
	isGuarded := role == nil && shared.RoleByID(catalog.FirstSuperuser).Verifier != ""
	if !hasServerPassword && !isGuarded && (role == nil || role.Verifier == "") {
		return nil
	}
	// Each path makes a verifier and reads one, so that they take as long.
	verifier, hasExpired := password.Unmatchable(e.saltOf(user)), false
	switch {
	case role == nil:
	case role.ID == catalog.FirstSuperuser && hasServerPassword:
		verifier = e.serverVerifier()
	case role.Verifier != "":
		verifier, hasExpired = role.Verifier, role.ValidUntil != nil && *role.ValidUntil < now()
	}
	credentials, _ := password.Credentials(verifier)
	if hasExpired {
		_, _ = rand.Read(credentials.StoredKey) // It never fails.
	}
	return &credentials
}

// saltOf returns a salt that only this data folder can work out from a user's name.
func (e *Engine) saltOf(user string) []byte {
	digest := hmac.New(sha256.New, []byte(e.loginSecret()))
	digest.Write([]byte(user))
	return digest.Sum(nil)[:password.SaltBytes]
}

// loadLoginSecret returns the data folder's secret, which the first login with a password makes.
func (e *Engine) loadLoginSecret() string {
	if stored, ok := e.store.Catalog().Named(new(catalog.LoginSecret).Identity().Name).(*catalog.LoginSecret); ok {
		return stored.Key
	}
	secret := &catalog.LoginSecret{ID: e.store.NewOID(), Key: rand.Text()}
	if err := e.commitObject(secret); err != nil {
		// A full disk must not keep out those who would make room.
		e.log.Warn("could not store the login secret", zap.Error(err))
	}
	return secret.Key
}

func (e *Engine) commitObject(object catalog.Object) error {
	tx := e.store.Begin(storage.ReadCommitted)
	statement := tx.Statement()
	err := statement.Put(context.Background(), object)
	if err != nil {
		statement.Discard()
	} else {
		err = statement.Finish()
	}
	if err != nil {
		tx.Rollback()
		return err
	}
	return tx.Commit()
}

// IsSuperuser reports whether the role that logged in is one.
func (s *Session) IsSuperuser() bool { return authority{s}.IsSuperuser(s.loginRole) }
