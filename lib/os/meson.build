lib_sources += files(
  'linux/cancel.cpp',
  'linux/channel.cpp',
  'linux/child_process.cpp',
  'linux/clock.cpp',
  'linux/files.cpp',
  'linux/identity.cpp',
  'linux/library.cpp',
  'linux/local_socket.cpp',
  'linux/locks.cpp',
  'linux/memory_file.cpp',
  'linux/process.cpp',
  'linux/thread.cpp',
)
