cmatune_part(study
  SOURCES confirmation.cpp model_check.cpp plan.cpp signature.cpp tuning.cpp validation.cpp
          verdict.cpp witnesses.cpp
  PUBLIC cmatune_experiment
  PRIVATE Boost::headers PkgConfig::libdeflate)
