//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

var (
	background = context.Background()
	hungDriver = []string{"FAKE_FAULT=cuInit=hang"}
)

func byPTX(options cudaprobe.Options) cudaprobe.VectorAddOptions {
	return cudaprobe.VectorAddOptions{Options: options, Routes: cudaprobe.RoutePTX, Elements: 1234}
}

func driverIsLoaded() bool {
	return strings.Contains(string(must(os.ReadFile("/proc/self/maps"))), "libcuda.so")
}

func TestListLeavesWhatCUDAKnowsUnknown(t *testing.T) {
	onMachine(t, "eight-gpus", nil, func(options cudaprobe.Options) {
		devices := must(cudaprobe.List(background, cudaprobe.ListOptions{Options: options})).Devices
		equal(t, len(devices), 8)
		equal(t, devices[1].PCIAddress, "0000:2a:00.0")
		equal(t, devices[1].Ordinal, cudaprobe.Unknown)
		equal(t, devices[1].CapabilityMajor, cudaprobe.Unknown)

		detailed := must(cudaprobe.List(background, cudaprobe.ListOptions{Options: options, Details: true}))
		equal(t, detailed.Devices[1].CapabilityMajor, 9)
	})
}

func TestQueryDescribesTheGPUs(t *testing.T) {
	onMachine(t, "eight-gpus", nil, func(options cudaprobe.Options) {
		options.Devices = "0,1,4"
		report := must(cudaprobe.Query(background, options))
		equal(t, report.Kind, "query")
		equal(t, report.DriverVersion, "580.178.04")
		equal(t, report.CUDADriverVersion, 13000)
		equal(t, strings.Contains(report.String(), "Warp size"), true)
		metrics := must(report.Render(cudaprobe.FormatPrometheus))
		equal(t, strings.Contains(metrics, `cudaprobe_gpus{probe="query"} 3`), true)

		device := report.Devices[2]
		equal(t, device.UUID, "GPU-a4000004-7d44-4f06-9b3e-0123456789ab")
		equal(t, device.ID, device.UUID)
		equal(t, device.Name, "NVIDIA H100 80GB HBM3")
		equal(t, device.Architecture, "Hopper")
		equal(t, device.TotalMemoryBytes, 85017493504)
		equal(t, device.Ordinal, 4)
		equal(t, device.Attributes["warp_size"], 32)

		var accessible [][2]int
		for _, peer := range report.Peers {
			if peer.Accessible {
				accessible = append(accessible, [2]int{peer.FromDeviceIndex, peer.ToDeviceIndex})
			}
		}
		equal(t, accessible, [][2]int{{0, 1}, {1, 0}})
	})
}

func TestOnlyAnInProcessProbeLoadsTheDriver(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		report := must(cudaprobe.VectorAdd(background, byPTX(options)))
		equal(t, report.Verdict, cudaprobe.VerdictUsable)
		var kernels []string
		for _, check := range report.Checks {
			if check.Route != 0 {
				kernels = append(kernels, fmt.Sprint(check.Route, check.Outcome, check.DeviceIndex,
					check.Measurements["elements"], check.Duration > 0))
			}
		}
		equal(t, kernels, []string{"ptx passed 0 1234 true"})
		equal(t, driverIsLoaded(), false)

		options.InProcess = true
		equal(t, must(cudaprobe.VectorAdd(background, byPTX(options))).Verdict.IsUsable(), true)
		equal(t, driverIsLoaded(), true)
	})
}

func TestBrokenGPUIsAReportThatAgreesWithItsJSON(t *testing.T) {
	onMachine(t, "eight-gpus", []string{"FAKE_FAULT=kernel=nan,gpu=1"}, func(options cudaprobe.Options) {
		options.Devices = "0,1"
		report := must(cudaprobe.VectorAdd(background, byPTX(options)))
		equal(t, report.Devices[0].Verdict, cudaprobe.VerdictUsable)
		equal(t, report.Devices[1].Verdict, cudaprobe.VerdictUnusable)
		equal(t, report.Verdict.IsUsable(), false)

		type finding struct {
			ID, Severity, Summary, Fix, Action, Trial string
			Evidence                                  []string
		}
		var decoded struct {
			Verdict, Cause string
			Findings       []finding
		}
		is(t, json.Unmarshal(must(json.Marshal(report)), &decoded), nil)
		equal(t, report.Verdict.String(), decoded.Verdict)
		equal(t, report.Cause, decoded.Cause)
		f := report.Findings[0]
		equal(t, f.DeviceIndex, 1)
		equal(t, finding{f.ID, f.Severity.String(), f.Summary, f.Fix, f.Action.String(),
			f.Trial.String(), f.Evidence}, decoded.Findings[0])
	})
}

func TestTimeoutIsAFinding(t *testing.T) {
	onMachine(t, "h100", hungDriver, func(options cudaprobe.Options) {
		ctx, cancel := context.WithTimeout(background, time.Hour)
		defer cancel()
		options.Timeout = time.Second
		equal(t, must(cudaprobe.Query(ctx, options)).Cause, "probe.timeout")
	})
}

func TestDeadlineIsAnErrorWithTheReportSoFar(t *testing.T) {
	onMachine(t, "h100", hungDriver, func(options cudaprobe.Options) {
		ctx, cancel := context.WithTimeout(background, time.Second)
		defer cancel()
		options.Timeout = time.Hour
		report, err := cudaprobe.Query(ctx, options)
		is(t, err, context.DeadlineExceeded)
		equal(t, report.Cause, "probe.timeout")
		is(t, ctx.Err(), context.DeadlineExceeded)

		report, err = cudaprobe.Query(ctx, options)
		is(t, err, context.DeadlineExceeded)
		equal(t, report, nil)
	})
}

func TestAStageThatWasGivenUpOnIsNotTheDeadline(t *testing.T) {
	onMachine(t, "small-pair", []string{"FAKE_FAULT=cuDeviceGetAttribute=hang,gpu=0"}, func(options cudaprobe.Options) {
		ctx, cancel := context.WithTimeout(background, 6*time.Second)
		defer cancel()
		report, err := cudaprobe.Query(ctx, options)
		is(t, err, nil)
		equal(t, report.CauseFinding().DeviceIndex, 0)
		equal(t, report.Devices[1].Attributes["warp_size"], 32)
	})
}

// lateContext is done some time after its deadline, as any context is until its timer has run.
type lateContext struct{ context.Context }

func (lateContext) Deadline() (time.Time, bool) { return time.Unix(0, 0), true }

func TestNoCallBlamesTheDeadlineOfALiveContext(t *testing.T) {
	for _, call := range []func(context.Context) error{
		func(ctx context.Context) error { return failure(cudaprobe.Query(ctx, cudaprobe.Options{})) },
		func(ctx context.Context) error {
			return failure(cudaprobe.Compile(ctx, "", cudaprobe.CompileOptions{}))
		},
	} {
		ctx, cancel := context.WithTimeout(background, 100*time.Millisecond)
		is(t, call(lateContext{ctx}), context.DeadlineExceeded)
		is(t, ctx.Err(), context.DeadlineExceeded)
		cancel()
	}
}

func TestNoTimeoutDoesNotWrapAround(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		options.Timeout = cudaprobe.NoTimeout
		equal(t, must(cudaprobe.VectorAdd(background, byPTX(options))).Verdict, cudaprobe.VerdictUsable)
	})
}

func TestCancellationStopsAHungProbe(t *testing.T) {
	onMachine(t, "h100", hungDriver, func(options cudaprobe.Options) {
		ctx, cancel := context.WithCancel(background)
		time.AfterFunc(100*time.Millisecond, cancel)
		for range []string{"during the probe", "before it"} {
			_, err := cudaprobe.Query(ctx, options)
			is(t, err, context.Canceled)
			is(t, err, cudaprobe.ErrCancelled)
		}
	})
}

func TestGoroutinesProbeAndCancelAtOnce(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		var group sync.WaitGroup
		for i := 0; i < 16; i++ {
			group.Add(1)
			go func(delay time.Duration) {
				defer group.Done()
				equal(t, must(cudaprobe.VectorAdd(background, byPTX(options))).Verdict, cudaprobe.VerdictUsable)
				ctx, cancel := context.WithCancel(background)
				time.AfterFunc(delay, cancel)
				if _, err := cudaprobe.Query(ctx, options); err != nil {
					is(t, err, context.Canceled)
				}
			}(time.Duration(i) * time.Millisecond)
		}
		group.Wait()
	})
}

func TestBadOptionsAreErrors(t *testing.T) {
	for _, options := range []cudaprobe.Options{{Devices: "0\x00,1"}, {Devices: "first"}, {Timeout: -time.Second}} {
		_, err := cudaprobe.Query(background, options)
		is(t, err, cudaprobe.ErrInvalidArgument)
	}
	_, err := cudaprobe.Query(background, cudaprobe.Options{WorkerPath: "/no such/worker"})
	is(t, err, cudaprobe.ErrWorker)
}
