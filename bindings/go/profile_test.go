//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func addOnce(t *testing.T) {
	t.Helper()
	gpu := must(cudaprobe.OpenContext(""))
	defer gpu.Close()
	values := make([]float32, 1000)
	is(t, gpu.VectorAdd(values, values, values), nil)
}

func TestProfileHasRowsRangesAndActivitiesAndCanBeRepeated(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		for _, apiCalls := range []bool{true, false} {
			latest := map[cudaprobe.ActivityKind]cudaprobe.Activity{}
			recording := must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{
				APICalls:   apiCalls,
				OnActivity: func(each cudaprobe.Activity) { latest[each.Kind] = each },
			}))
			end := recording.Range("twice")
			addOnce(t)
			time.Sleep(120 * time.Millisecond) // so that some records come from the library's thread
			addOnce(t)
			end()
			profile := must(recording.Stop())
			recording.Range("too late")()
			equal(t, must(recording.Stop()), profile)

			rows := map[cudaprobe.ActivityKind]cudaprobe.ProfileRow{}
			for _, row := range profile.Rows {
				rows[row.Kind] = row
			}
			equal(t, rows[cudaprobe.ActivityKernel].Calls, 2)
			equal(t, rows[cudaprobe.ActivityKernel].Mean, 2*time.Microsecond)
			equal(t, rows[cudaprobe.ActivityRange].Name, "twice")
			equal(t, rows[cudaprobe.ActivityAPICall].Calls > 0, apiCalls)
			equal(t, latest[cudaprobe.ActivityCopy].Bytes, 4000)
			equal(t, latest[cudaprobe.ActivityKernel].Bytes, cudaprobe.Unknown)
			equal(t, latest[cudaprobe.ActivityKernel].Block[1], 1)
			equal(t, strings.Contains(profile.String(), "GPU activities:"), true)
			equal(t, strings.Contains(string(must(json.Marshal(profile))), `"kind":"profile"`), true)
		}
	})
}

func TestProfileStepsAsideForAnother(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		first := must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{}))
		_, err := cudaprobe.StartProfile(cudaprobe.ProfileOptions{OnActivity: func(cudaprobe.Activity) {}})
		is(t, err, cudaprobe.ErrBusy)
		must(first.Stop())
		must(must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{})).Stop())
	})
}

func TestProfileCountsDroppedRecords(t *testing.T) {
	onMachine(t, "h100", []string{"FAKE_FAULT=record=dropped,call=2"}, func(cudaprobe.Options) {
		recording := must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{}))
		addOnce(t)
		profile := must(recording.Stop())
		equal(t, profile.DroppedRecords, 1)
		equal(t, strings.Contains(profile.Notes[0], "dropped"), true)
	})
}

func TestPanicInOnActivityComesBackFromStop(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		recording := must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{
			OnActivity: func(cudaprobe.Activity) { panic("mine") },
		}))
		addOnce(t)
		defer func() { equal(t, recover(), any("mine")) }()
		must(recording.Stop())
	})
}

func TestOnActivityIsRefusedAStop(t *testing.T) {
	onMachine(t, "h100", nil, func(cudaprobe.Options) {
		var recording *cudaprobe.Recording
		var refusal error
		recording = must(cudaprobe.StartProfile(cudaprobe.ProfileOptions{
			OnActivity: func(cudaprobe.Activity) {
				recording.Range("inner")()
				_, refusal = recording.Stop()
			},
		}))
		recording.Range("outer")()
		is(t, refusal, cudaprobe.ErrInvalidArgument)
		equal(t, len(must(recording.Stop()).Rows), 1)
	})
}
