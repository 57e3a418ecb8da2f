package cudaprobe

import "context"

// Depth is how far [Doctor] goes. The numbers have no order.
type Depth int32

const (
	DepthCompute Depth = 0 // it runs a kernel on each GPU
	DepthPassive Depth = 1 // it does not start CUDA
	DepthQuery   Depth = 2 // it starts CUDA, but creates no context
	DepthFull    Depth = 3 // it tries every route and library
)

func (d Depth) String() string { return nameOf(d, "compute", "passive", "query", "full") }

// DoctorOptions are the options of [Doctor]. With any of the Min needs, the verdict is that of the
// best GPUs, and the others may be busy or broken: open [Report.BestDevice]. Without, it is that of
// the worst selected GPU.
type DoctorOptions struct {
	_ growable

	Options
	Depth Depth
	// NoTrials tries no fix.
	NoTrials bool
	// Routes must all pass.
	Routes Route
	// MinGPUs is how many GPUs must meet the needs.
	MinGPUs int32
	// MinCapability is the oldest compute capability that will do, as 10*major + minor.
	MinCapability int32
	// MinFreeMemoryBytes must be free on a GPU.
	MinFreeMemoryBytes uint64
	// Ignore has the IDs of findings to leave out. An error that made a check fail stays.
	Ignore []string
}

// Doctor examines the machine, the libraries, the environment and this process, computes on each
// selected GPU, names the cause of what fails, and tries the fix.
func Doctor(ctx context.Context, options DoctorOptions) (*Report, error) {
	return doctor(ctx, options)
}

// Environment gives the doctor's findings about environment variables alone. It loads no library.
func Environment(ctx context.Context, options Options) (*Report, error) {
	return environment(ctx, options)
}
