lib_sources += files(
  'arena.cpp',
  'files.cpp',
  'json.cpp',
  'piece.cpp',
  'printable.cpp',
  'result.cpp',
  'shell.cpp',
  'strings.cpp',
  'text.cpp',
)
