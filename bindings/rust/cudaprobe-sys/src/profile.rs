use crate::*;

constants! {
    cudaprobe_activity_kind {
        CUDAPROBE_ACTIVITY_KERNEL = 1,
        CUDAPROBE_ACTIVITY_COPY = 2,
        CUDAPROBE_ACTIVITY_MEMSET = 3,
        CUDAPROBE_ACTIVITY_UNIFIED_MEMORY = 4,
        CUDAPROBE_ACTIVITY_API_CALL = 5,
        CUDAPROBE_ACTIVITY_RANGE = 6,
    }
}

handles!(cudaprobe_profile);

structs! {
    result cudaprobe_activity {
        name: *const c_char,
        start_ns: i64,
        end_ns: i64,
        bytes: i64,
        stream_id: i64,
        thread_id: i64,
        correlation_id: i64,
        kind: cudaprobe_activity_kind,
        device_ordinal: i32,
        grid: [i32; 3],
        block: [i32; 3],
        registers_per_thread: i32,
        static_shared_bytes: i32,
        dynamic_shared_bytes: i32,
    }

    options cudaprobe_profile_options {
        size: u32,
        api_calls: i32,
        on_activity: Option<unsafe extern "C" fn(*const cudaprobe_activity, *mut c_void)>,
        user_data: *mut c_void,
    }

    result cudaprobe_profile_info {
        row_count: usize,
        note_count: usize,
        dropped_records: i64,
    }

    result cudaprobe_profile_row {
        name: *const c_char,
        calls: i64,
        total_ns: i64,
        mean_ns: i64,
        min_ns: i64,
        max_ns: i64,
        bytes: i64,
        share: f64,
        kind: cudaprobe_activity_kind,
    }
}

functions! {
    fn cudaprobe_profile_start(
        options: *const cudaprobe_profile_options,
        profile: *mut *mut cudaprobe_profile,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_profile_range_begin(profile: *const cudaprobe_profile) -> i64;
    fn cudaprobe_profile_range_end(
        profile: *mut cudaprobe_profile,
        name: *const c_char,
        begin_ns: i64,
    );
    fn cudaprobe_profile_stop(
        profile: *mut cudaprobe_profile,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_profile_describe(
        profile: *const cudaprobe_profile,
    ) -> *const cudaprobe_profile_info;
    fn cudaprobe_profile_row_at(
        profile: *const cudaprobe_profile,
        index: usize,
    ) -> *const cudaprobe_profile_row;
    fn cudaprobe_profile_note_at(profile: *const cudaprobe_profile, index: usize) -> *const c_char;
    fn cudaprobe_profile_render(
        profile: *const cudaprobe_profile,
        format: cudaprobe_format,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_profile_free(profile: *mut cudaprobe_profile);
}
