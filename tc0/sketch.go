package tc0

import "github.com/tczero/tczero/circuit"

type sketch struct{}

func (m *machine) sketchGate(*expr) circuit.Wire                      { return circuit.False }
func (m *machine) sketchWire(*expr) circuit.Wire                      { return circuit.False }
func (m *machine) sketchStep(*expr, stored, circuit.Int) circuit.Wire { return circuit.False }
