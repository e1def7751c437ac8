package schema

// Structure returns a schema as compact JSON without its free text and payloads: descriptions,
// titles, comments, examples, defaults, and extension and unknown keywords. Names of fields,
// enum values and constants are structure, and stay.
func Structure(format Format, text []byte) ([]byte, error) {
	d, err := readDocument(format, text)
	if err != nil {
		return nil, err
	}
	if format == Avro {
		return encode(avroStructure(d.raw))
	}
	kept := structure(d.raw)
	for _, steps := range d.pointers {
		keepTarget(kept, d.raw, steps)
	}
	return encode(kept)
}

func structure(raw any) any {
	object, ok := raw.(map[string]any)
	if !ok {
		return raw != false
	}
	kept := map[string]any{}
	for keyword, value := range object {
		if f, ok := formOf(keyword); ok && f.fits(value) {
			kept[keyword] = f.mapSubschemas(value, structure)
		}
	}
	return kept
}

// keepTarget puts back a subschema that is referred to and lies under a dropped keyword, such as "components".
func keepTarget(kept, raw any, steps []string) {
	for len(steps) > 0 && stepInto(kept, steps[0]) != nil {
		kept, raw, steps = stepInto(kept, steps[0]), stepInto(raw, steps[0]), steps[1:]
	}
	for _, step := range steps {
		raw = stepInto(raw, step)
	}
	object, ok := kept.(map[string]any)
	if !ok || len(steps) == 0 || !isSchema(raw) {
		return
	}
	target := structure(raw)
	for i := len(steps) - 1; i > 0; i-- {
		target = map[string]any{steps[i]: target}
	}
	object[steps[0]] = target
}

var avroAttributes = map[string]form{
	"name": textForm, "namespace": textForm, "aliases": namesForm, "symbols": namesForm, "order": textForm,
	"size": countForm, "logicalType": textForm, "precision": countForm, "scale": countForm,
}

func avroStructure(raw any) any {
	switch raw := raw.(type) {
	case []any:
		return schemaListForm.mapSubschemas(raw, avroStructure)
	case map[string]any:
		kept := map[string]any{}
		for key, value := range raw {
			if f, ok := avroAttributes[key]; ok && f.fits(value) {
				kept[key] = value
			} else if kind, _ := raw["type"].(string); key == "type" || key == avroContents[kind] && key != "" {
				kept[key] = avroStructure(value)
			}
		}
		return kept
	}
	return raw
}

var avroContents = map[string]string{"record": "fields", "error": "fields", "array": "items", "map": "values"}
