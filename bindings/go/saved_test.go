//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func replayOf(report *cudaprobe.Report) *cudaprobe.Report {
	return must(cudaprobe.Replay(must(report.Save(cudaprobe.SaveOptions{}))))
}

func TestAReplaySaysWhatTheProbeSaid(t *testing.T) {
	onMachine(t, "h100", []string{"CUDA_DEVICE_ORDER=pci_bus_id"}, func(options cudaprobe.Options) {
		report := doctorOf(options)
		is(t, os.Unsetenv("CUDA_DEVICE_ORDER"), nil)
		replayed := replayOf(report)
		equal(t, replayed.CauseFinding().Trial, cudaprobe.TrialPassed)
		equal(t, replayed.Findings, report.Findings)
		equal(t, replayed.FinishedAt, report.FinishedAt)
		equal(t, replayed.String(), report.String())
	})
}

func TestAnAnonymousFileHasNoUUID(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		report := must(cudaprobe.Query(background, options))
		plain := must(report.Save(cudaprobe.SaveOptions{}))
		anonymous := must(report.Save(cudaprobe.SaveOptions{Anonymous: true}))
		equal(t, bytes.Contains(plain, []byte(report.Devices[0].UUID)), true)
		equal(t, bytes.Contains(anonymous, []byte(report.Devices[0].UUID)), false)
	})
}

func TestAReplayNamesTheHost(t *testing.T) {
	report := must(cudaprobe.Environment(background, cudaprobe.Options{}))
	equal(t, replayOf(report).HostName, must(os.Hostname()))
}

func TestADamagedFileIsAnError(t *testing.T) {
	saved := must(must(cudaprobe.Environment(background, cudaprobe.Options{})).Save(cudaprobe.SaveOptions{}))
	for _, damaged := range [][]byte{nil, saved[:len(saved)/2], append(saved, 0, 'x')} {
		is(t, failure(cudaprobe.Replay(damaged)), cudaprobe.ErrInvalidArgument)
	}
}

func TestCopiesOfAReportOutliveItInAnyGoroutine(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		original := must(cudaprobe.Query(background, options))
		text := original.String()
		var group sync.WaitGroup
		for i := 0; i < 4; i++ {
			group.Add(1)
			go func(copied cudaprobe.Report) {
				defer group.Done()
				for round := 0; round < 5; round++ {
					runtime.GC()
					equal(t, replayOf(&copied).String(), text)
				}
			}(*original)
		}
		group.Wait()
	})
}

func TestAReportThatTheLibraryDidNotMakeHasNoText(t *testing.T) {
	var report cudaprobe.Report
	equal(t, report.String(), "")
	is(t, failure(report.Render(cudaprobe.FormatText)), cudaprobe.ErrInvalidArgument)
	is(t, failure(report.Save(cudaprobe.SaveOptions{})), cudaprobe.ErrInvalidArgument)
}

func TestAComparisonFindsTheOddReport(t *testing.T) {
	onMachine(t, "h100", nil, func(options cudaprobe.Options) {
		first, last := doctorOf(options), doctorOf(options)
		alike := must(cudaprobe.Compare([]*cudaprobe.Report{first, last}, cudaprobe.CompareOptions{}))
		equal(t, alike.Differences, nil)
		equal(t, alike.OddIndex, cudaprobe.Unknown)

		t.Setenv("CUDA_VISIBLE_DEVICES", "")
		comparison := must(cudaprobe.Compare([]*cudaprobe.Report{first, replayOf(doctorOf(options)), last},
			cudaprobe.CompareOptions{Labels: []string{"node-a", "node-b", "node-c"}}))
		equal(t, comparison.OddIndex, 1)
		verdict := comparison.Differences[0]
		equal(t, verdict.Groups[0].ReportIndices, []int{0, 2})
		equal(t, verdict.Groups[1].ReportIndices, []int{1})
		equal(t, verdict.Field != "" && verdict.Groups[0].Value != verdict.Groups[1].Value, true)
		equal(t, strings.Contains(comparison.String(), "node-b"), true)
		equal(t, comparison.Headline != "", true)
		equal(t, json.Valid(must(comparison.MarshalJSON())), true)
		is(t, failure(comparison.Render(cudaprobe.FormatPrometheus)), cudaprobe.ErrInvalidArgument)
	})
}

func TestAComparisonNeedsTwoReportsAndALabelForEach(t *testing.T) {
	report := must(cudaprobe.Environment(background, cudaprobe.Options{}))
	for _, reports := range [][]*cudaprobe.Report{nil, {report}, {report, nil}, {report, {}}} {
		is(t, failure(cudaprobe.Compare(reports, cudaprobe.CompareOptions{})), cudaprobe.ErrInvalidArgument)
	}
	for _, labels := range [][]string{{"a"}, {"a", "b", "c"}, {"a", "b\x00"}} {
		_, err := cudaprobe.Compare([]*cudaprobe.Report{report, report}, cudaprobe.CompareOptions{Labels: labels})
		is(t, err, cudaprobe.ErrInvalidArgument)
	}
}
