//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"context"
	"encoding/json"
	"runtime"
	"testing"
	"time"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func TestProgressNamesEachStep(t *testing.T) {
	onMachine(t, "small", nil, func(options cudaprobe.Options) {
		steps := map[string]cudaprobe.Progress{}
		var elapsed time.Duration
		options.OnProgress = func(step cudaprobe.Progress) {
			runtime.GC() // which checks the pointers on this stack
			equal(t, step.Elapsed >= elapsed, true)
			steps[step.Activity], elapsed = step, step.Elapsed
		}
		planned := 300 * time.Millisecond
		report := must(cudaprobe.Health(background, cudaprobe.HealthOptions{Options: options, Duration: planned}))
		equal(t, steps["memory-test"].Device, report.Devices[0].ID)
		equal(t, steps["memory-test"].Planned, planned)
		equal(t, elapsed >= time.Millisecond, true)
	})
}

func TestProgressMayCancelAProbeThatHasNoTimeout(t *testing.T) {
	onMachine(t, "h100", hungDriver, func(options cudaprobe.Options) {
		ctx, cancel := context.WithCancel(background)
		defer cancel()
		options.Timeout = cudaprobe.NoTimeout
		options.OnProgress = func(step cudaprobe.Progress) {
			if step.Activity == "driver-init" {
				cancel()
			}
		}
		is(t, failure(cudaprobe.Query(ctx, options)), context.Canceled)
	})
}

func TestAPanicWaitsUntilTheLibraryHasReturned(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		calls := 0
		options.InProcess = true
		options.OnProgress = func(cudaprobe.Progress) {
			calls++
			equal(t, driverIsLoaded(), false)
			panic("mine")
		}
		defer func() {
			equal[any](t, recover(), "mine")
			equal(t, calls, 1)
			equal(t, driverIsLoaded(), true) // so the probe went on
		}()
		must(cudaprobe.Query(background, options))
	})
}

func TestOptionsMarshalDespiteTheirFunction(t *testing.T) {
	is(t, failure(json.Marshal(cudaprobe.DoctorOptions{})), nil)
}
