subdir('1.0')
