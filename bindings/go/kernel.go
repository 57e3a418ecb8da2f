package cudaprobe

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"time"
)

// Module is loaded GPU code. It keeps its context alive until it is closed.
type Module struct {
	handle *handle
}

// Load loads a cubin, a fatbin or PTX. A cubin or fatbin must be a compiler's output: the driver
// trusts the offsets inside it, and a damaged one can crash the process.
func (c *Context) Load(image []byte) (*Module, error) { return c.load(image) }

// Kernel opens a kernel. Its name is lowered, unless it is extern "C".
func (m *Module) Kernel(name string) (*Kernel, error) { return m.kernel(name) }

// Close unloads the module once its kernels are closed. It always returns nil.
func (m *Module) Close() error {
	m.handle.close()
	return nil
}

// Kernel is one kernel of a module, which it keeps loaded. Only [Kernel.Close] releases it: the
// garbage collector cannot know whether it is still running.
type Kernel struct {
	handle *handle
	info   KernelInfo
}

// KernelInfo is what the driver says of a loaded kernel.
type KernelInfo struct {
	_ growable

	RegistersPerThread    int
	LocalBytes            int // of a thread
	StaticSharedBytes     int // of a block
	MaxDynamicSharedBytes int
	MaxThreadsPerBlock    int
}

// Info returns the kernel's registers, memory and limits.
func (k *Kernel) Info() KernelInfo { return k.info }

// Occupancy is what one multiprocessor can hold at once.
type Occupancy struct {
	_ growable

	Blocks   int // zero if such a block cannot run
	Warps    int
	MaxWarps int // of any kernel
}

// LaunchOptions are the shape of a launch, and its stream.
type LaunchOptions struct {
	_ growable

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
// n, or an array or struct of such numbers, with any padding written as _ fields.
//
// Go's memory safety ends here. The arguments must be what the kernel takes, and it must stay within
// the memory that they give it. That memory and the kernel must stay open until it has finished.
func (k *Kernel) Launch(options LaunchOptions, arguments ...any) error {
	_, err := k.packAndLaunch(options, arguments, false)
	return err
}

// Time launches the kernel, waits for it, and returns how long the GPU took. The warnings on
// [Kernel.Launch] apply.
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

// Close releases the kernel, which must have finished. It always returns nil.
func (k *Kernel) Close() error {
	k.handle.close()
	return nil
}
