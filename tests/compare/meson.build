foreach topic : ['pairs', 'fleets', 'command']
  test(
    'compare-' + topic,
    find_program(topic + '.py'),
    args: [cli, meson.current_build_dir() / '../machines'],
    kwargs: on_fakes + {'depends': [test_depends, built_machines]},
  )
endforeach

# The requests for memory that api_test.cpp can refuse.
refusable = []
foreach name : [
  '_ZN9cudaprobe5Arena6concatESt16initializer_listINS_5PieceEE',
  '_ZN9cudaprobe5Arena8allocateEmm',
  'malloc',
  'realloc',
]
  refusable += '-Wl,--wrap=' + name
endforeach
test(
  'compare-api',
  executable(
    'compare-api',
    'api_test.cpp',
    dependencies: [test_dep, cudaprobe_dep],
    link_args: refusable,
    override_options: test_options,
  ),
  kwargs: on_fakes,
)

benchmark(
  'compare',
  executable('compare-benchmark', 'benchmark.cpp', kwargs: benchmark_program),
  args: cli,
  kwargs: on_fakes,
  verbose: true,
)
