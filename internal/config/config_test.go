package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const clean = "catalog: [a, b]\naliases:\n  café: component:cafe\nwindow:\n"

func TestSettingsAreTheSameHoweverTheFileWasSaved(t *testing.T) {
	const want = "[{{f catalog 1} false [{{f catalog 1} a} {{f catalog 1} b}]} {{f aliases 2} true [{{f aliases 3} café=component:cafe}]} {{f window 4} false []}]"
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), clean + "---\n"} {
		if settings, err := parse("f", text); err != nil || fmt.Sprint(settings) != want {
			t.Errorf("%q gave %v, %v", text, settings, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"a: 1\na: 2":                   "f:2: a: it is set twice",
		"a: 1\n---\na: 2":              "f:3: a: it is set twice",
		"a:\n- 1\n- [2]":               "f:3: a: expected a plain value",
		"a: &x [1]\nb: *x":             "f:2: b: expected a plain value",
		"a:\n  b:":                     "f:2: a: expected a plain value",
		"- a":                          "f:1: expected settings",
		"a: 1\nb: @c":                  "f:2: found character",
		strings.Repeat("#", maxSize+1): "larger than the limit",
	} {
		if err := os.WriteFile("f", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readSettings("f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := parse("f", text)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, setting := range settings {
			for _, value := range setting.Values {
				if value.Text == "" || value.Line < 1 {
					t.Errorf("got the value %+v", value)
				}
			}
		}
	})
}
