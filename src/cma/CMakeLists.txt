cmatune_part(cma
  SOURCES box.cpp frame.cpp margin.cpp minimizer.cpp noise.cpp parameters.cpp quasi_random.cpp
          restarts.cpp search.cpp settings_file.cpp strategy.cpp
  PUBLIC cmatune_simd cmatune_space
  PRIVATE Boost::headers)
cmatune_kernels(cmatune_cma ONE_LANE kernel/search.cpp)
