package main

import (
	"context"
	"fmt"
	"log"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func main() {
	report, err := cudaprobe.Doctor(context.Background(), cudaprobe.DoctorOptions{MinGPUs: 1})
	if err != nil {
		log.Fatal(err)
	}
	if !report.Verdict.IsUsable() {
		log.Fatal(report) // the cause, its evidence and the fix
	}
	fmt.Println("using", report.BestDevice().ID)
}
