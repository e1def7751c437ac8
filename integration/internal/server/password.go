package server

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	username = "neo4j"
	// factoryPassword is good for nothing but choosing another.
	factoryPassword = "neo4j"
	passwordFile    = "password"
)

// keptPassword returns the password stored in dir, making both if need be.
func keptPassword(dir string) (string, error) {
	path := filepath.Join(dir, passwordFile)
	kept, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(kept)), err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	password := rand.Text()
	return password, os.WriteFile(path, []byte(password+"\n"), 0o600)
}

// replaceFactoryPassword goes through Bolt, since neo4j-admin would cost a
// second JVM and show the password in the process list.
func (s *Server) replaceFactoryPassword(ctx context.Context) error {
	factory := Server{URI: s.URI, Username: s.Username, Password: factoryPassword}
	_, err := factory.query(ctx, "system", "ALTER CURRENT USER SET PASSWORD FROM $old TO $new",
		map[string]any{"old": factoryPassword, "new": s.Password})
	return err
}
