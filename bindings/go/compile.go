package cudaprobe

import "context"

// MaxSourceBytes limits a source and its in-memory headers together.
const MaxSourceBytes = 16777216

// CompileOptions are the options of [Compile]. The zero value compiles for the first visible GPU.
type CompileOptions struct {
	_ growable

	// Flags are as for nvcc, one word each: {"-Xptxas", "-dlcm=cg", "-Iinclude"}.
	Flags []string
	// Headers are what #include finds by these names, ahead of any file.
	Headers map[string]string
	// NameExpressions are kernels to instantiate and name, such as "scale<float>".
	NameExpressions []string
	// Name is the source's name in the log. Its folder is searched for headers.
	Name string
	// Architecture is "sm_90" for a cubin or "compute_90" for PTX. No GPU is then needed.
	Architecture string
	// Context has the GPU and driver to compile for.
	Context *Context
	// Probe selects the GPU if there is neither an Architecture nor a Context.
	Probe Options
	// NVRTCPath names the NVRTC to use: its file, its folder or its toolkit. It is loaded into this
	// process, so it must be trusted.
	NVRTCPath string
}

// Program is compiled code. It is plain data.
type Program struct {
	_ growable

	Image        []byte            // the cubin, or the PTX without a final NUL
	Architecture string            // "sm_..." for a cubin, "compute_..." for PTX
	Log          string            // the compiler's warnings and notes
	Flags        []string          // as NVRTC received them
	Kernels      []KernelUsage     // sorted by name
	LoweredNames map[string]string // for each of the name expressions
	NVRTC        []NVRTC           // the one that compiled it, then those passed over

	rendered renderings
}

// Render returns what `cudaprobe jit` prints, in [FormatText] or [FormatJSON]. Changing the fields
// has no effect on that.
func (p Program) Render(format Format) (string, error) { return p.rendered.get("program", format) }

// String returns the program in [FormatText].
func (p Program) String() string { return p.rendered[FormatText] }

// KernelUsage is what the assembler says of a kernel. For PTX, the numbers are [Unknown].
type KernelUsage struct {
	_ growable

	Name               string // lowered
	RegistersPerThread int64
	StaticSharedBytes  int64
	StackBytes         int64
	SpillStoreBytes    int64
	SpillLoadBytes     int64
}

// NVRTC is a copy of NVIDIA's compiler that the search found.
type NVRTC struct {
	_ growable

	Path         string
	FoundBy      string // such as "wheel" or "cuda-home"
	Reason       string // why it was chosen or passed over, for people
	VersionMajor int
	VersionMinor int
}

// CompileError is a compilation that failed. Its message has the first errors, with their lines.
type CompileError struct {
	_ growable

	Err error  // an [*Error]
	Log string // all that the compiler said
}

func (e *CompileError) Error() string { return e.Err.Error() }
func (e *CompileError) Unwrap() error { return e.Err }

// Compile compiles CUDA C++ with whichever NVRTC suits. If the compiler said why it failed, the
// error is a [*CompileError].
//
// The compiler runs in this process and cannot be interrupted: ctx bounds and cancels only the probe
// that finds the GPU. CUDA is initialised only if that probe is needed and Probe.InProcess is set.
func Compile(ctx context.Context, source string, options CompileOptions) (*Program, error) {
	return compile(ctx, source, options)
}
