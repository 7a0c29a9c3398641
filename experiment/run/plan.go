// Package run puts prompts to a model behind an OpenAI-compatible endpoint, and reports
// the accuracy of what came back.
//
// A trial is one prompt under one set of [Settings], and takes one request or many.
// Every reply is appended to the run file as it arrives. A trial's requests follow from
// its earlier replies alone, so a rerun plays it again from the file and asks only for
// what is missing.
package run

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/experiment"
)

// A Plan is what is left to do. It is made from the run file as it was, and will not run once that has changed.
type Plan struct {
	// Trials counts the different prompts, and Left those without an answer or a cut-off in the file.
	Trials, Left int
	// Least and Most bound the requests that are left, without retries. They are equal unless
	// a strategy goes on for as long as the model does. A trial that is cut off or fails ends early.
	Least, Most int64
	// Damage names the lines of the file that were left out.
	Damage []error

	path string
	size int64 // of the file, when it was read
	log  *Log
	left []*trial
}

type trial struct {
	key       string
	prompt    experiment.Prompt
	settings  Settings
	described string
	tool      *experiment.Tool
}

// NewPlan compares the prompts with the run file at path, if there is one. It writes and sends nothing.
func NewPlan(prompts []experiment.Prompt, settings Settings, path string, limits circuit.Limits) (*Plan, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	log, size, err := readLog(path, limits)
	if err != nil {
		return nil, err
	}
	p := &Plan{Damage: log.Damage, path: path, size: size, log: log}
	var again []*trial
	seen := map[string]bool{}
	for _, prompt := range prompts {
		t, err := newTrial(prompt, settings)
		if err != nil {
			return nil, err
		}
		switch {
		case seen[t.key] || log.isOver(t.key):
		case log.outcomes[t.key] != nil:
			again = append(again, t)
		default:
			p.left = append(p.left, t)
		}
		seen[t.key] = true
	}
	// Trials that failed before go last, so that they cannot keep a rerun from the others.
	p.left = append(p.left, again...)
	p.Trials, p.Left = len(seen), len(p.left)
	for _, t := range p.left {
		least, most := t.requests()
		stored := int64(log.asked[t.key])
		p.Least, p.Most = p.Least+max(least-stored, 0), p.Most+max(most-stored, 0)
	}
	return p, nil
}

func newTrial(prompt experiment.Prompt, settings Settings) (*trial, error) {
	if err := prompt.Check(); err != nil {
		return nil, fmt.Errorf("the prompt %s: %w", prompt.ID, err)
	}
	t := &trial{prompt: prompt}
	var err error
	if t.settings, err = settings.fit(prompt); err != nil {
		return nil, err
	}
	if t.described, err = t.settings.describe(); err != nil {
		return nil, err
	}
	if t.tool, err = prompt.OpenTool(); err != nil {
		return nil, err
	}
	prompt.Answer, prompt.Solvable = "", false // the model never sees them
	asked, err := json.Marshal(prompt)
	t.key = digest(string(asked), t.settings.Model, string(t.settings.Strategy), t.described)
	return t, err
}

// digest names a list of texts by 128 bits.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
