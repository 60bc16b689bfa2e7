cmatune_part(analysis
  SOURCES ablation.cpp ecdf.cpp export/tables.cpp importance.cpp output.cpp plot/grid.cpp
          plot/panel.cpp plot/scale.cpp plot/svg.cpp progress.cpp report/comparison_figures.cpp
          report/figures.cpp report/findings.cpp report/movement_figure.cpp report/page.cpp
          report/progress_figures.cpp report/settings_figures.cpp report/tables.cpp rerun.cpp
          stored_study.cpp wording.cpp
  PUBLIC cmatune_master cmatune_storage
  PRIVATE Boost::headers)
