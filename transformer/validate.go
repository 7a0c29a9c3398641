package transformer

import (
	"fmt"
	"iter"
	"math"
)

// maxSize bounds each size of a model, so that rows fit an int32 and no product overflows.
const maxSize = 1 << 24

// A tensor is a matrix of a model, with its name and shape in a file.
type tensor struct {
	name          string
	rows, columns int
	vector        bool // the file gives it one dimension
	matrix        *Matrix
}

func (t tensor) shape() []int64 {
	if t.vector {
		return []int64{int64(t.columns)}
	}
	return []int64{int64(t.rows), int64(t.columns)}
}

func (t tensor) bytes() int64 { return 4 * int64(t.rows) * int64(t.columns) }

// tensors yields every matrix of m.
func (m *Model) tensors() iter.Seq[tensor] {
	return func(yield func(tensor) bool) {
		ok := yield(tensor{"token_embed/embeddings", len(m.Vocabulary), m.Width, false, &m.Tokens}) &&
			yield(tensor{"pos_embed/embeddings", m.MaxLength + 1, m.Width, false, &m.Positions})
		heads := m.Heads * m.KeySize
		for l := range m.Layers {
			linear := func(name string, rows, columns int, f *Linear) bool {
				name = fmt.Sprintf("transformer/layer_%d/%s", l, name)
				return yield(tensor{name + "/w", rows, columns, false, &f.Weights}) &&
					yield(tensor{name + "/b", 1, columns, true, &f.Bias})
			}
			layer := &m.Layers[l]
			ok = ok && linear("attn/query", m.Width, heads, &layer.Query) &&
				linear("attn/key", m.Width, heads, &layer.Key) &&
				linear("attn/value", m.Width, heads, &layer.Value) &&
				linear("attn/linear", heads, m.Width, &layer.Output) &&
				linear("mlp/linear_1", m.Width, m.Hidden, &layer.Up) &&
				linear("mlp/linear_2", m.Hidden, m.Width, &layer.Down)
		}
		if ok {
			yield(tensor{"unembed", m.Width, m.scores(), false, &m.Unembed})
		}
	}
}

// Validate reports the first fault in m's sizes, vocabulary or weights.
func (m *Model) Validate() error {
	if err := m.validateSizes(); err != nil {
		return err
	}
	for t := range m.tensors() {
		for _, e := range t.matrix.sorted() {
			if e.Row < 0 || int(e.Row) >= t.rows || e.Column < 0 || int(e.Column) >= t.columns {
				return fmt.Errorf("%s[%d][%d] is outside the shape %v", t.name, e.Row, e.Column, t.shape())
			}
			if err := t.checkFinite(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t tensor) checkFinite(e Entry) error {
	switch w := float64(e.Weight); {
	case !math.IsNaN(w) && !math.IsInf(w, 0):
		return nil
	case t.vector:
		return fmt.Errorf("%s[%d] is %v; weights must be finite", t.name, e.Column, w)
	default:
		return fmt.Errorf("%s[%d][%d] is %v; weights must be finite", t.name, e.Row, e.Column, w)
	}
}

func (m *Model) validateSizes() error {
	for _, size := range []struct {
		name         string
		value, least int
	}{
		{"max_seq_len", m.MaxLength, 1},
		{"the residual width", m.Width, 1},
		{"num_heads", m.Heads, 0},
		{"key_size", m.KeySize, 0},
		{"num_heads times key_size", m.Heads * m.KeySize, 0},
		{"mlp_hidden_size", m.Hidden, 0},
		{"undefined_prefix", m.UndefinedPrefix, 0},
		{"the number of tokens", len(m.Vocabulary), 0},
		{"the number of output values", len(m.Classes), 0},
	} {
		if size.value < size.least || size.value > maxSize {
			return fmt.Errorf("%s is %d; it must be in %d..%d", size.name, size.value, size.least, maxSize)
		}
	}
	if len(m.Labels) != 0 && len(m.Labels) != m.Width {
		return fmt.Errorf("residual_labels has %d names for %d dimensions", len(m.Labels), m.Width)
	}
	return m.validateVocabulary()
}

func (m *Model) validateVocabulary() error {
	seen := map[string]bool{}
	for _, token := range m.Vocabulary {
		if seen[token.Text] {
			return fmt.Errorf("input_vocab has two tokens that read %q", token.Text)
		}
		seen[token.Text] = true
	}
	for _, special := range []string{BOS, PAD} {
		if !seen[special] {
			return fmt.Errorf("input_vocab lacks %q", special)
		}
	}
	if len(seen) == 2 {
		return fmt.Errorf("input_vocab has no token but %s and %s", BOS, PAD)
	}
	return nil
}
