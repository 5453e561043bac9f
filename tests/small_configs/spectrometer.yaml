spectrometer:
  campaign:
    grids_1d:
      - {cycles: 1, points: 32}
      - {cycles: 2, points: 32}
    scattered_2d:
      - {cycles: 1, points: 200}
