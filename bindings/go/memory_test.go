//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func TestMemoryKeepsTheContractsOfReaderAtAndWriterAt(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		gpu := must(cudaprobe.OpenContext(""))
		defer gpu.Close()
		memory := must(gpu.Allocate(4))
		var writer io.WriterAt = memory
		equal(t, must(writer.WriteAt([]byte("abcd"), 0)), 4)
		for _, offset := range []int64{-1, 3, math.MaxInt64} {
			count, err := writer.WriteAt([]byte("xy"), offset)
			equal(t, count, 0)
			is(t, err, cudaprobe.ErrInvalidArgument)
		}
		equal(t, string(must(io.ReadAll(io.NewSectionReader(memory, 1, 100)))), "bcd")

		to := make([]byte, 2)
		for offset, want := range map[int64]int{3: 1, 4: 0, math.MaxInt64: 0} {
			count, err := memory.ReadAt(to, offset)
			equal(t, count, want)
			equal(t, err, io.EOF)
		}
		_, err := memory.ReadAt(to, -1)
		is(t, err, cudaprobe.ErrInvalidArgument)
		memory.Close()
		_, err = memory.ReadAt(to, 4)
		is(t, err, cudaprobe.ErrInvalidArgument)
	})
}

// collect returns once the finalizers of all that is unreachable have run. They run in batches, one
// batch after another.
func collect() {
	for round := 0; round < 3; round++ {
		finalized := make(chan struct{})
		runtime.SetFinalizer(new([64]byte), func(*[64]byte) { close(finalized) })
		runtime.GC()
		<-finalized
	}
}

func TestTheGarbageCollectorFreesNothingOnTheGPU(t *testing.T) {
	onMachine(t, "h100", []string{"FAKE_LOG=" + filepath.Join(t.TempDir(), "calls")}, func(cudaprobe.Options) {
		gpu := must(cudaprobe.OpenContext(""))
		program := must(cudaprobe.Compile(background, vectorAddSource, cudaprobe.CompileOptions{Context: gpu}))
		must(must(gpu.Load(program.Image)).Kernel("vector_add_singles"))
		must(gpu.Allocate(4))
		collect()
		calls := string(must(os.ReadFile(os.Getenv("FAKE_LOG"))))
		equal(t, strings.Contains(calls, "cuMemAlloc"), true)
		for _, release := range []string{"cuMemFree", "cuModuleUnload", "cuDevicePrimaryCtxRelease"} {
			if strings.Contains(calls, release) {
				t.Error(release, "was called")
			}
		}
	})
}
