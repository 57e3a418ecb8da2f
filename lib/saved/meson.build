lib_sources += files(
  'anonymizer.cpp',
  'field_reader.cpp',
  'read.cpp',
  'validate.cpp',
  'write.cpp',
)
