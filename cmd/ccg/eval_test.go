package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestEvalReportsAnEndpointsFailureWithoutItsKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if want := "Bearer hush-for-" + strings.Split(r.URL.Path, "/")[1]; r.Header.Get("Authorization") != want {
			t.Errorf("%s got the wrong key", r.URL.Path)
		}
		http.Error(w, "no model for "+r.Header.Get("Authorization"), http.StatusNotFound)
	}))
	defer server.Close()
	cmd := exec.CommandContext(t.Context(), binary, "eval", "--catalog", "../../examples/acme", "--generate", "2",
		"--chat-url", server.URL, "--chat-model", "a", "--embeddings-url", server.URL, "--embeddings-model", "b")
	cmd.Env = append(os.Environ(), "CCG_CHAT_KEY=hush-for-chat", "CCG_EMBEDDINGS_KEY=hush-for-embeddings")
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != failed || strings.Contains(stdout.String()+stderr.String(), "hush") ||
		!strings.Contains(stdout.String(), `{"approach":"chat-tools","scored":0,"errors":2}`) ||
		!strings.Contains(stderr.String(), "dense@3 has no score for 2 of 2 questions") {
		t.Errorf("%v\n%s%s", err, &stdout, &stderr)
	}
}
