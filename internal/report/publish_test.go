package report

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	found := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a directory has none
		found[entry.Name()] = string(data)
	}
	return found
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func edition(text string, names ...string) Files {
	files := Files{Index: []byte(text)}
	for _, name := range names {
		files[name] = []byte(text)
	}
	return files
}

func TestOnlyAReportsOwnFilesAreRemoved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "report")
	require.NoError(t, CheckDir(dir))
	require.NoDirExists(t, filepath.Dir(dir))
	require.NoError(t, edition("old", "kept.tex", "stale.tex", "edited.tex").Publish(t.Context(), dir))
	put(t, dir, "edited.tex", "mine")
	put(t, dir, "notes.tex", "old")
	require.NoError(t, edition("new", "kept.tex").Publish(t.Context(), dir))
	found := contents(t, dir)
	delete(found, manifestName)
	assert.Equal(t, map[string]string{Index: "new", "kept.tex": "new", "edited.tex": "mine", "notes.tex": "old"}, found)
}

func TestAManifestCannotNameFilesElsewhere(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "report")
	require.NoError(t, os.Mkdir(dir, 0o700))
	put(t, outer, "paper.tex", "mine")
	put(t, dir, manifestName, `{"version":1,"files":{"../paper.tex":"`+hash([]byte("mine"))+`"}}`)
	require.NoError(t, edition("new").Publish(t.Context(), dir))
	assert.FileExists(t, filepath.Join(outer, "paper.tex"))
}

func TestAFailureLeavesTheEarlierReport(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, edition("old", "a.tex").Publish(t.Context(), dir))
	put(t, dir, "mine.tex", "mine")
	require.NoError(t, os.Mkdir(filepath.Join(dir, "folder.tex"), 0o700))
	before := contents(t, dir)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()

	require.ErrorIs(t, edition("new", "a.tex").Publish(interrupted, dir), context.Canceled)
	require.ErrorContains(t, edition("new", "a.tex", "mine.tex").Publish(t.Context(), dir), "mine.tex is in the way")
	require.ErrorContains(t, edition("new", "a.tex", "folder.tex").Publish(t.Context(), dir), "it is a directory")
	require.ErrorContains(t, CheckDir(filepath.Join(dir, "mine.tex", "below")), "mine.tex is not a directory")

	stage := t.TempDir()
	put(t, stage, "a.tex", "new")
	put(t, stage, "b.tex", "new")
	require.Error(t, moveAll(stage, dir, []string{"a.tex", "b.tex", Index}), "the page is not staged")
	assert.Equal(t, before, contents(t, dir))
}
