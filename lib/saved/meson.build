lib_sources += files(
  'anonymizer.cpp',
  'compare/compare.cpp',
  'field_reader.cpp',
  'limits.cpp',
  'read.cpp',
  'uuid_stand_ins.cpp',
  'validate.cpp',
  'write.cpp',
)
