/* workspace/executeCommand. A command's handler gets its one argument as its parameters. */
#include "lsp/commands/handlers.h"
#include "lsp/features/handlers.h"

static const struct {
  const char *name;
  Handler *handler;
} COMMANDS[] = {
    {"hipls.portFile", execute_port_file}, {"hipls.portWorkspace", execute_port_workspace},
    {"hipls.undo", execute_undo},          {"hipls.setTarget", execute_set_target},
    {"hipls.report", execute_report},      {"hipls.applyAction", execute_apply_action},
    {"hipls.doctor", execute_doctor},      {"hipls.portAndBuild", execute_port_and_build},
    {"hipls.compare", execute_compare},
};

void put_command_names(JsonWriter *out, const char *key) {
  begin_array(out, key);
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) put_string(out, NULL, str_from(COMMANDS[i].name));
  end_array(out);
}

void on_execute_command(LspCall *call) {
  Str name = json_str(json_at(call->params, "command"));
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    if (!str_is(name, COMMANDS[i].name)) continue;
    call->progress_token = json_at(call->params, "workDoneToken");
    call->params = json_array_get(json_at(call->params, "arguments"), 0);
    if (!call->params || json_is_null(call->params) || json_is_object(call->params))
      COMMANDS[i].handler(call);
    else
      call_fail(call, ERROR_INVALID_PARAMS, "the argument of %s must be an object", name.ptr);
    return;
  }
  call_fail(call, ERROR_INVALID_PARAMS, "hipls has no command \"%s\"", name.ptr);
}
