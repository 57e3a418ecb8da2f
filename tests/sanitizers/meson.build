# Built everywhere, for the compiler's warnings and the linters.
planted = shared_module('planted', 'planted.c', dependencies: threads)
watch_test = executable(
  'watch-test',
  'watch_test.cpp',
  cpp_args: '-DSANITIZERS="@0@"'.format(get_option('b_sanitize')),
  dependencies: [test_dep, core_dep],
  link_depends: planted,
  override_options: test_options,
)

if sanitized
  add_test_setup(
    'sanitized',
    exe_wrapper: find_program('watch'),
    timeout_multiplier: 4,
    is_default: true,
  )
  test('sanitizers-report', watch_test, kwargs: on_fakes)
endif
