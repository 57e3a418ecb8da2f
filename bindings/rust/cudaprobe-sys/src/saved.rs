use crate::*;

structs! {
    options cudaprobe_save_options {
        size: u32,
        anonymous: i32,
    }
}

functions! {
    fn cudaprobe_report_save(
        report: *const cudaprobe_report,
        options: *const cudaprobe_save_options,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_replay(
        text: *const c_char,
        size: usize,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
}
