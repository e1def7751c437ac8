package graph

import "path"

// APISource is an API's definition as it was written, without credentials. Only the claim keeps it.
type APISource struct {
	// Format is "openapi", "grpc" or "graphql".
	Format string `json:"format" share:"metadata"`
	// Files holds the definition, under Main, and the local files that it refers to, by their paths from Folder.
	Files  map[string]Text `json:"files,omitempty"`
	Main   string          `json:"main" share:"metadata"`
	Folder string          `json:"folder,omitempty" share:"metadata"`
	// Offset counts the lines of the catalog file that come before an inline definition.
	Offset int `json:"offset,omitempty"`
	// At, unless zero, is the place of an inline definition whose lines are not those of a file.
	At Origin `json:"at,omitzero"`
}

// Origin returns where a line of one of the Files is.
func (s *APISource) Origin(file string, line int) Origin {
	switch {
	case file != "" && file != s.Main:
	case s.At != Origin{}:
		return s.At
	default:
		file = s.Main
	}
	return Origin{File: path.Join(s.Folder, file), Line: line}
}

// WithSource returns the entity with the texts that one of its definitions has for it.
func (e Entity) WithSource(definitions []*Definition) Entity {
	if e.Specification == nil {
		return e
	}
	for _, definition := range definitions {
		if at := definition.Entity.Origin; definition.API() != nil && at.Source == e.Origin.Source {
			e.Specification = new(*e.Specification)
			e.Specification.Source = definition.API()
		}
	}
	return e
}
