lib_sources += files(
  'built_in.cpp',
  'choice.cpp',
  'code_target.cpp',
  'compile.cpp',
  'marked_includes.cpp',
  'need.cpp',
  'option_table.cpp',
  'options.cpp',
  'passed_over.cpp',
  'resources.cpp',
)
