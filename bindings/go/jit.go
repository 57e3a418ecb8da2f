package cudaprobe

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"reflect"
	"runtime"
	"time"
	"unsafe"
)

// MaxSourceBytes limits a source and its in-memory headers together.
const MaxSourceBytes = 16777216

// CompileOptions are the options of [Compile]. The zero value compiles for the first visible GPU.
type CompileOptions struct {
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
	// NVRTCPath names the NVRTC to use: its file, its folder or its toolkit.
	NVRTCPath string
}

// Program is compiled code. It is plain data.
type Program struct {
	Image        []byte            // the cubin, or the PTX without a final NUL
	Architecture string            // "sm_..." for a cubin, "compute_..." for PTX
	Log          string            // the compiler's warnings and notes
	Flags        []string          // as NVRTC received them
	Kernels      []KernelUsage     // sorted by name
	LoweredNames map[string]string // for each of the name expressions
	NVRTC        []NVRTC           // the one that compiled it, then those passed over
	Summary      string            // what `cudaprobe jit` prints
}

// KernelUsage is what the assembler says of a kernel. For PTX, the numbers are [Unknown].
type KernelUsage struct {
	Name               string // lowered
	RegistersPerThread int64
	StaticSharedBytes  int64
	StackBytes         int64
	SpillStoreBytes    int64
	SpillLoadBytes     int64
}

// NVRTC is a copy of NVIDIA's compiler that the search found.
type NVRTC struct {
	Path         string
	FoundBy      string // such as "wheel" or "cuda-home"
	Reason       string // why it was chosen or passed over, for people
	VersionMajor int
	VersionMinor int
}

// CompileError is a compilation that failed. Its message has the first errors, with their lines.
type CompileError struct {
	Err error  // an [*Error]
	Log string // all that the compiler said
}

func (e *CompileError) Error() string { return e.Err.Error() }
func (e *CompileError) Unwrap() error { return e.Err }

// Compile compiles CUDA C++ with whichever NVRTC suits. It runs in this process, cannot be
// interrupted, and initialises CUDA only if it has to probe and Probe.InProcess is set. If the compiler said why it failed, the error is a
// [*CompileError].
func Compile(source string, options CompileOptions) (*Program, error) {
	return compile(source, options)
}

// Memory is GPU memory. It keeps its context alive.
type Memory struct {
	handle  *handle
	address DevicePointer
}

// Number is a type that can be copied to and from a GPU.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Bytes is a view of values, for [Memory.Write] and [Memory.Read].
func Bytes[T Number](values []T) []byte {
	if len(values) == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

// Allocate returns memory with undefined contents.
func (c *Context) Allocate(bytes uint64) (*Memory, error) { return c.allocate(bytes) }

// Address is the device pointer. Keep the Memory open for as long as the GPU uses it.
func (m *Memory) Address() DevicePointer { return m.address }

// Write copies to the GPU after the work on the default stream, and waits.
func (m *Memory) Write(offsetBytes uint64, from []byte) error { return m.write(offsetBytes, from) }

// Read copies from the GPU after the work on the default stream, and waits.
func (m *Memory) Read(offsetBytes uint64, to []byte) error { return m.read(offsetBytes, to) }

// Close frees the memory. It always returns nil.
func (m *Memory) Close() error {
	m.handle.close()
	return nil
}

// Module is loaded GPU code. It keeps its context alive.
type Module struct {
	handle *handle
}

// Load loads a cubin, a fatbin or PTX.
func (c *Context) Load(image []byte) (*Module, error) { return c.load(image) }

// Kernel opens a kernel. Its name is lowered, unless it is extern "C".
func (m *Module) Kernel(name string) (*Kernel, error) { return m.kernel(name) }

// Close unloads the module once its kernels are closed. It always returns nil.
func (m *Module) Close() error {
	m.handle.close()
	return nil
}

// Kernel is one kernel of a module, and what the driver says of it.
type Kernel struct {
	RegistersPerThread    int
	LocalBytes            int // of a thread
	StaticSharedBytes     int // of a block
	MaxDynamicSharedBytes int
	MaxThreadsPerBlock    int
	handle                *handle
}

// Occupancy is what one multiprocessor can hold at once.
type Occupancy struct {
	Blocks   int // zero if such a block cannot run
	Warps    int
	MaxWarps int // of any kernel
}

// LaunchOptions are the shape of a launch, and its stream.
type LaunchOptions struct {
	Grid               [3]uint32 // in blocks; x must be set, and y and z are 1 by default
	Block              [3]uint32 // in threads, likewise
	DynamicSharedBytes uint32    // up to the kernel's limit, with no need to opt in
	Stream             Stream
}

// Occupancy says how many such blocks fit on a multiprocessor.
func (k *Kernel) Occupancy(threadsPerBlock, dynamicSharedBytes uint32) (Occupancy, error) {
	return k.occupancy(threadsPerBlock, dynamicSharedBytes)
}

// Launch queues the kernel. An argument is a [*Memory], a number of fixed size, so int32(n) and not
// n, or an array or struct of such numbers, with any padding written as _ fields. The kernel and
// the memory must stay open until it has run.
func (k *Kernel) Launch(options LaunchOptions, arguments ...any) error {
	_, err := k.packAndLaunch(options, arguments, false)
	return err
}

// Time launches the kernel, waits for it, and returns how long the GPU took.
func (k *Kernel) Time(options LaunchOptions, arguments ...any) (time.Duration, error) {
	return k.packAndLaunch(options, arguments, true)
}

// cgo forbids an array of Go pointers, so the values cross end to end, with their sizes.
func (k *Kernel) packAndLaunch(options LaunchOptions, arguments []any, timed bool) (time.Duration, error) {
	var values bytes.Buffer
	sizes := make([]uint64, len(arguments))
	for index, argument := range arguments {
		if memory, isMemory := argument.(*Memory); isMemory {
			if memory == nil {
				return 0, invalidArgument(fmt.Sprintf("argument %d is a nil *Memory", index))
			}
			if err := use(memory.handle, func(any) error { return nil }); err != nil {
				return 0, err
			}
			argument = uint64(memory.address)
		}
		before := values.Len()
		if !isPlain(argument) || binary.Write(&values, binary.LittleEndian, argument) != nil {
			return 0, invalidArgument(fmt.Sprintf(
				"argument %d, a %T, is not GPU memory or a value of fixed size without hidden padding",
				index, argument))
		}
		sizes[index] = uint64(values.Len() - before)
	}
	defer runtime.KeepAlive(arguments)
	return k.launch(options, values.Bytes(), sizes, timed)
}

// isPlain says whether binary.Write gives the bytes that C would have. It would follow a slice or a
// pointer, whose contents the kernel might take for an address, and would drop a struct's padding.
func isPlain(argument any) bool {
	value := reflect.ValueOf(argument)
	if !value.IsValid() || value.Kind() == reflect.Slice || value.Kind() == reflect.Pointer {
		return false
	}
	size := int(value.Type().Size())
	return size > 0 && binary.Size(argument) == size
}

// Close releases the kernel. It always returns nil.
func (k *Kernel) Close() error {
	k.handle.close()
	return nil
}

// MatrixMultiplyOptions are the options of [MatrixMultiply].
type MatrixMultiplyOptions struct {
	Options
	// Routes must all pass for the verdict to be usable. There is no RouteRuntime here. By default
	// cubin and ptx are tried, as far as this build has them.
	Routes Route
	// A is M × K, and B is K × N. Each is 4096 by default.
	M, N, K uint64
}

// MatrixMultiply multiplies two random FP32 matrices on every selected GPU at once, by each route.
// It checks the product against the exact one, and measures "flop_per_second".
func MatrixMultiply(ctx context.Context, options MatrixMultiplyOptions) (*Report, error) {
	return matrixMultiply(ctx, options)
}
