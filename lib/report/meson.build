lib_sources += files(
  'comparison.cpp',
  'device_query.cpp',
  'doctor_text.cpp',
  'explanation.cpp',
  'findings_text.cpp',
  'health_text.cpp',
  'inspection.cpp',
  'json.cpp',
  'machine_json.cpp',
  'program.cpp',
  'prometheus.cpp',
  'text.cpp',
)
