package company

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Write creates dir/catalog/, with a file for each system, and beside it
// service-graph.json and incidents.json. It refuses to reuse a catalog folder,
// whose old files would mix with the new.
func (c *Company) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := c.writeCatalog(filepath.Join(dir, "catalog")); err != nil {
		return err
	}
	if err := writeList(filepath.Join(dir, "service-graph.json"), `{"edges": [`, c.Calls, "]}"); err != nil {
		return err
	}
	return writeList(filepath.Join(dir, "incidents.json"), "[", c.Incidents, "]")
}

func (c *Company) writeCatalog(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	files := map[string][]*Entity{}
	for i := range c.Entities {
		e := &c.Entities[i]
		files[e.file] = append(files[e.file], e)
	}
	var yaml documents
	for file, entities := range files {
		yaml.Reset()
		for _, e := range entities {
			yaml.add(e)
		}
		path := filepath.Join(dir, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, yaml.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// writeList writes JSON with one item on each line.
func writeList[T any](path, opening string, items []T, closing string) error {
	text, separator := []byte(opening), "\n  "
	for i := range items {
		item, err := json.Marshal(&items[i])
		if err != nil {
			return err
		}
		text, separator = append(append(text, separator...), item...), ",\n  "
	}
	return os.WriteFile(path, append(text, "\n"+closing+"\n"...), 0o644)
}
