cmatune_part(base SOURCES statistics.cpp text.cpp PUBLIC fmt::fmt PRIVATE Boost::headers)
