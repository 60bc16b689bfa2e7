// For the few files that call HDF5 itself.
#pragma once

#include <hdf5.h>

#include "storage/hdf5.hpp"

namespace cmatune::hdf5 {

[[noreturn]] void throw_last_error();

template <class T>
T checked(T status) {
  if (status < 0) throw_last_error();
  return status;
}

/// The properties with which every file is opened.
Handle file_access();

}  // namespace cmatune::hdf5
