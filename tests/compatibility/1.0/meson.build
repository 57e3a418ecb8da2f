# A program that was compiled against release 1.0, and the same program compiled today.
foreach header, folder : {'frozen': include_directories('.'), 'current': public_include}
  consumer = executable(
    'consumer-' + header,
    'consumer.c',
    include_directories: folder,
    implicit_include_directories: false,
    link_with: libcudaprobe,
    dependencies: system_libraries,
    link_language: 'c',
  )
  test(
    'consumer-1.0-@0@-header'.format(header),
    find_program('with-fakes'),
    args: [meson.project_build_root(), consumer],
    depends: [fake_libraries, built_machines],
    timeout: 300,
  )
endforeach

test(
  'consumer-1.0-command-line',
  find_program('with-fakes'),
  args: [meson.project_build_root(), files('consumer.sh')],
  env: {'CLI': cli.full_path()},
  depends: [cli, fake_libraries, built_machines],
  timeout: 300,
)
