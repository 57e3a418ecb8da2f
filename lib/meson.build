# The layers, lowest first. Each may use only those above it in this list.
lib_sources = []
subdir('base')
subdir('os')
subdir('model')
subdir('elf')
subdir('host')
subdir('nvidia')
subdir('gpu')
subdir('profile')
subdir('jit')
subdir('checks')
subdir('diagnosis')
subdir('worker')
subdir('probe')
subdir('saved')
subdir('report')

core = static_library(
  'cudaprobe-core',
  lib_sources,
  embedded_kernels,
  cpp_args: shipped_args,
  # Programs carry this code twice, once inside the worker, and it mostly waits for the driver.
  override_options: get_option('optimization') == '3' ? ['optimization=s'] : [],
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core,
  include_directories: includes,
  dependencies: system_libraries,
)
