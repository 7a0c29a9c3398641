package circuit

import "fmt"

// Require records that wire must be 1 on every input of the domain. Unlike an
// assumption it does not narrow the domain: it is something to prove. The text
// describes the condition.
func (b *Builder) Require(wire Wire, text string) {
	b.circuit.obligations = append(b.circuit.obligations, Assumption{wire, text})
}

// Obligations returns the conditions that must hold on the whole domain for the
// outputs to mean anything, such as the assumptions of an embedded circuit.
// Like assumptions, they are not counted in the measures.
func (c *Circuit) Obligations() []Assumption { return c.obligations }

// An ObligationError reports an input of the domain on which an obligation fails.
// The fault is the circuit's, not the input's.
type ObligationError struct {
	Obligation string // the text of the first obligation that fails
}

func (e *ObligationError) Error() string {
	return fmt.Sprintf("on this input the circuit breaks its obligation that %s", e.Obligation)
}

func (c *Circuit) checkObligations(trace Trace) error {
	for _, obligation := range c.obligations {
		if !trace.Bit(obligation.Wire) {
			return &ObligationError{obligation.Text}
		}
	}
	return nil
}
