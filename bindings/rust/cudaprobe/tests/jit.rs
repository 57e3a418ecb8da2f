mod support;

use cudaprobe::{
    Compiler, Context, ErrorKind, Format, Launch, Library, MatrixMultiplyOptions, Route,
    VectorAddOptions, Verdict,
};
use std::time::Duration;
use support::on_machine;

const VECTOR_ADD: &str = include_str!("../../../../kernels/vector_add.cu");

#[test]
fn a_compiled_kernel_outlives_its_module_and_context() {
    on_machine("h100", &[], |_| {
        let gpu = Context::open_default().unwrap();
        let program = Compiler::new().context(&gpu).compile(VECTOR_ADD).unwrap();
        assert_eq!(program.architecture(), "sm_90");
        let module = unsafe { gpu.load(program.image()) }.unwrap();
        assert_eq!(module.kernel("absent").unwrap_err().kind(), ErrorKind::NotFound);
        let kernel = module.kernel("vector_add_singles").unwrap();
        let memory = gpu.upload(&[1f32, 2.0, 3.0]).unwrap();
        drop((module, gpu));

        assert_eq!(kernel.info().max_dynamic_shared_bytes, 232_448);
        assert_eq!(kernel.occupancy(256, 0).unwrap().blocks, 8);
        let launch = Launch::new([1, 1, 1], [32, 1, 1]).dynamic_shared_bytes(100_000);
        let array = (&memory).into();
        let address = memory.address();
        let arguments = [array, (&address).into(), array, (&2u64).into()];
        unsafe {
            kernel.launch(&launch, &arguments).unwrap();
            assert_eq!(kernel.time(&launch, &arguments).unwrap(), Duration::from_millis(1));
            let narrow = kernel.launch(&launch, &[array, array, array, (&2u32).into()]);
            assert_eq!(narrow.unwrap_err().kind(), ErrorKind::InvalidArgument);
            for empty in [Launch::new([1, 0, 1], [32, 1, 1]), Launch::new([1; 3], [32, 1, 0])] {
                let refused = kernel.launch(&empty, &arguments).unwrap_err();
                assert_eq!(refused.kind(), ErrorKind::InvalidArgument);
            }
        }
        let mut values = [0f32; 2];
        memory.read(4, &mut values).unwrap();
        assert_eq!(values, [8.0, 3.0]);
        assert_eq!(memory.read(8, &mut values).unwrap_err().kind(), ErrorKind::InvalidArgument);
    });
}

#[test]
fn a_program_has_its_names_figures_and_compiler() {
    let program = Compiler::new()
        .architecture("sm_80")
        .header("factor.h", "#define FACTOR 3")
        .flags(["-Xptxas", "-dlcm=cg"])
        .name_expression("scale<int>")
        .compile("#include \"factor.h\"\ntemplate <class T> __global__ void scale(T* x) { *x *= FACTOR; }")
        .unwrap();
    assert!(program.image().starts_with(b"\x7fELF"));
    assert_eq!(program.lowered_name("scale<int>"), Some(program.kernels()[0].name.clone()));
    assert_eq!(program.lowered_name("scale<char>"), None);
    assert_eq!(program.kernels()[0].spill_store_bytes, Some(0));
    assert!(program.flags().contains(&"--ptxas-options=-dlcm=cg".to_owned()));
    assert!(program.to_string().contains("= scale<int>"));
    assert!(program.render(Format::Json).unwrap().contains("\"flags\""));
    assert!(program.nvrtc()[0].path.is_file());
    assert!(program.nvrtc()[0].version >= Some((11, 2)));
}

#[test]
fn a_failure_has_the_log() {
    on_machine("h100", &[], |probe| {
        let compiler = Compiler::new().probe(probe).name("mine.cu");
        let failure = compiler.compile("\n__global__ void k() { absent(); }").unwrap_err();
        assert_eq!(failure.error.library(), Some(Library::Nvrtc));
        assert!(failure.to_string().starts_with("mine.cu(2): error"), "{failure}");
        assert!(failure.log.contains("1 error detected"), "{}", failure.log);
        let refused = compiler.flags(["-Xcompiler", "-Wall"]).compile("").unwrap_err();
        assert_eq!(refused.error.kind(), ErrorKind::InvalidArgument);
    });
}

#[test]
fn probes_take_the_nvrtc_route() {
    on_machine("h100", &[], |probe| {
        let added = probe.vector_add(&VectorAddOptions::new().routes(&[Route::Nvrtc])).unwrap();
        assert_eq!(added.verdict(), Verdict::Usable);
        let options = MatrixMultiplyOptions::new().size(5, 130, 9).routes(&[Route::Nvrtc]);
        let report = probe.matrix_multiply(&options).unwrap();
        assert_eq!(report.verdict(), Verdict::Usable);
        assert!(report.to_string().contains("5 x 130 x 9"), "{report}");
    });
}
