use crate::*;

constants! {
    cudaprobe_depth {
        CUDAPROBE_DEPTH_COMPUTE = 0,
        CUDAPROBE_DEPTH_PASSIVE = 1,
        CUDAPROBE_DEPTH_QUERY = 2,
        CUDAPROBE_DEPTH_FULL = 3,
    }
}

structs! {
    options cudaprobe_doctor_options {
        size: u32,
        depth: cudaprobe_depth,
        no_trials: i32,
        routes: cudaprobe_route,
        min_gpus: i32,
        min_capability: i32,
        min_free_memory_bytes: u64,
        ignore: *const c_char,
    }
}

functions! {
    fn cudaprobe_probe_doctor(
        options: *const cudaprobe_options,
        doctor_options: *const cudaprobe_doctor_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_probe_environment(
        options: *const cudaprobe_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
}
