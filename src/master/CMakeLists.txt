cmatune_part(master
  SOURCES estimate.cpp job.cpp job_steps.cpp master.cpp pilot.cpp repetition.cpp row_batch.cpp
          scoring_queue.cpp study.cpp task_sizer.cpp
  PUBLIC cmatune_worker)
