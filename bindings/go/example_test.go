//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

// Choose between the GPU and the CPU. This compiles on any platform.
func Example() {
	options := cudaprobe.VectorAddOptions{Options: cudaprobe.Options{Timeout: 30 * time.Second}}
	report, err := cudaprobe.VectorAdd(context.Background(), options)
	switch {
	case err != nil:
		fmt.Println("using the CPU:", err)
	case !report.Verdict.IsUsable():
		fmt.Println("using the CPU:", report.Headline)
	default:
		fmt.Println("using the GPU")
	}
	// Output: using the GPU
}

func ExampleQuery() {
	report, err := cudaprobe.Query(context.Background(), cudaprobe.Options{Devices: "0"})
	if err != nil {
		log.Fatal(err)
	}
	for _, device := range report.Devices {
		fmt.Println("warp size", device.Attributes["warp_size"])
	}
	// Output: warp size 32
}

func ExampleContext_VectorAdd() {
	gpu, err := cudaprobe.OpenContext("")
	if err != nil {
		log.Fatal(err)
	}
	defer gpu.Close()
	sum := make([]float32, 3)
	if err := gpu.VectorAdd([]float32{1, 2, 3}, []float32{10, 20, 30}, sum); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sum)
	// Output: [11 22 33]
}

func ExampleError() {
	_, err := cudaprobe.OpenContext("99")
	var failure *cudaprobe.Error
	switch {
	case errors.Is(err, cudaprobe.ErrNotFound):
		fmt.Println("no such GPU")
	case errors.As(err, &failure):
		fmt.Println(failure.Library, "returned", failure.Code)
	}
	// Output: no such GPU
}
