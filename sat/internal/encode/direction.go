package encode

import "github.com/tczero/tczero/circuit"

// readBackwards reports whether the rest of the circuit tends to take up the wires
// of a form from last to first. A recurrence reads its inputs at rising depth, and a
// diagram that reads them the same way has states that sweeping can merge with its own.
func (p *plan) readBackwards(form *circuit.Form) bool {
	if form.Len() < wide || p.opts.NoSharing {
		return false
	}
	if p.readAt == nil {
		p.noteReaders()
	}
	var count, positions, depths, products float64
	for k := range form.Len() {
		if node := form.Wire(k).Node(); p.readBy[node] > 0 {
			depth := float64(p.readAt[node] / p.readBy[node])
			count++
			positions += float64(k)
			depths += depth
			products += float64(k) * depth
		}
	}
	return count*products < positions*depths // a negative covariance
}

func (p *plan) noteReaders() {
	const narrow = 8
	p.readAt, p.readBy = make([]float32, p.circuit.Nodes()), make([]float32, p.circuit.Nodes())
	for node, depth := range p.circuit.Depths() {
		gate, ok := p.circuit.Gate(node)
		if !ok || gate.Form.Len() > narrow {
			continue
		}
		for k := range gate.Form.Len() {
			read := gate.Form.Wire(k).Node()
			p.readAt[read] += float32(depth)
			p.readBy[read]++
		}
	}
}
