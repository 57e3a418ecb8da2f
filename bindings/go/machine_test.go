//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

// onMachine runs test in a process of its own, on a fixture of tests/machines and with more
// NAME=value variables. The options that it gets read the fixture's system files.
func onMachine(t *testing.T, fixture string, variables []string, test func(cudaprobe.Options)) {
	t.Helper()
	machine := os.Getenv("FAKE_MACHINE")
	if machine == "" {
		t.Fatal("run this through tests/bindings/go, which supplies the fake libraries")
	}
	if os.Getenv("TEST_CHILD") != "" {
		test(cudaprobe.Options{Root: filepath.Join(machine, "root")})
		return
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TEST_CHILD=1", "GORACE=atexit_sleep_ms=0",
		"FAKE_MACHINE="+filepath.Join(filepath.Dir(machine), fixture))
	child.Env = append(child.Env, variables...)
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, output)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}
