cmatune_part(analysis
  SOURCES ablation.cpp ecdf.cpp export/tables.cpp importance.cpp output.cpp progress.cpp rerun.cpp
          stored_study.cpp wording.cpp
          page/page.cpp page/provenance.cpp page/report_output.cpp page/style.cpp page/table.cpp
          plot/figure.cpp plot/panel.cpp plot/pens.cpp plot/scale.cpp plot/svg.cpp plot/text.cpp
          report/answer_card.cpp report/comparison_figures.cpp report/figures.cpp
          report/findings.cpp report/movement_figure.cpp report/overview.cpp
          report/progress_figures.cpp report/settings_figures.cpp report/study_report.cpp
          report/tuner_ranking.cpp
  PUBLIC cmatune_master cmatune_storage
  PRIVATE Boost::headers)
