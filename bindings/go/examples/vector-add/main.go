// Vector-add proves from a worker process that the GPUs compute, and then adds two arrays on the
// first.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	report, err := cudaprobe.VectorAdd(context.Background(), cudaprobe.VectorAddOptions{})
	if err != nil {
		return err
	}
	fmt.Print(report)
	if !report.Verdict.IsUsable() {
		return fmt.Errorf("the verdict is %v", report.Verdict)
	}

	gpu, err := cudaprobe.OpenContext(report.Devices[0].ID)
	if err != nil {
		return err
	}
	defer gpu.Close()

	const elements = 100_000
	a, b, sum := make([]float32, elements), make([]float32, elements), make([]float32, elements)
	for i := range sum {
		a[i], b[i], sum[i] = float32(i), float32(i)/2, float32(math.NaN())
	}
	if err := gpu.VectorAdd(a, b, sum); err != nil {
		return err
	}
	for i := range sum {
		if sum[i] != a[i]+b[i] {
			return fmt.Errorf("element %d is %v", i, sum[i])
		}
	}
	fmt.Printf("all %d sums are right\n", elements)
	return nil
}
