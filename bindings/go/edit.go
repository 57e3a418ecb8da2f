package cudaprobe

import (
	"os/exec"
	"strings"
)

// EditKind is what an [Edit] does.
type EditKind int32

const (
	EditSetVariable   EditKind = 1
	EditUnsetVariable EditKind = 2
	// EditSetLimit sets the soft limit "address-space" or "open-files" to a decimal number of bytes
	// or descriptors, or to "unlimited".
	EditSetLimit EditKind = 3
)

func (k EditKind) String() string {
	return nameOf(k, "none", "set-variable", "unset-variable", "set-limit")
}

// Edit is one change that a fix makes to a program before it starts.
type Edit struct {
	_ growable

	Kind  EditKind
	Name  string // of the variable or the limit
	Value string // the whole new one, byte for byte; it keeps the edits of earlier findings
}

// ApplyEdits makes the edits of all findings, tried or not, to the environment of command. It
// returns those that are not about a variable, which are left to the caller.
//
// The edits of a replay come from its file, so apply them only if you trust that.
func (r Report) ApplyEdits(command *exec.Cmd) (left []Edit) {
	for _, finding := range r.Findings {
		for _, edit := range finding.Edits {
			switch edit.Kind {
			case EditSetVariable:
				command.Env = append(without(command.Environ(), edit.Name), edit.Name+"="+edit.Value)
			case EditUnsetVariable:
				command.Env = without(command.Environ(), edit.Name)
			default:
				left = append(left, edit)
			}
		}
	}
	return left
}

func without(variables []string, name string) []string {
	kept := []string{} // nil would make a command inherit every variable
	for _, variable := range variables {
		if !strings.HasPrefix(variable, name+"=") {
			kept = append(kept, variable)
		}
	}
	return kept
}
