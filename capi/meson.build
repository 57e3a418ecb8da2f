capi_sources = files(
  'basics.cpp',
  'compare.cpp',
  'context.cpp',
  'doctor.cpp',
  'explain.cpp',
  'health.cpp',
  'inspect.cpp',
  'kernel.cpp',
  'matrix_multiply.cpp',
  'memory.cpp',
  'names.cpp',
  'probe.cpp',
  'profile.cpp',
  'program.cpp',
  'publish.cpp',
  'replay.cpp',
  'report.cpp',
  'save.cpp',
)

libcudaprobe = static_library(
  'cudaprobe',
  capi_sources,
  embedded_worker,
  cpp_args: shipped_args,
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  link_whole: core,
  pic: true,
  install: true,
)
cudaprobe_dep = declare_dependency(
  link_with: libcudaprobe,
  include_directories: public_include,
  dependencies: system_libraries,
)
