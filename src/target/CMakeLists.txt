cmatune_part(target
  SOURCES ecdf.cpp hitting_times.cpp score.cpp
  PUBLIC cmatune_simd cmatune_space
  PRIVATE PkgConfig::libdeflate)
