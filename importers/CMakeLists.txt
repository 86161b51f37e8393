pkg_check_modules(IMPORT_LIBS REQUIRED IMPORTED_TARGET libprotobuf-c libisal zlib libzstd libarchive)
find_path(JSMN_INCLUDE_DIR jsmn.h REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)

# proto/NAME.proto is included as <NAME.pb-c.h>.
file(GLOB protos CONFIGURE_DEPENDS proto/*.proto)
set(proto_sources "")
foreach(proto ${protos})
  get_filename_component(stem ${proto} NAME_WE)
  add_custom_command(
    OUTPUT ${GENERATED}/${stem}.pb-c.c ${GENERATED}/${stem}.pb-c.h
    COMMAND ${PROTOC_C} --c_out=${GENERATED} -I${CMAKE_CURRENT_SOURCE_DIR}/proto ${proto}
    DEPENDS ${protos})
  list(APPEND proto_sources ${GENERATED}/${stem}.pb-c.c ${GENERATED}/${stem}.pb-c.h)
endforeach()

list_stems(handler_list.inc *_handler.c HANDLER)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(importers STATIC ${sources} ${proto_sources})
target_link_libraries(importers PUBLIC store PkgConfig::IMPORT_LIBS)
target_include_directories(importers SYSTEM PUBLIC ${JSMN_INCLUDE_DIR})
