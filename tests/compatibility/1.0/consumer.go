// A user of release 1.0, with every function, type, field and constant of the Go module.
// NEVER EDIT THIS FILE to make a test pass: a failure here is a user's program that the change
// would break. tests/bindings/consumers builds it, and with-fakes runs it.
package main

import (
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	cp "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

var (
	ctx = context.Background()
	has = strings.Contains
)

func expect(conditions ...bool) {
	for index, holds := range conditions {
		if !holds {
			panic(fmt.Sprint("condition ", index, " does not hold"))
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// on moves later workers to a simulated machine.
func on(machine, fault string) cp.Options {
	os.Setenv("FAKE_MACHINE", "machines/"+machine)
	os.Setenv("FAKE_FAULT", fault)
	return cp.Options{Root: "machines/" + machine + "/root", Timeout: 250 * time.Second}
}

func check(report *cp.Report, name string) cp.Check {
	for _, each := range report.Checks {
		if each.Name == name {
			return each
		}
	}
	panic("no check is named " + name)
}

type constant interface {
	~int32
	fmt.Stringer
	encoding.TextMarshaler
}

func named[T constant](names string, values ...T) {
	for index, name := range strings.Fields(names) {
		expect(values[index].String() == name, string(must(values[index].MarshalText())) == name)
	}
}

func constants() {
	expect(cp.Unknown == -1, cp.MaxSourceBytes == 16<<20)
	for index, status := range []cp.Status{cp.ErrInvalidArgument, cp.ErrOutOfMemory, cp.ErrCancelled,
		cp.ErrWorker, cp.ErrSystem, cp.ErrUnavailable, cp.ErrNotFound, cp.ErrNVIDIA, cp.ErrUnsupported, cp.ErrBusy} {
		expect(int(status) == index+1, status.Error() != "")
	}
	named[cp.Library]("none driver runtime nvml nvrtc cupti",
		cp.LibraryNone, cp.LibraryDriver, cp.LibraryRuntime, cp.LibraryNVML, cp.LibraryNVRTC, cp.LibraryCUPTI)
	named[cp.Route]("cubin ptx runtime|nvrtc", cp.RouteCubin, cp.RoutePTX, cp.RouteRuntime|cp.RouteNVRTC)
	named[cp.Depth]("compute passive query full", cp.DepthCompute, cp.DepthPassive, cp.DepthQuery, cp.DepthFull)
	named[cp.Verdict]("unknown usable degraded busy unusable",
		cp.VerdictUnknown, cp.VerdictUsable, cp.VerdictDegraded, cp.VerdictBusy, cp.VerdictUnusable)
	named[cp.Outcome]("skipped passed failed timed-out crashed",
		cp.OutcomeSkipped, cp.OutcomePassed, cp.OutcomeFailed, cp.OutcomeTimedOut, cp.OutcomeCrashed)
	named[cp.Severity]("info warning error", cp.SeverityInfo, cp.SeverityWarning, cp.SeverityError)
	named[cp.Action]("none change-environment install reboot inspect-hardware rebuild wait configure-system",
		cp.ActionNone, cp.ActionChangeEnvironment, cp.ActionInstall, cp.ActionReboot, cp.ActionInspectHardware,
		cp.ActionRebuild, cp.ActionWait, cp.ActionConfigureSystem)
	named[cp.Trial]("not-tried passed failed", cp.TrialNotTried, cp.TrialPassed, cp.TrialFailed)
	named[cp.Format]("text json colored-text prometheus",
		cp.FormatText, cp.FormatJSON, cp.FormatColoredText, cp.FormatPrometheus)
	named[cp.Coverage]("unknown all some none", cp.CoverageUnknown, cp.CoverageAll, cp.CoverageSome, cp.CoverageNone)
	named[cp.ActivityKind]("kernel copy memset unified-memory api-call range", cp.ActivityKernel, cp.ActivityCopy,
		cp.ActivityMemset, cp.ActivityUnifiedMemory, cp.ActivityAPICall, cp.ActivityRange)
}

func basics() {
	expect(has(cp.Version(), "."), has(must(cp.Explain("driver:100", cp.FormatText)), "CUDA_ERROR_NO_DEVICE"))
	_, err := cp.Query(ctx, cp.Options{WorkerPath: "no-such-worker"})
	expect(errors.Is(err, cp.ErrWorker), has(err.Error(), "no-such-worker"))
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	_, err = cp.Query(cancelled, on("h100", ""))
	expect(errors.Is(err, cp.ErrCancelled), errors.Is(err, context.Canceled))
}

func devices() {
	var gpu cp.Device = must(cp.List(ctx, cp.ListOptions{Options: on("h100", ""), Details: true})).Devices[0]
	expect(gpu.Name == "NVIDIA H100 80GB HBM3", gpu.PCIAddress == "0000:00:06.0", gpu.CapabilityMajor == 9,
		gpu.CapabilityMinor == 0)

	options := on("eight-gpus", "")
	options.Devices = "2,3"
	report := must(cp.Query(ctx, options))
	expect(report.Kind == "query", report.Headline != "", report.DriverVersion == "580.178.04",
		report.CUDADriverVersion == 13000, report.CUDARuntimeVersion != 0, has(report.String(), "H100"),
		has(must(report.Render(cp.FormatJSON)), `"warp_size"`), json.Valid(must(report.MarshalJSON())))
	gpu = report.Devices[1]
	expect(gpu.Ordinal == 3, has(gpu.UUID, "GPU-a3000003"), gpu.ID == gpu.UUID, gpu.Architecture == "Hopper",
		gpu.TotalMemoryBytes == int64(85017493504), gpu.Attributes["warp_size"] == 32)
	var peer cp.Peer = report.Peers[0]
	expect(peer.FromDeviceIndex == 0, peer.ToDeviceIndex == 1, peer.Accessible)
}

func kernelsInWorkers() {
	report := must(cp.VectorAdd(ctx,
		cp.VectorAddOptions{Options: on("h100", "cuLaunchKernel=999"), Routes: cp.RoutePTX, Elements: 100}))
	failed := check(report, "vector-add")
	expect(failed.Outcome == cp.OutcomeFailed, failed.Route == cp.RoutePTX, failed.Library == cp.LibraryDriver,
		failed.Code == 999, failed.DeviceIndex == 0, failed.Duration > 0, has(failed.Detail, "999"),
		!report.Verdict.IsUsable())

	report = must(cp.MatrixMultiply(ctx,
		cp.MatrixMultiplyOptions{Options: on("small", ""), Routes: cp.RoutePTX, M: 5, N: 6, K: 7}))
	measured := check(report, "matrix-multiply").Measurements
	expect(measured["matrix_rows"] == 5, measured["matrix_depth"] == 7)
	report = must(cp.Health(ctx, cp.HealthOptions{Options: on("small", ""), MemoryPercent: 60, Duration: 0}))
	expect(check(report, "memory-test").Measurements["tested_bytes"] == 8<<20)
}

func doctor() {
	report := must(cp.Doctor(ctx, cp.DoctorOptions{Options: on("eight-gpus", "kernel=wrong,gpu=0"),
		Depth: cp.DepthCompute, NoTrials: true, Routes: cp.RoutePTX, MinGPUs: 7, MinCapability: 90,
		MinFreeMemoryBytes: 1 << 30, Ignore: []string{"env.restriction"}}))
	expect(report.BestDeviceIndex == 1, report.BestDevice().FreeMemoryBytes > 1<<30,
		report.Devices[0].Verdict == cp.VerdictUnusable, report.Devices[0].Reason != "")

	os.Setenv("CUDA_DEVICE_ORDER", "pci_bus_id")
	defer os.Unsetenv("CUDA_DEVICE_ORDER")
	report = must(cp.Environment(ctx, on("h100", "")))
	var cause cp.Finding = report.Findings[0]
	expect(cause.ID == "env.device-order-invalid", cause.ID == report.Cause, cause.Severity == cp.SeverityError,
		cause.Summary != "", has(cause.Evidence[0], "pci_bus_id"), has(cause.Fix, "PCI_BUS_ID"),
		cause.Action == cp.ActionChangeEnvironment, cause.Trial == cp.TrialNotTried, cause.DeviceIndex == -1)
}

func inspection() {
	var binary cp.Binary = must(cp.Inspect(ctx, cp.InspectOptions{Options: on("h100", ""),
		Paths: []string{"ampere.fatbin"}, Architectures: "sm_86", Driver: "535"})).Binaries[0]
	expect(binary.Path == "ampere.fatbin", binary.Kind == "fatbin", binary.Role == "named",
		binary.Cubins[0] == "sm_80", len(binary.PTX) == 0, len(binary.LinkFlags) == 0)
	var fit cp.Fit = binary.Fits[0]
	expect(fit.Coverage == cp.CoverageAll, fit.Modules == 1, fit.NativeModules == 1, fit.JITModules == 0)
}

func compile(gpu *cp.Context, probe cp.Options) *cp.Program {
	options := cp.CompileOptions{Flags: []string{"-DN=1"}, Headers: map[string]string{"empty.h": ""},
		NameExpressions: []string{"scale<int>"}, Name: "mine.cu", Architecture: "sm_90", Context: gpu,
		Probe: probe, NVRTCPath: "nvrtc"}
	program := must(cp.Compile(ctx, "vector_add_singles", options))
	expect(program.Architecture == "sm_90", !has(program.Log, "error"), has(fmt.Sprint(program.Flags), "N=1"),
		program.LoweredNames["scale<int>"] == "_Z7lowered", has(program.String(), "sm_90"),
		has(must(program.Render(cp.FormatJSON)), `"registers_per_thread"`))
	var usage cp.KernelUsage = program.Kernels[0]
	expect(usage.Name == "vector_add_singles", usage.RegistersPerThread == 12, usage.StaticSharedBytes == 64,
		usage.StackBytes == 16, usage.SpillStoreBytes == 8, usage.SpillLoadBytes == 4)
	var nvrtc cp.NVRTC = program.NVRTC[0]
	expect(has(nvrtc.Path, "libnvrtc.so.12"), nvrtc.FoundBy != "", nvrtc.Reason != "", nvrtc.VersionMajor == 12,
		nvrtc.VersionMinor == 9)

	options.Architecture, options.Context = "sm_75", nil // which this NVRTC does not know
	_, err := cp.Compile(ctx, "", options)
	var failure *cp.CompileError
	expect(errors.As(err, &failure))
	expect(failure.Unwrap() == failure.Err, failure.Error() != "", has(failure.Log, "libnvrtc.so.12"))
	return program
}

func upload[T cp.Number](to io.WriterAt, values []T) { must(to.WriteAt(cp.Bytes(values), 0)) }

func launch(gpu *cp.Context, program *cp.Program) {
	var module *cp.Module = must(gpu.Load(program.Image))
	var kernel *cp.Kernel = must(module.Kernel("vector_add_singles"))
	var info cp.KernelInfo = kernel.Info()
	expect(info.RegistersPerThread > 0, info.LocalBytes == 0, info.StaticSharedBytes == 0,
		info.MaxDynamicSharedBytes == 232448, info.MaxThreadsPerBlock == 1024)
	var room cp.Occupancy = must(kernel.Occupancy(256, 0))
	expect(room.Blocks == 8, room.Warps == 64, room.MaxWarps == 64)

	values := []float32{1, 2}
	expect(gpu.VectorAdd(values, values, values) == nil)
	var memory *cp.Memory = must(gpu.Allocate(8))
	upload(memory, values)
	var array cp.DevicePointer = memory.Address()
	expect(gpu.VectorAddDevice(array, array, array, 2, cp.Stream(0)) == nil, gpu.Synchronize(0) == nil)
	shape := cp.LaunchOptions{Grid: [3]uint32{3}, Block: [3]uint32{32}, DynamicSharedBytes: 0, Stream: 0}
	expect(kernel.Launch(shape, memory, memory, array, uint64(2)) == nil,
		must(kernel.Time(shape, memory, memory, array, uint64(2))) > 0,
		must(io.ReaderAt(memory).ReadAt(cp.Bytes(values), 0)) == 8)
	expect(values[0] == 16, values[1] == 32, memory.Close() == nil, module.Close() == nil, kernel.Close() == nil)
}

func inThisProcess() {
	options := on("h100", "")
	options.InProcess = true
	gpu := must(cp.OpenContext(must(cp.Query(ctx, options)).Devices[0].ID))
	var seen cp.Activity
	var recording *cp.Recording = must(cp.StartProfile(cp.ProfileOptions{APICalls: true,
		OnActivity: func(each cp.Activity) {
			if each.Grid[0] == 3 {
				seen = each
			}
		}}))
	end := recording.Range("my-range")
	launch(gpu, compile(gpu, options))
	end()
	var profile *cp.Profile = must(recording.Stop())

	expect(seen.Kind == cp.ActivityKernel, seen.Name == "vector_add_singles", seen.Start > 0,
		seen.Duration == 2*time.Microsecond, seen.Bytes == -1, seen.ThreadID == -1, seen.DeviceOrdinal == 0,
		seen.StreamID > 0, seen.CorrelationID > 0, seen.Block == [3]int{32, 1, 1}, seen.RegistersPerThread == 16,
		seen.StaticSharedBytes == 0, seen.DynamicSharedBytes == 0)
	var row cp.ProfileRow = profile.Rows[len(profile.Rows)-1]
	expect(row.Kind == cp.ActivityRange, row.Name == "my-range", row.Calls == 1, row.Total > 0,
		row.Mean == row.Total, row.Min == row.Max, row.Bytes == -1, row.Share == 1)
	expect(profile.DroppedRecords == 0, !has(strings.Join(profile.Notes, " "), "dropped"),
		must(profile.Render(cp.FormatText)) == profile.String(), json.Valid(must(profile.MarshalJSON())))

	_, err := gpu.Allocate(1 << 40)
	var failure *cp.Error
	expect(errors.As(err, &failure), gpu.Close() == nil)
	expect(failure.Status == cp.ErrNVIDIA, failure.Is(cp.ErrNVIDIA), failure.Unwrap() == nil,
		failure.Library == cp.LibraryDriver, failure.Code == 2, has(failure.Error(), failure.Message))
}

func main() {
	constants()
	basics()
	devices()
	kernelsInWorkers()
	doctor()
	inspection()
	inThisProcess()
}
