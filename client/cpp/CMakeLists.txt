# saltern_client, the library, and saltern, the command.

saltern_library(saltern_client absl::statusor absl::time)
target_link_libraries(saltern_client PRIVATE saltern_proto absl::cord
                      absl::strings OpenSSL::SSL)
# For a project that adds this one as a subdirectory.
target_include_directories(saltern_client INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(saltern_client INTERFACE cxx_std_20)

set(service_config ${PROJECT_SOURCE_DIR}/client/service_config.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${service_config})
file(READ ${service_config} json)
file(CONFIGURE OUTPUT service_config.inc CONTENT "R\"json(@json@)json\"" @ONLY)
target_include_directories(saltern_client PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(saltern ${sources})
target_link_libraries(saltern PRIVATE saltern_client saltern_proto
                      absl::str_format OpenSSL::Crypto)
# Most of a short command's time goes on looking up symbols, library by library.
# This moves gRPC's dozens of small dependencies behind the ones that have them.
target_link_options(saltern PRIVATE LINKER:--as-needed)
target_compile_definitions(saltern PRIVATE SALTERN_VERSION="${PROJECT_VERSION}")

if(SALTERN_TESTS)
  add_executable(saltern_client_driver
                 ${PROJECT_SOURCE_DIR}/tests/clients/drivers/driver.cc)
  target_link_libraries(saltern_client_driver PRIVATE saltern_client
                        absl::strings)
endif()
