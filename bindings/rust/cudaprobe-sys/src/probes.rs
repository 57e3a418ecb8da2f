use crate::*;

constants! {
    cudaprobe_route {
        CUDAPROBE_ROUTE_CUBIN = 1,
        CUDAPROBE_ROUTE_PTX = 2,
        CUDAPROBE_ROUTE_RUNTIME = 4,
        CUDAPROBE_ROUTE_NVRTC = 8,
    }
}

constant!(CUDAPROBE_NO_TIMEOUT: u64 = u64::MAX);

handles!(cudaprobe_cancel, cudaprobe_report);

structs! {
    result cudaprobe_progress {
        activity: *const c_char,
        device: *const c_char,
        elapsed_ms: u64,
        planned_ms: u64,
    }

    options cudaprobe_options {
        size: u32,
        in_process: i32,
        timeout_ms: u64,
        devices: *const c_char,
        root: *const c_char,
        worker_path: *const c_char,
        cancel: *const cudaprobe_cancel,
        on_progress: Option<unsafe extern "C" fn(*const cudaprobe_progress, *mut c_void)>,
        user_data: *mut c_void,
    }

    options cudaprobe_list_options {
        size: u32,
        details: i32,
    }

    options cudaprobe_vector_add_options {
        size: u32,
        routes: cudaprobe_route,
        elements: u64,
    }
}

functions! {
    fn cudaprobe_cancel_create(
        cancel: *mut *mut cudaprobe_cancel,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_cancel_request(cancel: *mut cudaprobe_cancel);
    fn cudaprobe_cancel_free(cancel: *mut cudaprobe_cancel);
    fn cudaprobe_probe_list(
        options: *const cudaprobe_options,
        list_options: *const cudaprobe_list_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_probe_query(
        options: *const cudaprobe_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_probe_vector_add(
        options: *const cudaprobe_options,
        vector_add_options: *const cudaprobe_vector_add_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
}
