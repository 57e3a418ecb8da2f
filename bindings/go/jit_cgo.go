//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe

/*
#include <cudaprobe.h>

// cgo forbids Go pointers inside a struct, so the arrays are put into it here.
static cudaprobe_status compile(const char* source, cudaprobe_compile_options options,
                                const char** words, const cudaprobe_header* headers,
                                const char** expressions, cudaprobe_options probe,
                                cudaprobe_program** program, char** log, cudaprobe_error* error) {
  options.flags = words;
  options.headers = headers;
  options.name_expressions = expressions;
  options.probe = &probe;
  return cudaprobe_program_compile(source, &options, program, log, error);
}

// Given a void*, cgo panics if the bytes are part of a Go value that has pointers elsewhere. So
// these three take them by type.

static cudaprobe_status write_bytes(cudaprobe_memory* memory, size_t offset, const uint8_t* from,
                                    size_t bytes, cudaprobe_error* error) {
  return cudaprobe_memory_write(memory, offset, from, bytes, error);
}

static cudaprobe_status read_bytes(cudaprobe_memory* memory, size_t offset, uint8_t* to,
                                   size_t bytes, cudaprobe_error* error) {
  return cudaprobe_memory_read(memory, offset, to, bytes, error);
}

static cudaprobe_status load_bytes(cudaprobe_context* context, const uint8_t* image, size_t bytes,
                                   cudaprobe_module** module, cudaprobe_error* error) {
  return cudaprobe_module_load(context, image, bytes, module, error);
}

static cudaprobe_status launch(const cudaprobe_kernel* kernel, cudaprobe_launch_options options,
                               uintptr_t stream, const unsigned char* values, const uint64_t* sizes,
                               size_t count, int64_t* elapsed_ns, cudaprobe_error* error) {
  cudaprobe_argument arguments[257];  // one more than the library takes, so that it refuses the rest
  if (count > 257) count = 257;
  for (size_t i = 0; i < count; values += sizes[i++]) {
    arguments[i] = (cudaprobe_argument){values, sizes[i]};
  }
  options.stream = (void*)stream;
  return cudaprobe_kernel_launch(kernel, &options, arguments, count, elapsed_ns, error);
}
*/
import "C"

import (
	"context"
	"time"
)

func compile(source string, options CompileOptions) (program *Program, err error) {
	if options.Context == nil {
		return compileFor(nil, source, options)
	}
	err = use(options.Context.handle, func(gpu *C.cudaprobe_context) error {
		program, err = compileFor(gpu, source, options)
		return err
	})
	return program, err
}

func compileFor(gpu *C.cudaprobe_context, source string, options CompileOptions) (*Program, error) {
	timeout, _, err := timeoutOf(context.Background(), options.Probe)
	if err != nil {
		return nil, err
	}
	var copies cStrings
	defer copies.free()
	addAll := func(what string, texts []string) (all []*C.char) {
		for _, text := range texts {
			all = append(all, copies.add(what, text))
		}
		return all
	}
	words := addAll("a flag", options.Flags)
	expressions := addAll("a name expression", options.NameExpressions)
	var headers []C.cudaprobe_header
	for name, text := range options.Headers {
		headers = append(headers, C.cudaprobe_header{copies.add("a header's name", name), copies.add(name, text)})
	}
	own := C.cudaprobe_compile_options{
		size:                  C.sizeof_cudaprobe_compile_options,
		flag_count:            C.uint32_t(len(words)),
		header_count:          C.uint32_t(len(headers)),
		name_expression_count: C.uint32_t(len(expressions)),
		name:                  copies.optional("Name", options.Name),
		architecture:          copies.optional("Architecture", options.Architecture),
		context:               gpu,
		nvrtc_path:            copies.optional("NVRTCPath", options.NVRTCPath),
	}
	code := copies.add("the source", source)
	probe := commonOptions(&copies, options.Probe, timeout)
	if copies.err != nil {
		return nil, copies.err
	}

	var said *C.char
	compiled, err := create(func(out **C.cudaprobe_program, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.compile(code, own, first(words), first(headers), first(expressions), probe, out, &said, e)
	})
	defer C.cudaprobe_program_free(compiled)
	defer C.cudaprobe_text_free(said)
	log := C.GoString(said)
	if err != nil && log != "" {
		err = &CompileError{err, log}
	}
	if err != nil {
		return nil, err
	}
	program := copyProgram(compiled, expressions)
	program.Log = log
	program.Summary, err = text(func(out **C.char, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.cudaprobe_program_render(compiled, C.CUDAPROBE_FORMAT_TEXT, out, e)
	})
	return program, err
}

func copyProgram(compiled *C.cudaprobe_program, expressions []*C.char) *Program {
	info := C.cudaprobe_program_describe(compiled)
	lowered := map[string]string{}
	for _, expression := range expressions {
		lowered[C.GoString(expression)] = C.GoString(C.cudaprobe_program_lowered_name(compiled, expression))
	}
	return &Program{
		Image:        C.GoBytes(info.image, C.int(info.image_bytes)),
		Architecture: C.GoString(info.architecture),
		LoweredNames: lowered,
		Flags: items(
			func(index C.size_t) *C.char { return C.cudaprobe_program_flag_at(compiled, index) },
			func(_ C.size_t, flag *C.char) string { return C.GoString(flag) }),
		Kernels: items(
			func(index C.size_t) *C.cudaprobe_kernel_usage { return C.cudaprobe_program_kernel_at(compiled, index) },
			func(_ C.size_t, kernel *C.cudaprobe_kernel_usage) KernelUsage {
				return KernelUsage{C.GoString(kernel.name), int64(kernel.registers_per_thread), int64(kernel.static_shared_bytes),
					int64(kernel.stack_bytes), int64(kernel.spill_store_bytes), int64(kernel.spill_load_bytes)}
			}),
		NVRTC: items(
			func(index C.size_t) *C.cudaprobe_nvrtc { return C.cudaprobe_program_nvrtc_at(compiled, index) },
			func(_ C.size_t, nvrtc *C.cudaprobe_nvrtc) NVRTC {
				return NVRTC{C.GoString(nvrtc.path), C.GoString(nvrtc.found_by), C.GoString(nvrtc.reason),
					int(nvrtc.version_major), int(nvrtc.version_minor)}
			}),
	}
}

func (c *Context) allocate(bytes uint64) (*Memory, error) {
	var memory *C.cudaprobe_memory
	err := callOn(c.handle, func(gpu *C.cudaprobe_context, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.cudaprobe_memory_allocate(gpu, C.size_t(bytes), &memory, e)
	})
	if err != nil {
		return nil, err
	}
	address := DevicePointer(C.cudaprobe_memory_address(memory))
	return &Memory{newHandle(memory, func(p *C.cudaprobe_memory) { C.cudaprobe_memory_free(p) }), address}, nil
}

func (m *Memory) write(offset uint64, from []byte) error {
	return callOn(m.handle, func(memory *C.cudaprobe_memory, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.write_bytes(memory, C.size_t(offset), (*C.uint8_t)(first(from)), C.size_t(len(from)), e)
	})
}

func (m *Memory) read(offset uint64, to []byte) error {
	return callOn(m.handle, func(memory *C.cudaprobe_memory, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.read_bytes(memory, C.size_t(offset), (*C.uint8_t)(first(to)), C.size_t(len(to)), e)
	})
}

func (c *Context) load(image []byte) (*Module, error) {
	var module *C.cudaprobe_module
	err := callOn(c.handle, func(gpu *C.cudaprobe_context, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.load_bytes(gpu, (*C.uint8_t)(first(image)), C.size_t(len(image)), &module, e)
	})
	if err != nil {
		return nil, err
	}
	return &Module{newHandle(module, func(p *C.cudaprobe_module) { C.cudaprobe_module_free(p) })}, nil
}

func (m *Module) kernel(name string) (*Kernel, error) {
	var copies cStrings
	defer copies.free()
	symbol := copies.add("the kernel's name", name)
	if copies.err != nil {
		return nil, copies.err
	}
	var kernel *C.cudaprobe_kernel
	err := callOn(m.handle, func(module *C.cudaprobe_module, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.cudaprobe_kernel_open(module, symbol, &kernel, e)
	})
	if err != nil {
		return nil, err
	}
	info := *C.cudaprobe_kernel_describe(kernel)
	return &Kernel{
		RegistersPerThread:    int(info.registers_per_thread),
		LocalBytes:            int(info.local_bytes),
		StaticSharedBytes:     int(info.static_shared_bytes),
		MaxDynamicSharedBytes: int(info.max_dynamic_shared_bytes),
		MaxThreadsPerBlock:    int(info.max_threads_per_block),
		handle:                newHandle(kernel, func(p *C.cudaprobe_kernel) { C.cudaprobe_kernel_free(p) }),
	}, nil
}

func (k *Kernel) occupancy(threads, sharedBytes uint32) (Occupancy, error) {
	var found C.cudaprobe_occupancy
	err := callOn(k.handle, func(kernel *C.cudaprobe_kernel, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.cudaprobe_kernel_occupancy(kernel, C.uint32_t(threads), C.uint32_t(sharedBytes), &found, e)
	})
	return Occupancy{int(found.blocks), int(found.warps), int(found.max_warps)}, err
}

func (k *Kernel) launch(options LaunchOptions, values []byte, sizes []uint64, timed bool) (time.Duration, error) {
	own := C.cudaprobe_launch_options{
		size:                 C.sizeof_cudaprobe_launch_options,
		dynamic_shared_bytes: C.uint32_t(options.DynamicSharedBytes),
	}
	for axis := range own.grid {
		own.grid[axis], own.block[axis] = C.uint32_t(options.Grid[axis]), C.uint32_t(options.Block[axis])
	}
	var elapsed C.int64_t
	var wanted *C.int64_t
	if timed {
		wanted = &elapsed
	}
	err := callOn(k.handle, func(kernel *C.cudaprobe_kernel, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.launch(kernel, own, C.uintptr_t(options.Stream), (*C.uchar)(first(values)),
			(*C.uint64_t)(first(sizes)), C.size_t(len(sizes)), wanted, e)
	})
	return time.Duration(elapsed), err
}

func matrixMultiply(ctx context.Context, options MatrixMultiplyOptions) (*Report, error) {
	own := C.cudaprobe_matrix_multiply_options{
		size:   C.sizeof_cudaprobe_matrix_multiply_options,
		routes: C.cudaprobe_route(options.Routes),
		m:      C.uint64_t(options.M),
		n:      C.uint64_t(options.N),
		k:      C.uint64_t(options.K),
	}
	return probe(ctx, options.Options, func(p probeCall) C.cudaprobe_status {
		return C.cudaprobe_probe_matrix_multiply(p.options, &own, p.report, p.failure)
	})
}
