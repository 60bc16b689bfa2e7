cmatune_part(analysis
  SOURCES
    ablation.cpp
    ecdf.cpp
    export/ioh.cpp
    export/tables.cpp
    export/trace.cpp
    importance.cpp
    objective.cpp
    output.cpp
    plot/grid.cpp
    plot/panel.cpp
    plot/scale.cpp
    plot/svg.cpp
    progress.cpp
    report/comparison_figures.cpp
    report/figures.cpp
    report/findings.cpp
    report/movement_figure.cpp
    report/page.cpp
    report/progress_figures.cpp
    report/settings_figures.cpp
    report/tables.cpp
    rerun.cpp
    stored_study.cpp
    wording.cpp
  PUBLIC cmatune_storage
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
