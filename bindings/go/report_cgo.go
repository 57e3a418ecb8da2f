//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe

// #include <cudaprobe.h>
import "C"

import "time"

// createReport makes a call that returns a report, and copies all of it.
func createReport(function func(**C.cudaprobe_report, *C.cudaprobe_error) C.cudaprobe_status) (*Report, error) {
	source, err := create(function)
	if err != nil {
		return nil, err
	}
	defer C.cudaprobe_report_free(source)

	rendered, err := renderAll(func(format C.cudaprobe_format, out **C.char, e *C.cudaprobe_error) C.cudaprobe_status {
		return C.cudaprobe_report_render(source, format, out, e)
	}, FormatText, FormatJSON, FormatColoredText, FormatPrometheus)
	if err != nil {
		return nil, err
	}
	summary := C.cudaprobe_report_summary(source)
	return &Report{
		Kind:               C.GoString(summary.kind),
		Headline:           C.GoString(summary.headline),
		Verdict:            Verdict(summary.verdict),
		Cause:              C.GoString(summary.cause),
		DriverVersion:      C.GoString(summary.driver_version),
		CUDADriverVersion:  int(summary.cuda_driver_version),
		CUDARuntimeVersion: int(summary.cuda_runtime_version),
		BestDeviceIndex:    int(summary.best_device_index),
		Devices:            devicesIn(source),
		Peers:              peersIn(source),
		Checks:             checksIn(source),
		Findings:           findingsIn(source),
		Binaries:           binariesIn(source),
		rendered:           rendered,
	}, nil
}

func devicesIn(report *C.cudaprobe_report) []Device {
	at := func(index C.size_t) *C.cudaprobe_device { return C.cudaprobe_report_device_at(report, index) }
	return items(at, func(index C.size_t, device *C.cudaprobe_device) Device {
		attributes := make(map[string]int64, device.attribute_count)
		for i := C.size_t(0); i < device.attribute_count; i++ {
			attribute := C.cudaprobe_report_attribute_at(report, index, i)
			attributes[C.GoString(attribute.key)] = int64(attribute.value)
		}
		return Device{
			ID:               C.GoString(device.id),
			UUID:             C.GoString(device.uuid),
			PCIAddress:       C.GoString(device.pci_address),
			Name:             C.GoString(device.name),
			Architecture:     C.GoString(device.architecture),
			CapabilityMajor:  int(device.capability_major),
			CapabilityMinor:  int(device.capability_minor),
			TotalMemoryBytes: int64(device.total_memory_bytes),
			FreeMemoryBytes:  int64(device.free_memory_bytes),
			Ordinal:          int(device.ordinal),
			Verdict:          Verdict(device.verdict),
			Reason:           C.GoString(device.reason),
			Attributes:       attributes,
		}
	})
}

func peersIn(report *C.cudaprobe_report) []Peer {
	at := func(index C.size_t) *C.cudaprobe_peer { return C.cudaprobe_report_peer_at(report, index) }
	return items(at, func(_ C.size_t, peer *C.cudaprobe_peer) Peer {
		return Peer{
			FromDeviceIndex: int(peer.from_device_index),
			ToDeviceIndex:   int(peer.to_device_index),
			Accessible:      peer.accessible == 1,
		}
	})
}

func checksIn(report *C.cudaprobe_report) []Check {
	at := func(index C.size_t) *C.cudaprobe_check { return C.cudaprobe_report_check_at(report, index) }
	return items(at, func(index C.size_t, check *C.cudaprobe_check) Check {
		measurements := make(map[string]float64, check.measurement_count)
		for i := C.size_t(0); i < check.measurement_count; i++ {
			measurement := C.cudaprobe_report_measurement_at(report, index, i)
			measurements[C.GoString(measurement.name)] = float64(measurement.value)
		}
		return Check{
			Name:         C.GoString(check.name),
			Outcome:      Outcome(check.outcome),
			Detail:       C.GoString(check.detail),
			Duration:     time.Duration(check.duration_ns),
			DeviceIndex:  int(check.device_index),
			Route:        Route(check.route),
			Library:      Library(check.library),
			Code:         int(check.code),
			Measurements: measurements,
		}
	})
}

func findingsIn(report *C.cudaprobe_report) []Finding {
	at := func(index C.size_t) *C.cudaprobe_finding { return C.cudaprobe_report_finding_at(report, index) }
	return items(at, func(index C.size_t, finding *C.cudaprobe_finding) Finding {
		evidence := make([]string, finding.evidence_count)
		for i := range evidence {
			evidence[i] = C.GoString(C.cudaprobe_report_evidence_at(report, index, C.size_t(i)))
		}
		return Finding{
			ID:          C.GoString(finding.id),
			Severity:    Severity(finding.severity),
			Summary:     C.GoString(finding.summary),
			Evidence:    evidence,
			Fix:         C.GoString(finding.fix),
			Action:      Action(finding.action),
			Trial:       Trial(finding.trial),
			DeviceIndex: int(finding.device_index),
		}
	})
}
