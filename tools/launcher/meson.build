# Part of the CLI. This folder serves any command that starts a program, and a subfolder one of them.
launcher_sources = [
  files(
    'launcher.cpp',
    'listener.cpp',
    'profile/collector.cpp',
    'profile/destination.cpp',
    'profile/profiler.cpp',
    'profile/reports.cpp',
    'program.cpp',
  ),
  embedded_injection,
]
