package site

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	// listFile names the files that exports wrote, which are the only ones that a later one may touch.
	listFile    = ".ccg-site"
	partialFile = ".ccg-partial"
)

// folder is where one export goes. No link in it leads a write out of it.
type folder struct {
	*os.Root
	wanted, stale []string
}

// prepareFolder refuses a folder where someone else's file is in the way. It lists the wanted
// files before any is written, so that the next export can clean up after one that died.
func prepareFolder(root *os.Root, wanted []string) (*folder, error) {
	list, err := root.ReadFile(listFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	earlier := map[string]bool{}
	for name := range strings.FieldsSeq(string(list)) {
		if !ownFile().MatchString(name) {
			return nil, fmt.Errorf("%s lists %.80q, which no export writes; restore that list, "+
				"or export into an empty folder", listFile, name)
		}
		earlier[name] = true
	}
	for _, name := range wanted {
		if _, err := root.Lstat(name); err == nil && !earlier[name] {
			return nil, fmt.Errorf("%s exists, and %s does not list it as written by an export; move it, "+
				"or choose another folder", name, listFile)
		}
		delete(earlier, name)
	}
	f := &folder{Root: root, wanted: wanted, stale: slices.Collect(maps.Keys(earlier))}
	return f, f.list(slices.Concat(wanted, f.stale))
}

func (f *folder) list(names []string) error {
	return f.replace(listFile, func(to io.Writer) error {
		_, err := io.WriteString(to, strings.Join(names, "\n")+"\n")
		return err
	})
}

// replace lets a web server see the old file or the new one, and never a part.
func (f *folder) replace(name string, write func(io.Writer) error) error {
	if err := f.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	// A link of that name would lead the write into another file.
	if err := f.Remove(partialFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := f.Create(partialFile)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err := errors.Join(write(buffered), buffered.Flush(), file.Close()); err != nil {
		return errors.Join(err, f.Remove(partialFile))
	}
	return f.Rename(partialFile, name)
}

func (f *folder) removeStale() error {
	for _, name := range f.stale {
		if err := f.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// Only an empty folder can be removed.
		for above := path.Dir(name); above != "." && f.isFolder(above) && f.Remove(above) == nil; {
			above = path.Dir(above)
		}
	}
	return f.list(f.wanted)
}

func (f *folder) isFolder(name string) bool {
	info, err := f.Lstat(name)
	return err == nil && info.IsDir()
}
