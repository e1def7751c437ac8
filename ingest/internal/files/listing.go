package files

import (
	"context"

	"github.com/catalog-context-graph/ccg/graph"
)

// Listing is one walk of a flag's paths, which the readers of several formats
// share. Each takes the files that are its own, and leaves the rest to the next.
type Listing struct {
	*Roots
	arguments []Argument
	// taken holds, by identity, why a file was lost, or nil if it was not.
	taken map[string]*graph.Finding
}

// Argument is a path that the user gave, with its files.
type Argument struct {
	Name string
	// Named is true when the path is the one file, and not a folder.
	Named    bool
	Files    []File
	Findings []graph.Finding
	// Yielded is true when a reader has taken and read one of its files.
	Yielded bool
}

// List returns the given files, and the wanted ones below the given folders.
func List(ctx context.Context, set *Set, paths []string, wanted func(path string) bool) *Listing {
	l := &Listing{Roots: NewRoots(set, paths), taken: map[string]*graph.Finding{}}
	for _, path := range paths {
		argument, file := Argument{Name: l.Name(path)}, File{Path: path, Identity: l.Identity(path)}
		switch info, err := l.Stat(path); {
		case err != nil:
			argument.Findings = []graph.Finding{Unreadable(argument.Name, err)}
		case info.IsDir():
			argument.Files, argument.Findings = l.Walk(ctx, file, AnyDepth, wanted)
		default:
			argument.Files, argument.Named = []File{file}, true
		}
		l.arguments = append(l.arguments, argument)
	}
	return l
}

// Files yields, once each, the files that are not taken by then.
func (l *Listing) Files(yield func(File) bool) {
	met := map[string]bool{}
	for _, argument := range l.arguments {
		for _, file := range argument.Files {
			if _, taken := l.taken[file.Identity]; taken || met[file.Identity] {
				continue
			}
			if met[file.Identity] = true; !yield(file) {
				return
			}
		}
	}
}

// Take keeps a file from later readers. It need not be in the listing.
func (l *Listing) Take(path string) {
	identity := l.Identity(path)
	if _, taken := l.taken[identity]; !taken {
		l.taken[identity] = nil
	}
}

// Lose takes a listed file that gave nothing. Rest reports the cause.
func (l *Listing) Lose(file File, cause graph.Finding) {
	l.taken[file.Identity] = &cause
}

// Rest returns the arguments without the files that were taken.
func (l *Listing) Rest() []Argument {
	rest := make([]Argument, len(l.arguments))
	for i, argument := range l.arguments {
		argument.Files = nil
		for _, file := range l.arguments[i].Files {
			switch cause, taken := l.taken[file.Identity]; {
			case !taken:
				argument.Files = append(argument.Files, file)
			case cause != nil:
				argument.Findings = append(argument.Findings, *cause)
			default:
				argument.Yielded = true
			}
		}
		rest[i] = argument
	}
	return rest
}
