lib_sources += files(
  'arithmetic.cpp',
  'bandwidth.cpp',
  'check_run.cpp',
  'cublas.cpp',
  'matrix_multiply.cpp',
  'memory_test.cpp',
  'profile.cpp',
  'vector_add.cpp',
)
