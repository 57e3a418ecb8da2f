# Part of the CLI, and the only part that uses more than cudaprobe.h.
launcher_sources = [
  files('collector.cpp', 'destination.cpp', 'launcher.cpp', 'offer.cpp', 'program.cpp', 'reports.cpp'),
  embedded_injection,
]
