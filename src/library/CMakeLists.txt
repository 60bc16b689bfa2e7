# Shared libraries, so that their users need none of what they are built from.
function(cmatune_library name source part)
  add_library(cmatune_${name} SHARED ${source})
  add_library(cmatune::${name} ALIAS cmatune_${name})
  target_include_directories(cmatune_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_compile_features(cmatune_${name} PUBLIC cxx_std_20)
  target_link_libraries(cmatune_${name} PRIVATE ${part})
  target_link_options(cmatune_${name} PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--gc-sections)
  set_target_properties(cmatune_${name} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH $ORIGIN
    INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

cmatune_library(optimizer optimizer.cpp cmatune_cma)
target_link_libraries(cmatune_optimizer INTERFACE Eigen3::Eigen)

cmatune_library(tuner tune.cpp cmatune_minimize)
target_link_libraries(cmatune_tuner INTERFACE cmatune_optimizer)
