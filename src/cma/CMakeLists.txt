cmatune_part(cma
  SOURCES box.cpp domain.cpp frame.cpp margin.cpp minimizer.cpp noise.cpp obstacles.cpp
          parameters.cpp quasi_random.cpp restarts.cpp search.cpp strategy.cpp
  PUBLIC cmatune_simd
  PRIVATE Boost::headers)
cmatune_kernels(cmatune_cma ONE_LANE kernel/search.cpp)
