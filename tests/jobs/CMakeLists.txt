set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Jobs.RunUnderSlurm COMMAND ${here}/slurm_test.sh $<TARGET_FILE:cmatune>)
add_test(NAME Jobs.RunFromAPrefix COMMAND ${here}/install_test.sh ${PROJECT_BINARY_DIR} prefix
  $<$<BOOL:${CMATUNE_SANITIZE}>:-fsanitize=address,undefined>)
add_test(NAME Jobs.RunFromTheDeb COMMAND ${here}/install_test.sh ${PROJECT_BINARY_DIR} deb)
add_test(NAME Jobs.RunAcrossTwoHosts COMMAND ${here}/hosts_test.sh $<TARGET_FILE:cmatune>)
add_test(NAME Jobs.FollowTheGuide COMMAND ${here}/guide_test.sh ${PROJECT_BINARY_DIR})
add_test(NAME Jobs.SayWhatToDoOnAnOldSystem COMMAND ${here}/packages_test.sh)
add_test(NAME Jobs.TunePycma COMMAND ${here}/pycma_test.sh $<TARGET_FILE:cmatune>)
add_test(NAME Source.GeneralPartsKnowNoTarget COMMAND ${here}/layers_test.sh)
set_tests_properties(Jobs.RunUnderSlurm Jobs.RunFromAPrefix Jobs.RunFromTheDeb
  Jobs.RunAcrossTwoHosts Jobs.FollowTheGuide Jobs.SayWhatToDoOnAnOldSystem Jobs.TunePycma
  PROPERTIES LABELS jobs SKIP_RETURN_CODE 77 TIMEOUT 400)
# Each writes the build folder's install manifest.
set_tests_properties(Jobs.RunFromAPrefix Jobs.RunFromTheDeb Jobs.FollowTheGuide
  PROPERTIES RESOURCE_LOCK install)
