if have_toolkit
  test(
    'kernels-assemble',
    find_program('assemble'),
    args: [toolkit_root / 'bin/ptxas', meson.project_source_root() / 'kernels', cubin_architectures],
    timeout: 300,
  )
endif
