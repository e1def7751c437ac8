package contracts

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
)

// Keep gives an API the text of its Main file, which lies at path, and the local files that it refers
// to. With an empty path, no file is read. Call it after Specification, whose gaps name the files that
// are not read and whose parsed texts it uses again.
func (d *Digest) Keep(specification *graph.Specification, api *graph.APISource, text, path string) error {
	top, size := "", 0
	if path != "" {
		top, api.Main = d.roots.FromTop(path)
		api.Folder = d.roots.Name(top)
	}
	format, texts := contract.FormatOf(api.Format), map[string]string{api.Main: text}
	api.Files = map[string]graph.Text{}
	mayKeep := func(name string) bool {
		if path == "" {
			return false
		}
		// Git's own files may hold a pipeline's token.
		file, err := d.roots.FindFile(below(top, name))
		return err == nil && !InGit(file.Identity)
	}
	isWhole := true
	for due := []string{api.Main}; len(due) > 0; due = due[1:] {
		name := due[0]
		if size += len(texts[name]); size > definition.MaxBytes {
			return definition.ErrTooLarge
		}
		api.Files[name] = graph.Text(d.withoutCredentials(api.Format, texts[name]))
		for _, reference := range format.References(name, texts[name]) {
			at := slices.IndexFunc(reference.Paths, mayKeep)
			if at < 0 {
				isWhole = false
				continue
			}
			found := reference.Paths[at]
			if _, known := texts[found]; known {
				continue
			}
			read, err := d.roots.ReadAll(below(top, found), definition.MaxBytes)
			if err != nil {
				return err
			}
			texts[found], due = strings.ToValidUTF8(string(read), "\uFFFD"), append(due, found)
			if d.kept += len(read); len(texts) > definition.MaxFiles || d.kept > definition.MaxBytes {
				return definition.ErrTooLarge
			}
		}
	}
	specification.Bytes = size
	// The digest knows nothing of the imports that are built in.
	if isWhole && api.Format == contract.GRPC {
		specification.Gaps, specification.Unread = nil, false
	}
	return nil
}

// InGit reports whether a path lies in a folder of git's.
func InGit(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".git")
}

// below returns the path that a name with slashes, which may be absolute, means in a folder.
func below(folder, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}
