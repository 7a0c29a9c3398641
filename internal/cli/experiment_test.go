package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/internal/cli"
)

func runExperiment(t *testing.T, line string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run(t.Context(), strings.Fields("experiment "+line), strings.NewReader(""), &out, &errs)
	return status, out.String(), errs.String()
}

func TestARunSurvivesAKill(t *testing.T) {
	const key = "sk-only-for-this-test"
	t.Chdir(t.TempDir())
	t.Setenv("TCZERO_API_KEY", key)
	var requests atomic.Int32
	stalled := make(chan error, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		assert.Equal(t, "Bearer "+key, r.Header.Get("Authorization"))
		if requests.Add(1) == 4 {
			stalled <- nil
			<-r.Context().Done()
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"%s moves = [[1,0,2]]"},"finish_reason":"stop"}]}`, key)
	}))
	defer server.Close()
	status, _, _ := runExperiment(t, "prompts hanoi --n 1 --style plain --samples 6 -o prompts.jsonl")
	require.Zero(t, status)

	line := "run prompts.jsonl --model m --jobs 1 --url " + server.URL
	process := exec.Command("tczero", strings.Fields("experiment "+line)...)
	require.NoError(t, process.Start())
	go func() { stalled <- fmt.Errorf("the run ended: %w", process.Wait()) }()
	require.NoError(t, <-stalled)
	require.NoError(t, process.Process.Kill())
	require.ErrorContains(t, <-stalled, "the run ended")

	status, _, stderr := runExperiment(t, line+" --max-requests 1")
	assert.Equal(t, 3, status)
	assert.Contains(t, stderr, "stopped at --max-requests 1")
	status, stdout, _ := runExperiment(t, line)
	assert.Zero(t, status)
	assert.Equal(t, "prompts:  4 done before, 2 answered, 0 cut off, 0 failed, 0 unfinished\nrequests: 2\n", stdout)
	assert.EqualValues(t, 7, requests.Load())
	_, stdout, _ = runExperiment(t, "grade run.jsonl --json")
	assert.Contains(t, stdout, `"graded":6,"solved":6`)
	file, err := os.ReadFile("run.jsonl")
	require.NoError(t, err)
	assert.NotContains(t, string(file), key)

	server.Close()
	status, stdout, stderr = runExperiment(t, line+" --jobs 4 -o other.jsonl")
	assert.Equal(t, 2, status)
	assert.Empty(t, stdout)
	assert.Regexp(t, `\Atczero: cannot reach [^\n]*\n\z`, stderr)
}
