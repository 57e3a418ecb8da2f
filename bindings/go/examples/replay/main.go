// Replay saves what the doctor sees to a file, and replays that file as another machine would.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: replay FILE_TO_WRITE")
	}
	report, err := cudaprobe.Doctor(context.Background(), cudaprobe.DoctorOptions{})
	check(err)
	saved, err := report.Save(cudaprobe.SaveOptions{})
	check(err)
	check(os.WriteFile(os.Args[1], saved, 0o666))

	saved, err = os.ReadFile(os.Args[1])
	check(err)
	replayed, err := cudaprobe.Replay(saved)
	check(err)
	fmt.Print(replayed)
	if replayed.String() != report.String() {
		log.Fatal("but the doctor had said:\n", report)
	}
	fmt.Println("the replay says what the doctor said")
	os.Exit(replayed.ExitStatus)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
