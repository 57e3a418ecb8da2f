//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

// The fake driver runs a kernel of this name.
const vectorAddSource = `
extern "C" __global__ void vector_add_singles(float* a, float* b, float* sum, size_t count) {
  if (threadIdx.x < count) sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}`

func TestACompiledKernelOutlivesItsModuleAndContext(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		gpu := must(cudaprobe.OpenContext(""))
		program := must(cudaprobe.Compile(background, vectorAddSource, cudaprobe.CompileOptions{Context: gpu}))
		equal(t, program.Architecture, "sm_90")
		module := must(gpu.Load(program.Image))
		_, err := module.Kernel("absent")
		is(t, err, cudaprobe.ErrNotFound)
		kernel := must(module.Kernel("vector_add_singles"))
		defer kernel.Close()
		memory := must(gpu.Allocate(12))
		module.Close()
		gpu.Close()

		equal(t, kernel.Info().MaxDynamicSharedBytes, 232448)
		equal(t, must(kernel.Occupancy(256, 0)), cudaprobe.Occupancy{Blocks: 8, Warps: 64, MaxWarps: 64})
		equal(t, must(memory.WriteAt(cudaprobe.Bytes([]float32{1, 2, 3}), 0)), 12)
		shape := cudaprobe.LaunchOptions{Grid: [3]uint32{1}, Block: [3]uint32{32}, DynamicSharedBytes: 100000, Stream: 1}
		is(t, kernel.Launch(shape, memory, memory.Address(), memory, uint64(2)), nil)
		equal(t, must(kernel.Time(shape, memory, memory, memory, uint64(2))), time.Millisecond)
		values := make([]float32, 2)
		equal(t, must(memory.ReadAt(cudaprobe.Bytes(values), 4)), 8)
		equal(t, values, []float32{8, 3})

		// The last three pack to the eight bytes that the kernel takes.
		type padded struct {
			A uint16
			B uint32
			C uint16
		}
		for _, wrong := range []any{
			2, uint32(2), nil, (*cudaprobe.Memory)(nil), (*padded)(nil),
			[]uint32{2, 0}, new(uint64), padded{},
		} {
			is(t, kernel.Launch(shape, memory, memory, memory, wrong), cudaprobe.ErrInvalidArgument)
		}
		memory.Close()
		is(t, kernel.Launch(shape, memory, memory, memory, uint64(2)), cudaprobe.ErrInvalidArgument)
	})
}

func TestBytesMayBePartOfAValueThatHasPointers(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		gpu := must(cudaprobe.OpenContext(""))
		defer gpu.Close()
		memory := must(gpu.Allocate(4))
		defer memory.Close()
		job := &struct {
			gpu     *cudaprobe.Context
			in, out [4]byte
		}{gpu: gpu, in: [4]byte{1, 2, 3, 4}}
		must(memory.WriteAt(job.in[:], 0))
		must(memory.ReadAt(job.out[:], 0))
		equal(t, job.out, job.in)
		_, err := job.gpu.Load(job.in[:])
		is(t, err, cudaprobe.ErrInvalidArgument)
	})
}

func TestAProgramHasItsNamesFiguresAndCompiler(t *testing.T) {
	const source = "#include \"factor.h\"\ntemplate <class T> __global__ void scale(T* x) { *x *= FACTOR; }"
	program := must(cudaprobe.Compile(background, source, cudaprobe.CompileOptions{
		Architecture:    "sm_80",
		Headers:         map[string]string{"factor.h": "#define FACTOR 3"},
		Flags:           []string{"-Xptxas", "-dlcm=cg"},
		NameExpressions: []string{"scale<int>"},
	}))
	equal(t, string(program.Image[:4]), "\x7fELF")
	equal(t, program.LoweredNames, map[string]string{"scale<int>": program.Kernels[0].Name})
	equal(t, program.Kernels[0].SpillStoreBytes, 0)
	equal(t, strings.Contains(strings.Join(program.Flags, " "), "--ptxas-options=-dlcm=cg"), true)
	equal(t, strings.Contains(program.String(), "= scale<int>"), true)
	equal(t, strings.Contains(must(program.Render(cudaprobe.FormatJSON)), `"flags"`), true)
	_, err := program.Render(cudaprobe.FormatPrometheus)
	is(t, err, cudaprobe.ErrInvalidArgument)
	equal(t, program.NVRTC[0].VersionMajor >= 11, true)
}

func TestACompileErrorHasTheLog(t *testing.T) {
	onMachine(t, "h100", nil, func(machine cudaprobe.Options) {
		_, err := cudaprobe.Compile(background, "\n__global__ void k() { absent(); }",
			cudaprobe.CompileOptions{Name: "mine.cu", Probe: machine})
		is(t, err, cudaprobe.ErrNVIDIA)
		var failure *cudaprobe.CompileError
		equal(t, errors.As(err, &failure), true)
		equal(t, strings.HasPrefix(failure.Log, "mine.cu(2): error"), true)
	})
}

func TestTheContextBoundsAndCancelsTheProbeOfACompilation(t *testing.T) {
	onMachine(t, "h100", []string{"FAKE_FAULT=cuInit=hang"}, func(machine cudaprobe.Options) {
		options := cudaprobe.CompileOptions{Probe: machine}
		bounded, release := context.WithTimeout(background, 200*time.Millisecond)
		defer release()
		_, err := cudaprobe.Compile(bounded, vectorAddSource, options)
		is(t, err, context.DeadlineExceeded)
		equal(t, errors.Is(err, context.Canceled), false)

		cancelled, cancel := context.WithCancel(background)
		time.AfterFunc(200*time.Millisecond, cancel)
		_, err = cudaprobe.Compile(cancelled, vectorAddSource, options)
		is(t, err, context.Canceled)
	})
}

func TestMatrixMultiplyTakesTheNVRTCRoute(t *testing.T) {
	onMachine(t, "h100", nil, func(machine cudaprobe.Options) {
		report := must(cudaprobe.MatrixMultiply(context.Background(),
			cudaprobe.MatrixMultiplyOptions{Options: machine, Routes: cudaprobe.RouteNVRTC, M: 5, N: 130, K: 9}))
		equal(t, report.Verdict, cudaprobe.VerdictUsable)
		equal(t, report.Checks[len(report.Checks)-1].Route.String(), "nvrtc")
	})
}
