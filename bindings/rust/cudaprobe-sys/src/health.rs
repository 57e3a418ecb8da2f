use crate::*;

structs! {
    options cudaprobe_health_options {
        size: u32,
        memory_percent: u32,
        duration_ms: u64,
    }
}

functions! {
    fn cudaprobe_probe_health(
        options: *const cudaprobe_options,
        health_options: *const cudaprobe_health_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
}
