// Compiles a template at run time, launches it, and checks the result.
package main

import (
	"context"
	"fmt"
	"log"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

const source = `
template <class T>
__global__ void scale(T* values, T factor, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= factor;
}`

const (
	name  = "scale<float>"
	count = 100000
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	gpu, err := cudaprobe.OpenContext("")
	check(err)
	defer gpu.Close()
	options := cudaprobe.CompileOptions{Context: gpu, NameExpressions: []string{name}}
	program, err := cudaprobe.Compile(context.Background(), source, options)
	check(err)
	fmt.Println("compiled for", program.Architecture, "by", program.NVRTC[0].Path)

	module, err := gpu.Load(program.Image)
	check(err)
	defer module.Close()
	kernel, err := module.Kernel(program.LoweredNames[name])
	check(err)
	defer kernel.Close()
	memory, err := gpu.Allocate(4 * count)
	check(err)
	defer memory.Close()

	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	_, err = memory.WriteAt(cudaprobe.Bytes(values), 0)
	check(err)
	shape := cudaprobe.LaunchOptions{Grid: [3]uint32{(count + 255) / 256}, Block: [3]uint32{256}}
	elapsed, err := kernel.Time(shape, memory, float32(3), uint32(count))
	check(err)
	_, err = memory.ReadAt(cudaprobe.Bytes(values), 0)
	check(err)
	for i, value := range values {
		if value != 3*float32(i) {
			log.Fatalf("element %d is %v", i, value)
		}
	}
	fmt.Println("all", count, "products are right, in", elapsed)
}
