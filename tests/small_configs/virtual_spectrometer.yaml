virtual_spectrometer:
  model:
    cells: 2
    samples_1d: 200
    samples_2d: 100
