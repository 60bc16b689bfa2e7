cmatune_part(process
  SOURCES conversation.cpp process.cpp
  PUBLIC cmatune_base
  PRIVATE Boost::headers)
