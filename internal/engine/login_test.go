package engine

import (
	"strings"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

func TestSaltsDoNotTellWhoExists(t *testing.T) {
	config := Config{DataDir: t.TempDir(), Password: "top"}
	salts := func(e *Engine) string {
		var all []string
		for _, user := range []string{Superuser, "real", "bare", "nobody"} {
			all = append(all, e.Credentials(user).Salt)
		}
		return strings.Join(all, "|")
	}
	var before, unknown string
	t.Run("first", func(t *testing.T) {
		e := openEngine(t, config)
		admin := connect(t, e)
		admin.run("create user real password 'p'")
		before, unknown = salts(e), e.Credentials("nobody").Salt
		admin.run("create user bare; alter user real valid until '2001-01-01'")
	})
	if salts(openEngine(t, config)) != before {
		t.Error("a salt changed with a restart, a new role or an expired password")
	}
	if openEngine(t, Config{Password: "top"}).Credentials("nobody").Salt == unknown {
		t.Error("another data folder gives the same salt")
	}
}

func TestUnknownUsersAreChallengedOnceTheSuperuserIs(t *testing.T) {
	e := openEngine(t, Config{})
	if e.Credentials("nobody") != nil {
		t.Error("an open server asks for a password")
	}
	connect(t, e).run("alter role postgres password 'p'")
	if e.Credentials("nobody") == nil {
		t.Error("an unknown user is not asked for a password")
	}
}

func TestMembershipWhoseGrantorIsGoneCanBeRevoked(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create role readers; create user bi in role readers")
	admin.run("create table t (x int); grant select on t to readers")
	bi := e.store.Catalog().Role("bi").Clone()
	orphan := catalog.Membership{Group: bi.MemberOf[0].Group, Grantor: e.store.NewOID(), Inherit: true}
	bi.MemberOf = append(bi.MemberOf, orphan)
	if err := e.commitObject(bi); err != nil {
		t.Fatal(err)
	}
	admin.run("select grantor::regrole from pg_auth_members where member = 'bi'::regrole", "postgres", "SELECT 1")
	admin.run("revoke readers from bi; set role bi")
	admin.fails(admin.Query("select * from t"), pgerr.InsufficientPrivilege)
}
