package cudaprobe

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"
)

// NoTimeout, as [Options.Timeout], leaves it to the context to stop a probe whose driver hangs.
const NoTimeout time.Duration = math.MaxInt64

// Options are what every probe takes. The zero value probes every visible GPU from worker
// processes.
type Options struct {
	_ growable

	// Timeout bounds the whole call. By default the context's deadline does, or else a minute.
	Timeout time.Duration
	// Devices is a comma-separated list of CUDA ordinals, UUIDs and PCI addresses.
	Devices string
	// Root is the folder under which to read /proc, /sys, /dev, /etc and the system's libraries.
	Root string
	// WorkerPath names the installed cudaprobe-worker, for hosts that may not execute from memory.
	WorkerPath string
	// InProcess runs the probe in the caller. That initialises CUDA there, and gives up the
	// protection from a driver that hangs or crashes.
	InProcess bool
	// OnProgress is called on the probing goroutine as each step begins, and at most ten times a
	// second while one advances. Its time counts towards the timeout. If it panics, that probe does
	// not call it again, and panics when it ends. It must not call runtime.Goexit.
	OnProgress func(Progress) `json:"-" xml:"-"`
}

// Progress is what a probe is doing.
type Progress struct {
	_ growable

	Activity string        // a check's name, or that of a step which only reads files
	Device   string        // the ID of its GPU; empty if it is about no single one
	Elapsed  time.Duration // since the call began
	Planned  time.Duration // the duration of a burn-in, and otherwise 0
}

// ListOptions are the options of [List].
type ListOptions struct {
	_ growable

	Options
	// Details also asks NVML for capability, memory and MIG instances.
	Details bool
}

// List lists the driver's GPUs without starting CUDA. They therefore have no ordinals, and
// CUDA_VISIBLE_DEVICES plays no part.
func List(ctx context.Context, options ListOptions) (*Report, error) {
	return list(ctx, options)
}

// Query asks CUDA for every attribute of each GPU, and for peer access. It creates no CUDA context.
func Query(ctx context.Context, options Options) (*Report, error) {
	return query(ctx, options)
}

// Route is a way in which a kernel reaches a GPU. Combine routes with |.
type Route int32

const (
	RouteCubin   Route = 1 // machine code, through the driver API
	RoutePTX     Route = 2 // PTX, compiled by the driver
	RouteRuntime Route = 4 // the statically linked CUDA runtime
	RouteNVRTC   Route = 8 // source, compiled by the machine's NVRTC
)

func (r Route) String() string {
	var parts []string
	for bit, name := range []string{"cubin", "ptx", "runtime", "nvrtc"} {
		if r&(1<<bit) != 0 {
			parts = append(parts, name)
			r &^= 1 << bit
		}
	}
	if r != 0 {
		parts = append(parts, fmt.Sprintf("%#x", int32(r)))
	}
	return strings.Join(parts, "|")
}

// VectorAddOptions are the options of [VectorAdd].
type VectorAddOptions struct {
	_ growable

	Options
	// Routes must all pass for the verdict to be usable. By default each route that this build has
	// for this machine is tried.
	Routes Route
	// Elements is the length of the vectors, 50,000 by default.
	Elements uint64
}

// VectorAdd adds two vectors on every selected GPU at once, by each route, and compares every
// element.
func VectorAdd(ctx context.Context, options VectorAddOptions) (*Report, error) {
	return vectorAdd(ctx, options)
}
