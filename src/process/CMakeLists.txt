cmatune_part(process
  SOURCES conversation.cpp process.cpp
  PUBLIC cmatune_base cmatune_input
  PRIVATE Boost::headers)
