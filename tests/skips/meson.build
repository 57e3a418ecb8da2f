if meson.is_cross_build()
  subdir_done()
endif

test(
  'skips',
  find_program('check.py'),
  args: [
    executable('planted', 'planted.cpp', dependencies: support_dep, override_options: test_options),
    files('../../.ci/outcomes.py'),
  ],
)
