cmatune_part(base
  SOURCES statistics.cpp text.cpp units.cpp
  PUBLIC fmt::fmt
  PRIVATE Boost::headers)
