use crate::*;

constants! {
    cudaprobe_coverage {
        CUDAPROBE_COVERAGE_UNKNOWN = 0,
        CUDAPROBE_COVERAGE_ALL = 1,
        CUDAPROBE_COVERAGE_SOME = 2,
        CUDAPROBE_COVERAGE_NONE = 3,
    }
}

structs! {
    options cudaprobe_inspect_options {
        size: u32,
        path_count: u32,
        paths: *const *const c_char,
        architectures: *const c_char,
        driver: *const c_char,
    }

    result cudaprobe_binary {
        path: *const c_char,
        kind: *const c_char,
        role: *const c_char,
        cubins: *const c_char,
        ptx: *const c_char,
        link_flags: *const c_char,
    }

    result cudaprobe_fit {
        modules: i64,
        native_modules: i64,
        jit_modules: i64,
        coverage: cudaprobe_coverage,
    }
}

functions! {
    fn cudaprobe_probe_inspect(
        options: *const cudaprobe_options,
        inspect_options: *const cudaprobe_inspect_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_report_binary_count(report: *const cudaprobe_report) -> usize;
    fn cudaprobe_report_binary_at(
        report: *const cudaprobe_report,
        index: usize,
    ) -> *const cudaprobe_binary;
    fn cudaprobe_report_fit_at(
        report: *const cudaprobe_report,
        binary_index: usize,
        device_index: usize,
    ) -> *const cudaprobe_fit;
}
