# What lies between observing and the report: deadlines of reads, roots, scopes, causes and edits.
odd_host = executable('odd-host', 'odd_host.c', dependencies: cudaprobe_dep, link_language: 'c')
test(
  'judging',
  executable(
    'judging',
    'causes_test.cpp',
    'interface_test.cpp',
    'reading_test.cpp',
    cpp_args: [
      '-DODD_HOST="@0@"'.format(odd_host.full_path()),
      '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
    ],
    link_depends: odd_host,
    dependencies: [test_dep, cudaprobe_dep],
    override_options: test_options,
  ),
  kwargs: on_fakes,
)
