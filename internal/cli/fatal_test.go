package cli

import (
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASolversFatalErrorIsNotAVerdict(t *testing.T) {
	var stderr strings.Builder
	var statuses []int
	logger := log.New(fatalLog{&stderr, func(status int) { statuses = append(statuses, status) }}, "", 0)
	logger.Print("a library's remark")
	logger.Print("internal error in solve: sat model")
	assert.Equal(t, []int{2}, statuses)
	assert.Equal(t, "a library's remark\ninternal error in solve: sat model\n", stderr.String())
}
