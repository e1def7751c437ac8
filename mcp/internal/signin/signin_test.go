package signin

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/internal/access"
)

var quiet = slog.New(slog.DiscardHandler)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRoleOf(t *testing.T) {
	for _, test := range []struct {
		claims, claim, want string
		pairs               []string
	}{
		{`{}`, "roles", "reader", nil},
		{`{"roles": ["admin", 1, "writer"]}`, "roles", "admin", nil},
		{`{"roles": "writer"}`, "roles", "writer", nil},
		{`{"roles": "not admin"}`, "roles", "reader", nil},
		{`{"roles": {"admin": false, "writer": {"org": "a"}}}`, "roles", "writer", nil},
		{`{"scope": "openid ccg.write"}`, "scope", "writer", []string{"ccg.write=writer"}},
		{`{"https://example.com/roles": ["admin"]}`, "https://example.com/roles", "admin", nil},
		{`{"access": {"ccg.example": {"roles": ["admin"]}}}`, "access.ccg.example.roles", "admin", nil},
		{`{"groups": ["admin", "cn=dev,dc=a"]}`, "groups", "writer", []string{"cn=dev,dc=a=writer"}},
		{`{"groups": ["dev"]}`, "groups", "reader", []string{"dev=reader", "ops=admin"}},
		{`{"groups": ["sales"]}`, "groups", "none", []string{"dev=reader", "ops=admin"}},
	} {
		var claims map[string]any
		check(t, json.Unmarshal([]byte(test.claims), &claims))
		roles, err := rolesByValue(test.pairs)
		if got := roleOf(claims, test.claim, roles); err != nil || got.String() != test.want {
			t.Errorf("%s in %s gave %s, %v", test.claim, test.claims, got, err)
		}
	}
}

func TestKeysOutlastAnOutageButNotTheirWithdrawal(t *testing.T) {
	server, err := mockoidc.Run()
	check(t, err)
	defer server.Server.Close()
	provider, err := discover(t.Context(), Options{Issuer: server.Issuer(), Audience: "ccg"}, quiet)
	check(t, err)
	token, err := server.Keypair.SignJWT(jwt.MapClaims{"iss": server.Issuer(), "aud": "ccg", "sub": "a", "exp": time.Now().Unix() + 3000})
	check(t, err)
	server.QueueError(&mockoidc.ServerError{Code: 503})
	_, err = provider.verify(t.Context(), token)
	check(t, err)

	server.Keypair.Kid = "another"
	provider.renewAt = time.Now().Add(-time.Second)
	if _, err := provider.verify(t.Context(), token); err == nil {
		t.Error("a withdrawn key still counts")
	}
}

var clean = "# Tokens\ncafé writer " + hashOf("secret") + " # for the kitchen\nold admin " + hashOf("stale") + " 2020-01-01T00:00:00Z\n"

func TestTokensAreTheSameHoweverTheFileWasSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean), wide} {
		path := filepath.Join(t.TempDir(), "tokens")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		added, addErr := AddToken(path, "new", access.ReaderRole, time.Time{})
		file, err := openTokenFile(path, quiet)
		check(t, err)
		if caller, err := file.verify("secret"); err != nil || caller.ID() != "token:café" || caller.Role != access.WriterRole {
			t.Errorf("%q gave %+v, %v", text, caller, err)
		}
		for _, token := range []string{"stale", hashOf("secret"), ""} {
			if _, err := file.verify(token); err == nil {
				t.Errorf("%q was taken", token)
			}
		}
		if _, err := file.verify(added); (errors.Join(addErr, err) != nil) != (text == wide) {
			t.Errorf("adding to %q: %v, then %v", text, addErr, err)
		}
	}
}

func TestFaultsNameTheirLineAndQuoteNothing(t *testing.T) {
	for line, want := range map[string]string{
		"a reader ccg_SECRET":                    "f:4: expected NAME",
		"a SECRET " + hashOf("a"):                "f:4: the role is",
		"ccg_SECRET reader " + hashOf("a"):       "f:4: a token's name",
		"a reader " + hashOf("a") + " SECRET":    "f:4: the expiry",
		"a reader " + hashOf("secret"):           "f:4: an earlier line",
		strings.Repeat("SECRET", maxFileBytes/6): "larger than the limit",
	} {
		if _, err := parseTokens("f", clean+line); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.40q gave %v", line, err)
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		callers, err := parseTokens("f", text)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error names no file: %v", err)
		}
		for hash, caller := range callers {
			if !tokenHash().MatchString(hash) || caller.Subject == "" || caller.Role == access.NoRole {
				t.Errorf("got %s for %+v", hash, caller)
			}
		}
	})
}
