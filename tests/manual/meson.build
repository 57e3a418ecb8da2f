
test('manual-links', find_program('links.py'))
