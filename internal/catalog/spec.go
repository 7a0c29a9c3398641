package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/tc0"
	"github.com/tczero/tczero/transformer"
)

// The errors of a SPEC and its values of n that do not fit.
var (
	ErrNeedsN  = errors.New("needs a value of n")
	ErrUnusedN = errors.New("n is given, but no SPEC takes it")
)

// A Kind is the sort of thing that a SPEC names.
type Kind string

// The kinds.
const (
	Family  Kind = "family"  // a .tc0 text
	LookUp  Kind = "look-up" // the answers of a Go function, as a circuit
	Netlist Kind = "netlist"
	Model   Kind = "model"
	Trained Kind = "trained" // see [TrainedModel]
)

// A Source is what a name stands for.
type Source struct {
	Kind    Kind
	Summary string // one line, or none
	Params  []Param
	Family  *tc0.Family // set for the kind Family
	Script  *Script     // set for a model that is compiled from a RASP program
	Hard    bool        // whether a model is taken in its average-hard limit only

	build func(ctx context.Context, args map[string]int) (*Instance, error)
	view  func(ctx context.Context, args map[string]int) (*transformer.View, error) // set for the kind Model
}

// A Param is an integer parameter.
type Param struct {
	Name    string `json:"name"`
	Min     int    `json:"min"`
	Max     *int   `json:"max,omitempty"`
	Default *int   `json:"default,omitempty"`
}

// String returns the parameter as a .tc0 file declares it.
func (p Param) String() string {
	text := p.Name + " in " + p.span()
	if p.Default != nil {
		text += " = " + strconv.Itoa(*p.Default)
	}
	return text
}

func (p Param) span() string {
	if p.Max == nil {
		return fmt.Sprintf("%d..", p.Min)
	}
	return fmt.Sprintf("%d..%d", p.Min, *p.Max)
}

func (p Param) check(value int) error {
	if value < p.Min || p.Max != nil && value > *p.Max {
		return fmt.Errorf("%s = %d is out of range %s", p.Name, value, p.span())
	}
	return nil
}

func findParam(params []Param, name string) (Param, bool) {
	k := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
	if k < 0 {
		return Param{}, false
	}
	return params[k], true
}

// A Spec is a source with values for some of its parameters. It is safe for concurrent use.
type Spec struct {
	Text string // as it was written
	Name string // without the options
	*Source

	args   map[string]int
	bound  bool // whether n came from At
	loader *loader
}

// An Instance is a SPEC that has been built.
type Instance struct {
	Circuit *circuit.Circuit
	View    *transformer.View // the model from which the circuit was derived, if any
}

// HasN reports whether the SPEC has the parameter n.
func (s *Spec) HasN() bool {
	_, has := findParam(s.Params, "n")
	return has
}

// TakesN reports whether the SPEC has the parameter n and does not set it.
func (s *Spec) TakesN() bool {
	_, set := s.args["n"]
	return s.HasN() && !set
}

// N returns the value of n, set or by default, or nil if there is none.
func (s *Spec) N() *int {
	if n, set := s.args["n"]; set {
		return &n
	}
	param, _ := findParam(s.Params, "n")
	return param.Default
}

// At returns the SPEC with n set, or the SPEC itself if it does not take n.
func (s *Spec) At(n int) (*Spec, error) {
	if !s.TakesN() {
		return s, nil
	}
	param, _ := findParam(s.Params, "n")
	if err := param.check(n); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	bound := *s
	bound.args = maps.Clone(s.args)
	bound.args["n"], bound.bound = n, true
	return &bound, nil
}

// Args returns the value of every parameter, or an error if one has none.
func (s *Spec) Args() (map[string]int, error) {
	args := maps.Clone(s.args)
	for _, param := range s.Params {
		switch _, set := args[param.Name]; {
		case set:
		case param.Default != nil:
			args[param.Name] = *param.Default
		case param.Name == "n":
			return nil, fmt.Errorf("%s %w", s.Name, ErrNeedsN)
		default:
			return nil, fmt.Errorf("%s needs a value of %s, as in %s:%s=%d", s.Name, param.Name, s.Name, param.Name, param.Min)
		}
	}
	return args, nil
}

// Sample returns the SPEC with a small value for each parameter that has none.
func (s *Spec) Sample() *Spec {
	const small = 3
	sample := *s
	sample.args = maps.Clone(s.args)
	for _, param := range s.Params {
		if _, set := s.args[param.Name]; set || param.Default != nil {
			continue
		}
		sample.args[param.Name] = max(param.Min, small)
		if param.Max != nil {
			sample.args[param.Name] = min(sample.args[param.Name], *param.Max)
		}
	}
	return &sample
}

// Arguments returns the values of the parameters as "n = 3, target = 2", or "" if one has none.
func (s *Spec) Arguments() string {
	args, err := s.Args()
	if err != nil {
		return ""
	}
	parts := make([]string, len(s.Params))
	for k, param := range s.Params {
		parts[k] = fmt.Sprintf("%s = %d", param.Name, args[param.Name])
	}
	return strings.Join(parts, ", ")
}

// Build makes the circuit. Each call makes it anew, so the caller decides how long it is kept.
func (s *Spec) Build(ctx context.Context) (*Instance, error) {
	args, err := s.Args()
	if err != nil {
		return nil, err
	}
	return s.build(ctx, args)
}

// Bind returns the SPECs at each n in turn, or just once if ns is empty. It checks
// all that can be checked without building: the ranges, that every parameter has
// a value, and that ns is of use.
func Bind(specs []*Spec, ns []int) ([][]*Spec, error) {
	if len(ns) > 0 && !slices.ContainsFunc(specs, (*Spec).TakesN) {
		return nil, fmt.Errorf("%w: %s", ErrUnusedN, whyNoN(specs))
	}
	rows := make([][]*Spec, max(1, len(ns)))
	for r := range rows {
		rows[r] = slices.Clone(specs)
		for k, spec := range specs {
			var err error
			if len(ns) > 0 {
				if rows[r][k], err = spec.At(ns[r]); err != nil {
					return nil, err
				}
			}
			if _, err = rows[r][k].Args(); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

func whyNoN(specs []*Spec) string {
	reasons := make([]string, len(specs))
	for k, spec := range specs {
		if spec.N() != nil {
			reasons[k] = spec.Text + " sets its own"
		} else {
			reasons[k] = spec.Name + " has no n"
		}
	}
	return strings.Join(reasons, ", and ")
}

// SharedN returns the n by which a result about bound SPECs goes: the one that
// [Bind] gave, else the first that a SPEC sets, else the first default.
func SharedN(specs ...*Spec) *int {
	for _, spec := range specs {
		if spec.bound {
			return spec.N()
		}
	}
	for _, spec := range specs {
		if n, set := spec.args["n"]; set {
			return &n
		}
	}
	for _, spec := range specs {
		if n := spec.N(); n != nil {
			return n
		}
	}
	return nil
}
