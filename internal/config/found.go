package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// DefaultName is the file that is looked for in the working folder.
const DefaultName = "ccg.yaml"

// allowedWhenFound lists all that a file may set when nobody named it: what to read in its
// own folder, and how. A key that is missing here, such as a new one, needs a named file.
var allowedWhenFound = append(pathKeys(),
	"graph", "source", "window", "terraform-namespace", "cluster", "aliases", "ignore-services", "adopt-unknown",
	"skip-folders", "skip-files", "tier-names", "external", "environment", "environment-names",
	"tier-key", "runbook-key", "pagerduty-key", "service-name-key", "soft-key", "soft-for-all-key",
	"soft", "page-tier", "page-untiered", "never-page",
	"addresses-key", "owner-key", "entity-key",
	"timeout", "budget", "stale-after", "refresh", "toolsets", "data-sharing", "alert-labels",
)

func pathKeys() (keys []string) {
	for _, format := range ingest.FileFormats() {
		keys = append(keys, format.Flag)
	}
	return keys
}

const howToTrust = "if you trust this file, name it with --config " + DefaultName + " or CCG_CONFIG"

// File is a settings file, with the trust that it gets.
type File struct {
	Settings []Setting

	folder, name string
	// found is true when nobody named the file, so that it may be a stranger's.
	found bool
}

// Named reads a file that the user chose, which may set anything. An empty path is no file.
func Named(path string) (File, error) {
	if path == "" {
		return File{}, nil
	}
	settings, err := readSettings(path)
	return File{Settings: settings, folder: filepath.Dir(path), name: path}, err
}

// Find reads the working folder's file, if it has one.
func Find() (File, error) {
	return FindIn(".")
}

// FindIn is Find for any folder.
func FindIn(folder string) (File, error) {
	file := File{folder: folder, name: filepath.Join(folder, DefaultName), found: true}
	if _, err := os.Lstat(file.name); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return file, nil
	}
	if _, err := Inside(folder, DefaultName); err != nil {
		return File{}, fmt.Errorf("%s was only found, and %w; %s, or give --config ''", file.name, err, howToTrust)
	}
	var err error
	file.Settings, err = readSettings(file.name)
	return file, err
}

// Name returns where the file is or was looked for. It is empty when none was wanted.
func (f File) Name() string {
	return f.name
}

// IsNamed reports whether the user chose the file, or chose to have none.
func (f File) IsNamed() bool {
	return !f.found
}

// Earlier returns the file with the settings in a copy of another version. With an empty path it has none.
func (f File) Earlier(copied string) (File, error) {
	f.Settings = nil
	if copied == "" {
		return f, nil
	}
	if f.found {
		version, err := FindIn(filepath.Dir(copied))
		f.Settings = version.Settings
		return f, err
	}
	var err error
	f.Settings, err = readSettings(copied)
	return f, err
}

// Local returns the file with only the settings on what to read, and how.
func (f File) Local() File {
	f.Settings = sets.Filter(f.Settings, func(setting Setting) bool {
		return slices.Contains(allowedWhenFound, setting.Key)
	})
	return f
}

// Use describes the command that would use a setting.
type Use struct {
	// Pushes is true when the command writes its inputs to a database.
	Pushes bool
	// SharesText is true when the command shares free text by default.
	SharesText bool
}

// Permit returns an error if the file may not decide a setting for that use.
func (f File) Permit(setting Setting, use Use) error {
	var limit string
	switch {
	case !f.found || len(setting.Values) == 0:
		return nil
	case !slices.Contains(allowedWhenFound, setting.Key):
		limit = "may only say what to read in its own folder, and how"
	case setting.Key == "data-sharing" && setting.Values[0].Text != "metadata" && !use.SharesText:
		limit = "may not share more than metadata, which is this command's default"
	case setting.Key == "graph" && use.Pushes:
		limit = "may not push an export, which replaces whichever sources it names"
	default:
		return nil
	}
	return setting.Errorf("a file that was only found %s; %s, or else remove the key", limit, howToTrust)
}

// Path returns the path that a value names, as seen from the working folder.
func (f File) Path(value Value) (string, error) {
	switch {
	case f.found:
		path, err := Inside(f.folder, value.Text)
		if err != nil {
			return "", value.Errorf("a file that was only found may not name %.200q, as %v; %s, "+
				"or else give the path as a flag", value.Text, err, howToTrust)
		}
		return path, nil
	case filepath.IsAbs(value.Text):
		return value.Text, nil
	default:
		return filepath.Join(f.folder, value.Text), nil
	}
}
