package signin

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const (
	tokenPrefix  = "ccg_"
	maxFileBytes = 1 << 20
)

var (
	tokenName = lazy.Regexp(`^[\pL\pN][\pL\pM\pN._@/+-]*$`)
	tokenHash = lazy.Regexp(`^sha256:[0-9a-f]{64}$`)
)

// hashOf needs no salt and no key stretching, as a token is random and long.
func hashOf(token string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(token)))
}

// checkName refuses what cannot be a token's name.
func checkName(name string) error {
	if !tokenName().MatchString(name) || utf8.RuneCountInString(name) > 100 || strings.HasPrefix(name, tokenPrefix) {
		return errors.New("a token's name is up to 100 letters, digits and . _ @ / + -, and does not start with " +
			tokenPrefix)
	}
	return nil
}

// AddToken makes a token, and adds its hash to a file. A zero expiry is none.
func AddToken(path, name string, role access.Role, expires time.Time) (token string, err error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	before, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(string(before), 0) {
		return "", fmt.Errorf("%s: it is not UTF-8, so no line can be added; save it as UTF-8", path)
	}
	token = tokenPrefix + rand.Text() + rand.Text()
	line := fmt.Sprintf("%s %s %s", name, role, hashOf(token))
	if !expires.IsZero() {
		line += " " + expires.UTC().Format(time.RFC3339)
	}
	if len(before) > 0 && before[len(before)-1] != '\n' {
		line = "\n" + line
	}
	if _, err := parseTokens(path, string(before)+line+"\n"); err != nil {
		return "", err
	}
	_, err = file.WriteString(line + "\n")
	return token, err
}

// parseTokens returns the callers by their tokens' hashes. Its errors quote
// nothing, as a faulty line may well hold a token.
func parseTokens(path, text string) (map[string]access.Caller, error) {
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d MiB", path, maxFileBytes>>20)
	}
	text = textfile.Decode(text)
	callers := map[string]access.Caller{}
	for index, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			if err := addCaller(callers, words); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, index+1, err)
			}
		}
	}
	return callers, nil
}

func addCaller(callers map[string]access.Caller, words []string) (err error) {
	if len(words) < 3 || len(words) > 4 || !tokenHash().MatchString(strings.ToLower(words[2])) {
		return errors.New("expected NAME ROLE sha256:HASH and perhaps an expiry, as ccg token writes them; " +
			"the token itself does not belong here")
	}
	if err := checkName(words[0]); err != nil {
		return err
	}
	caller, hash := access.Caller{SignIn: "token", Subject: words[0]}, strings.ToLower(words[2])
	if caller.Role, err = access.ParseRole(words[1]); err != nil {
		return errors.New("the role is reader, writer or admin")
	}
	if len(words) == 4 {
		if caller.Expires, err = time.Parse(time.RFC3339, words[3]); err != nil || caller.Expires.IsZero() {
			return errors.New("the expiry is a time such as 2030-01-31T00:00:00Z")
		}
	}
	if _, repeated := callers[hash]; repeated {
		return errors.New("an earlier line has the same hash")
	}
	callers[hash] = caller
	return nil
}

// tokenFile reads its file again when that changes, so that removing a line
// revokes a token. While the file cannot be read it accepts none, as the change may have revoked one.
type tokenFile struct {
	path string
	log  *slog.Logger

	mu      sync.Mutex
	read    textfile.Stamp
	callers map[string]access.Caller
	fault   error
}

func openTokenFile(path string, log *slog.Logger) (*tokenFile, error) {
	file := &tokenFile{path: path, log: log}
	return file, file.refresh()
}

func (f *tokenFile) refresh() error {
	file, err := os.Open(f.path)
	if err != nil {
		f.read = textfile.Stamp{}
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if f.read == textfile.StampOf(info) {
		return f.fault
	}
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return err
	}
	f.read = textfile.StampOf(info)
	f.callers, err = parseTokens(f.path, string(text))
	return err
}

func (f *tokenFile) verify(token string) (access.Caller, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fault := f.refresh()
	if fault != nil && (f.fault == nil || f.fault.Error() != fault.Error()) {
		f.log.Error("taking no static tokens until their file is mended", "error", fault)
	}
	f.fault = fault
	caller, known := f.callers[hashOf(token)]
	switch {
	case fault != nil:
		return access.Caller{}, ErrUnavailable
	case !known:
		return access.Caller{}, errors.New("the token is not known here")
	case !caller.Expires.IsZero() && time.Now().After(caller.Expires):
		return caller, ErrExpired
	}
	return caller, nil
}
