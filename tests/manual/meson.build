manual_checks = ['is-current', 'examples', 'readme-snippets', 'man-page']
foreach name : manual_checks + ['bash-completion', 'fish-completion', 'zsh-completion']
  test(
    'manual-' + name,
    find_program('check'),
    args: [name, cli],
    env: {
      'LD_LIBRARY_PATH': fake_library_dir,
      'FAKE_MACHINE': meson.project_build_root() / 'tests/machines/no-gpu',
    },
    depends: [fake_libraries, built_machines],
    timeout: 300,
  )
endforeach

test('manual-links', find_program('links.py'))
