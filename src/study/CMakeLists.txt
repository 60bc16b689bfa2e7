cmatune_part(study
  SOURCES
    burst.cpp
    confirmation.cpp
    estimate.cpp
    hitting_times.cpp
    minimization.cpp
    model_check.cpp
    pilot.cpp
    pilot_targets.cpp
    pilot_worker.cpp
    plan.cpp
    records.cpp
    repetition.cpp
    row_batch.cpp
    scoring_queue.cpp
    scoring_worker.cpp
    signature.cpp
    study.cpp
    study_worker.cpp
    task_sizer.cpp
    validation.cpp
    verdict.cpp
    witnesses.cpp
    worker_setup.cpp
  PUBLIC cmatune_experiment cmatune_tuning cmatune_scoring cmatune_parallel
  PRIVATE Boost::headers PkgConfig::libdeflate)
