# Kept out of the other fakes' folder, since tests decide where an NVRTC is installed.
fake_libraries += shared_module(
  'nvrtc',
  'nvrtc.cpp',
  include_directories: includes,
  link_with: fake_common,
  dependencies: [threads, system_libraries],
  link_args: [
    '-static-libstdc++',
    '-static-libgcc',
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    # Like the real one, it leaks its private C++ runtime's pool when it is unloaded.
    sanitized ? '-Wl,-z,nodelete' : [],
  ],
)
foreach version : ['11.4', '12.4', '12.9', '13.0']
  fake_libraries += shared_module(
    'builtins-' + version,
    'builtins.c',
    # A simulated machine has no sanitizer's runtime for it to need.
    c_args: '-fno-sanitize=all',
    link_args: ['-fno-sanitize=all', '-Wl,-soname,libnvrtc-builtins.so.' + version],
  )
endforeach
