cmatune_part(cma
  SOURCES auto_settings.cpp box.cpp frame.cpp margin.cpp minimizer.cpp noise.cpp parameters.cpp quasi_random.cpp
          local/conjugate_basis.cpp local/coordinate_search.cpp local/line_search.cpp
          local/local_search.cpp local/quasi_newton.cpp
          restarts.cpp search.cpp settings_file.cpp strategy.cpp
  PUBLIC cmatune_simd cmatune_space
  PRIVATE Boost::headers)
cmatune_kernels(cmatune_cma ONE_LANE kernel/search.cpp)
cmatune_kernels(cmatune_cma EVERY kernel/quadratic_model.cpp kernel/screening.cpp)
