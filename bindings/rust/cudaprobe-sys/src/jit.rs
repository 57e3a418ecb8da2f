use crate::*;

constant!(CUDAPROBE_MAX_SOURCE_BYTES = 16777216);

handles!(cudaprobe_program, cudaprobe_memory, cudaprobe_module, cudaprobe_kernel);

structs! {
    options cudaprobe_matrix_multiply_options {
        size: u32,
        routes: cudaprobe_route,
        m: u64,
        n: u64,
        k: u64,
    }

    fixed cudaprobe_header {
        name: *const c_char,
        source: *const c_char,
    }

    options cudaprobe_compile_options {
        size: u32,
        flag_count: u32,
        header_count: u32,
        name_expression_count: u32,
        flags: *const *const c_char,
        headers: *const cudaprobe_header,
        name_expressions: *const *const c_char,
        name: *const c_char,
        architecture: *const c_char,
        context: *const cudaprobe_context,
        probe: *const cudaprobe_options,
        nvrtc_path: *const c_char,
    }

    result cudaprobe_program_info {
        image: *const c_void,
        image_bytes: usize,
        architecture: *const c_char,
        flag_count: usize,
        kernel_count: usize,
        nvrtc_count: usize,
    }

    result cudaprobe_kernel_usage {
        name: *const c_char,
        registers_per_thread: i64,
        static_shared_bytes: i64,
        stack_bytes: i64,
        spill_store_bytes: i64,
        spill_load_bytes: i64,
    }

    result cudaprobe_nvrtc {
        path: *const c_char,
        found_by: *const c_char,
        reason: *const c_char,
        version_major: i32,
        version_minor: i32,
    }

    result cudaprobe_kernel_info {
        registers_per_thread: i32,
        local_bytes: i32,
        static_shared_bytes: i32,
        max_dynamic_shared_bytes: i32,
        max_threads_per_block: i32,
    }

    fixed cudaprobe_occupancy {
        blocks: i32,
        warps: i32,
        max_warps: i32,
    }

    options cudaprobe_launch_options {
        size: u32,
        grid: [u32; 3],
        block: [u32; 3],
        dynamic_shared_bytes: u32,
        stream: *mut c_void,
    }

    fixed cudaprobe_argument {
        value: *const c_void,
        bytes: usize,
    }
}

functions! {
    fn cudaprobe_probe_matrix_multiply(
        options: *const cudaprobe_options,
        matrix_options: *const cudaprobe_matrix_multiply_options,
        report: *mut *mut cudaprobe_report,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_program_compile(
        source: *const c_char,
        options: *const cudaprobe_compile_options,
        program: *mut *mut cudaprobe_program,
        log: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_program_describe(
        program: *const cudaprobe_program,
    ) -> *const cudaprobe_program_info;
    fn cudaprobe_program_flag_at(
        program: *const cudaprobe_program,
        index: usize,
    ) -> *const c_char;
    fn cudaprobe_program_kernel_at(
        program: *const cudaprobe_program,
        index: usize,
    ) -> *const cudaprobe_kernel_usage;
    fn cudaprobe_program_nvrtc_at(
        program: *const cudaprobe_program,
        index: usize,
    ) -> *const cudaprobe_nvrtc;
    fn cudaprobe_program_lowered_name(
        program: *const cudaprobe_program,
        name_expression: *const c_char,
    ) -> *const c_char;
    fn cudaprobe_program_render(
        program: *const cudaprobe_program,
        format: cudaprobe_format,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_program_free(program: *mut cudaprobe_program);
    fn cudaprobe_memory_allocate(
        context: *mut cudaprobe_context,
        bytes: usize,
        memory: *mut *mut cudaprobe_memory,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_memory_address(memory: *const cudaprobe_memory) -> u64;
    fn cudaprobe_memory_write(
        memory: *mut cudaprobe_memory,
        offset_bytes: usize,
        from: *const c_void,
        bytes: usize,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_memory_read(
        memory: *const cudaprobe_memory,
        offset_bytes: usize,
        to: *mut c_void,
        bytes: usize,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_memory_free(memory: *mut cudaprobe_memory);
    fn cudaprobe_module_load(
        context: *mut cudaprobe_context,
        image: *const c_void,
        image_bytes: usize,
        module: *mut *mut cudaprobe_module,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_module_free(module: *mut cudaprobe_module);
    fn cudaprobe_kernel_open(
        module: *mut cudaprobe_module,
        name: *const c_char,
        kernel: *mut *mut cudaprobe_kernel,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_kernel_describe(kernel: *const cudaprobe_kernel) -> *const cudaprobe_kernel_info;
    fn cudaprobe_kernel_occupancy(
        kernel: *const cudaprobe_kernel,
        threads_per_block: u32,
        dynamic_shared_bytes: u32,
        occupancy: *mut cudaprobe_occupancy,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_kernel_launch(
        kernel: *const cudaprobe_kernel,
        options: *const cudaprobe_launch_options,
        arguments: *const cudaprobe_argument,
        argument_count: usize,
        elapsed_ns: *mut i64,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_kernel_free(kernel: *mut cudaprobe_kernel);
}
