spectrometer:
  campaign:
    grids_1d:
      - {cycles: 1, points: 32}
      - {cycles: 2, points: 32}
    grids_2d:
      - {cycles: 1, inner_points: 8, outer_points: 16}
