lib_sources += files(
  'anonymizer.cpp',
  'compare/compare.cpp',
  'field_reader.cpp',
  'read.cpp',
  'validate.cpp',
  'write.cpp',
)
