package load

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// Revision is a git revision of a checkout, whose files are copied out on demand. The checkout stays as it is.
type Revision struct {
	name, top string
	// folder stands for the top of the checkout.
	folder string
}

// usualRevision matches the first part of a name that is surely meant as a revision, even if it was not fetched.
var usualRevision = lazy.Regexp(
	`^(main|master|trunk|develop|origin|upstream|refs|[A-Z_]*HEAD|[0-9a-f]{7,64})([~^@].*)?$`)

// OpenRevision returns nil if the base is a path. The change under review may add a folder
// of any name, so a path that could be mistaken for a revision must be written with "./".
func OpenRevision(ctx context.Context, base string, catalogs []string) (*Revision, error) {
	first, _, _ := strings.Cut(filepath.ToSlash(base), "/")
	if filepath.IsAbs(base) || first == "." || first == ".." {
		return nil, nil
	}
	_, missing := os.Stat(base)
	top := repository(folderOf(catalogs[0])).ask(ctx, "rev-parse", "--show-toplevel")
	switch {
	case top == "" && missing != nil:
		return nil, fmt.Errorf("%s is no folder, and no git revision either, as %s is in no git checkout",
			base, catalogs[0])
	case top == "":
		return nil, nil
	}
	switch tree := repository(top).objectID(ctx, base+"^{tree}"); {
	case tree != "":
		return newRevision(ctx, base, top, tree)
	case missing != nil:
		return nil, fmt.Errorf("%s is neither a folder nor a revision of the git checkout at %s; "+
			"a shallow clone may have to fetch it", base, top)
	}
	remotes, err := repository(top).git(ctx, "remote")
	looksLikeRevision := usualRevision().MatchString(first) || slices.Contains(strings.Fields(remotes), first)
	isInNewCatalog := slices.ContainsFunc(catalogs, func(catalog string) bool {
		below, inside := pathInside(realPath(catalog), first)
		return inside && below != "."
	})
	if _, isInCheckout := pathInside(top, "."); isInNewCatalog || isInCheckout && looksLikeRevision {
		return nil, fmt.Errorf("%s is no revision of the git checkout at %s, and the change may have added the path "+
			"of that name; fetch the revision, or write ./%[1]s for the path", base, top)
	}
	return nil, err
}

func newRevision(ctx context.Context, name, top, tree string) (*Revision, error) {
	folder, err := os.MkdirTemp("", "ccg-base-")
	if err != nil {
		return nil, err
	}
	r := &Revision{name, top, folder}
	if err := r.readTree(ctx, tree); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// readTree fills a git index for the revision, in a .git folder so that the readers of catalogs ignore it.
func (r *Revision) readTree(ctx context.Context, tree string) error {
	if err := os.MkdirAll(filepath.Join(r.folder, ".git"), 0o700); err != nil {
		return err
	}
	_, err := r.git(ctx, "", "read-tree", "--no-sparse-checkout", tree)
	return err
}

// Close removes the copies.
func (r *Revision) Close() {
	_ = os.RemoveAll(r.folder)
}

func (r *Revision) git(ctx context.Context, input string, arguments ...string) (string, error) {
	command := repository(r.top).command(ctx, arguments...)
	command.Env = append(command.Environ(), "GIT_INDEX_FILE="+filepath.Join(r.folder, ".git", "index"))
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git could not copy the revision %s: %w", r.name, err)
	}
	return string(output), err
}

// Copy returns where the revision's version of a path is, or "" if it has none. A path outside
// the checkout is returned as it is. Unlike git archive, it copies files marked export-ignore too.
func (r *Revision) Copy(ctx context.Context, path string) (string, error) {
	return r.copy(ctx, path, false)
}

// CopyCatalog is Copy with a file's folder, as its placeholders and Locations may lead anywhere in that.
func (r *Revision) CopyCatalog(ctx context.Context, path string) (string, error) {
	return r.copy(ctx, path, true)
}

func (r *Revision) copy(ctx context.Context, path string, withFolder bool) (string, error) {
	spellings := r.spellingsOf(path)
	if len(spellings) == 0 {
		return path, nil
	}
	if err := r.checkOut(ctx, spellings...); err != nil {
		return "", err
	}
	for _, relative := range spellings {
		copied := filepath.Join(r.folder, relative)
		info, err := os.Stat(copied)
		if err != nil {
			continue
		}
		if withFolder && !info.IsDir() {
			err = r.checkOut(ctx, filepath.Dir(relative))
		}
		return copied, err
	}
	return "", nil
}

// spellingsOf returns a path relative to the checkout's top: first as written, then with its links
// resolved. The first is preferred, as the change may have replaced a folder by a link.
func (r *Revision) spellingsOf(path string) (spellings []string) {
	whole := filepath.FromSlash(absolute(path))
	for above := whole; above != filepath.Dir(above); above = filepath.Dir(above) {
		if below, err := filepath.Rel(above, whole); err == nil && realPath(above) == r.top {
			spellings = []string{below}
		}
	}
	if relative, inside := pathInside(r.top, path); inside {
		spellings = append(spellings, relative)
	}
	return slices.Compact(spellings)
}

// checkOut copies the files at or below the paths that are not yet there.
func (r *Revision) checkOut(ctx context.Context, paths ...string) error {
	listed, err := r.git(ctx, "", append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	var names []string
	for entry := range strings.SplitSeq(listed, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		switch commit, isSubmodule := strings.CutPrefix(about, "160000 "); {
		case exists(filepath.Join(r.folder, name)):
		case isSubmodule && exists(filepath.Join(r.top, name, ".git")):
			err = cmp.Or(err, r.checkOutSubmodule(ctx, name, strings.Fields(commit)[0]))
		default:
			names = append(names, name)
		}
	}
	if err == nil && len(names) > 0 {
		prefix := "--prefix=" + filepath.ToSlash(r.folder) + "/"
		_, err = r.git(ctx, strings.Join(names, "\x00"), "checkout-index", "-z", "--stdin", prefix)
	}
	return err
}

func (r *Revision) checkOutSubmodule(ctx context.Context, name, commit string) error {
	inner := &Revision{commit + " of the submodule " + name, filepath.Join(r.top, name), filepath.Join(r.folder, name)}
	if err := inner.readTree(ctx, commit); err != nil {
		return fmt.Errorf("%w; a shallow clone may have to fetch it", err)
	}
	return inner.checkOut(ctx, ".")
}

// Vanished returns the folders, and the YAML files in other folders, that the revision has and the working tree lacks.
func (r *Revision) Vanished(ctx context.Context) (paths []string, err error) {
	listed, err := r.git(ctx, "", "ls-files", "-z", "--deleted")
	for name := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 }) {
		file := filepath.Join(r.top, name)
		path := file
		for !exists(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		if path != file || isYAML(file) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
