# lib/worker/ by itself, with a stand-in for the worker's program.
worker_programs = [
  executable(
    'puppet',
    'puppet.cpp',
    cpp_args: '-Wno-missing-field-initializers',
    dependencies: core_dep,
    override_options: test_options,
  ),
  # An exported C++ symbol could keep it from being unloaded.
  shared_module(
    'plugin',
    'plugin.cpp',
    name_prefix: '',
    cpp_args: shipped_args,
    gnu_symbol_visibility: 'inlineshidden',
    link_args: '-Wl,--exclude-libs,ALL',
    dependencies: core_dep,
  ),
]

worker_tests = executable(
  'worker-tests',
  'cancel_test.cpp',
  'ending_test.cpp',
  'messages_test.cpp',
  dependencies: [test_dep, core_dep],
  override_options: test_options,
)
foreach topic : ['cancel', 'ending', 'messages']
  test(
    'worker-' + topic,
    worker_tests,
    args: '--source-file=*/@0@_test.cpp'.format(topic),
    depends: worker_programs,
    timeout: 300,
  )
endforeach
