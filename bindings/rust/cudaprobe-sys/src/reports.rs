use crate::*;

constants! {
    cudaprobe_verdict {
        CUDAPROBE_VERDICT_UNKNOWN = 0,
        CUDAPROBE_VERDICT_USABLE = 1,
        CUDAPROBE_VERDICT_DEGRADED = 2,
        CUDAPROBE_VERDICT_BUSY = 3,
        CUDAPROBE_VERDICT_UNUSABLE = 4,
    }

    cudaprobe_scope {
        CUDAPROBE_SCOPE_MACHINE = 0,
        CUDAPROBE_SCOPE_GPU = 1,
        CUDAPROBE_SCOPE_PROCESS = 2,
        CUDAPROBE_SCOPE_PACKAGE = 3,
        CUDAPROBE_SCOPE_FILE = 4,
    }

    cudaprobe_outcome {
        CUDAPROBE_OUTCOME_SKIPPED = 0,
        CUDAPROBE_OUTCOME_PASSED = 1,
        CUDAPROBE_OUTCOME_FAILED = 2,
        CUDAPROBE_OUTCOME_TIMED_OUT = 3,
        CUDAPROBE_OUTCOME_CRASHED = 4,
    }

    cudaprobe_severity {
        CUDAPROBE_SEVERITY_INFO = 0,
        CUDAPROBE_SEVERITY_WARNING = 1,
        CUDAPROBE_SEVERITY_ERROR = 2,
    }

    cudaprobe_action {
        CUDAPROBE_ACTION_NONE = 0,
        CUDAPROBE_ACTION_CHANGE_ENVIRONMENT = 1,
        CUDAPROBE_ACTION_INSTALL = 2,
        CUDAPROBE_ACTION_REBOOT = 3,
        CUDAPROBE_ACTION_INSPECT_HARDWARE = 4,
        CUDAPROBE_ACTION_REBUILD = 5,
        CUDAPROBE_ACTION_WAIT = 6,
        CUDAPROBE_ACTION_CONFIGURE_SYSTEM = 7,
    }

    cudaprobe_trial {
        CUDAPROBE_TRIAL_NOT_TRIED = 0,
        CUDAPROBE_TRIAL_PASSED = 1,
        CUDAPROBE_TRIAL_FAILED = 2,
    }

    cudaprobe_edit_kind {
        CUDAPROBE_EDIT_SET_VARIABLE = 1,
        CUDAPROBE_EDIT_UNSET_VARIABLE = 2,
        CUDAPROBE_EDIT_SET_LIMIT = 3,
    }

    cudaprobe_format {
        CUDAPROBE_FORMAT_TEXT = 0,
        CUDAPROBE_FORMAT_JSON = 1,
        CUDAPROBE_FORMAT_COLORED_TEXT = 2,
        CUDAPROBE_FORMAT_PROMETHEUS = 3,
    }
}

constant!(CUDAPROBE_EXIT_OK = 0);
constant!(CUDAPROBE_EXIT_FAILED = 1);
constant!(CUDAPROBE_EXIT_UNPROVED = 3);

structs! {
    result cudaprobe_summary {
        kind: *const c_char,
        headline: *const c_char,
        cause: *const c_char,
        driver_version: *const c_char,
        verdict: cudaprobe_verdict,
        cuda_driver_version: i32,
        cuda_runtime_version: i32,
        best_device_index: i32,
        cause_index: i32,
        scope: cudaprobe_scope,
        is_prediction: i32,
        exit_status: i32,
        strict_exit_status: i32,
        finished_at_s: i64,
        host_name: *const c_char,
    }

    result cudaprobe_device {
        id: *const c_char,
        uuid: *const c_char,
        pci_address: *const c_char,
        name: *const c_char,
        architecture: *const c_char,
        total_memory_bytes: i64,
        free_memory_bytes: i64,
        attribute_count: usize,
        ordinal: i32,
        capability_major: i32,
        capability_minor: i32,
        verdict: cudaprobe_verdict,
        reason: *const c_char,
    }

    result cudaprobe_attribute {
        key: *const c_char,
        value: i64,
    }

    result cudaprobe_peer {
        from_device_index: i32,
        to_device_index: i32,
        accessible: i32,
    }

    result cudaprobe_check {
        name: *const c_char,
        detail: *const c_char,
        duration_ns: i64,
        measurement_count: usize,
        device_index: i32,
        route: cudaprobe_route,
        outcome: cudaprobe_outcome,
        library: cudaprobe_library,
        code: i32,
    }

    result cudaprobe_measurement {
        name: *const c_char,
        value: f64,
    }

    result cudaprobe_finding {
        id: *const c_char,
        summary: *const c_char,
        fix: *const c_char,
        evidence_count: usize,
        device_index: i32,
        severity: cudaprobe_severity,
        action: cudaprobe_action,
        trial: cudaprobe_trial,
        trial_detail: *const c_char,
        scope_name: *const c_char,
        edit_count: usize,
        scope: cudaprobe_scope,
    }

    result cudaprobe_edit {
        name: *const c_char,
        value: *const c_char,
        kind: cudaprobe_edit_kind,
    }
}

functions! {
    fn cudaprobe_verdict_is_usable(verdict: cudaprobe_verdict) -> i32;
    fn cudaprobe_report_summary(report: *const cudaprobe_report) -> *const cudaprobe_summary;
    fn cudaprobe_report_device_count(report: *const cudaprobe_report) -> usize;
    fn cudaprobe_report_device_at(
        report: *const cudaprobe_report,
        index: usize,
    ) -> *const cudaprobe_device;
    fn cudaprobe_report_attribute_at(
        report: *const cudaprobe_report,
        device_index: usize,
        index: usize,
    ) -> *const cudaprobe_attribute;
    fn cudaprobe_report_attribute_find(
        report: *const cudaprobe_report,
        device_index: usize,
        key: *const c_char,
    ) -> *const cudaprobe_attribute;
    fn cudaprobe_report_peer_count(report: *const cudaprobe_report) -> usize;
    fn cudaprobe_report_peer_at(
        report: *const cudaprobe_report,
        index: usize,
    ) -> *const cudaprobe_peer;
    fn cudaprobe_report_check_count(report: *const cudaprobe_report) -> usize;
    fn cudaprobe_report_check_at(
        report: *const cudaprobe_report,
        index: usize,
    ) -> *const cudaprobe_check;
    fn cudaprobe_report_measurement_at(
        report: *const cudaprobe_report,
        check_index: usize,
        index: usize,
    ) -> *const cudaprobe_measurement;
    fn cudaprobe_report_finding_count(report: *const cudaprobe_report) -> usize;
    fn cudaprobe_report_finding_at(
        report: *const cudaprobe_report,
        index: usize,
    ) -> *const cudaprobe_finding;
    fn cudaprobe_report_evidence_at(
        report: *const cudaprobe_report,
        finding_index: usize,
        index: usize,
    ) -> *const c_char;
    fn cudaprobe_report_edit_at(
        report: *const cudaprobe_report,
        finding_index: usize,
        index: usize,
    ) -> *const cudaprobe_edit;
    fn cudaprobe_report_render(
        report: *const cudaprobe_report,
        format: cudaprobe_format,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_explain(
        subject: *const c_char,
        format: cudaprobe_format,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_report_free(report: *mut cudaprobe_report);
}
