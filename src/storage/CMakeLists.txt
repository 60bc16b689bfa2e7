cmatune_part(storage
  SOURCES additions.cpp advice.cpp columns.cpp file.cpp hdf5.cpp hdf5_copier.cpp job_tables.cpp
          journal.cpp partial_file.cpp record_file.cpp results.cpp results_file.cpp
          results_writer.cpp soundness.cpp store.cpp stored_log.cpp tables.cpp
  PUBLIC cmatune_study
  PRIVATE HDF5::HDF5 PkgConfig::libdeflate)
