test(
  'os-root',
  executable(
    'root-test',
    'root_test.cpp',
    '../fuzz/fuzz.cpp',
    dependencies: [test_dep, core_dep],
    override_options: test_options,
  ),
  timeout: 300,
)
