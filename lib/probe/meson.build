lib_sources += files(
  'compilations.cpp',
  'device_query.cpp',
  'doctor.cpp',
  'gpu_work.cpp',
  'health.cpp',
  'inspect.cpp',
  'list.cpp',
  'machine_state.cpp',
  'probe.cpp',
  'reading.cpp',
  'trials.cpp',
)
