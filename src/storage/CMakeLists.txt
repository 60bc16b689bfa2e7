cmatune_part(storage
  SOURCES
    additions.cpp
    columns.cpp
    evaluation_store.cpp
    file.cpp
    hdf5.cpp
    hdf5_copier.cpp
    journal.cpp
    minimize_record.cpp
    output.cpp
    record_file.cpp
    results.cpp
    results_file.cpp
    results_writer.cpp
    soundness.cpp
    store.cpp
    tables.cpp
    tuned_settings.cpp
  PUBLIC cmatune_study
  PRIVATE HDF5::HDF5 PkgConfig::libdeflate)
