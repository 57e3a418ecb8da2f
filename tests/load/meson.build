load_shared = static_library(
  'load-shared',
  'rounds.cpp',
  'soak_cases.cpp',
  kwargs: support_options,
)
load_program = {'link_whole': load_shared, 'link_with': jit_shared, 'override_options': test_options}

load_tests = executable(
  'load-tests',
  'endurance_test.cpp',
  'mixed_probes.cpp',
  'threads_test.cpp',
  dependencies: [test_dep, cudaprobe_dep],
  kwargs: load_program,
)
# glibc counts the blocks in a thread's cache as in use, which would blur the heap's size.
exact_heap = on_fakes['env'] + {'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0'}
foreach topic : ['endurance', 'soak', 'threads']
  test(
    'load-' + topic,
    load_tests,
    args: '--source-file=*/@0@_*.cpp'.format(topic),
    kwargs: on_fakes + {'env': exact_heap, 'timeout': 900},
  )
endforeach

if have_toolkit
  test(
    'gpu-soak',
    executable('gpu-soak', dependencies: [gpu_test_dep, cudaprobe_dep], kwargs: load_program),
    kwargs: on_gpu + {'timeout': 900},
  )
endif
