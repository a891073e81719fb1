#include "cli/frame.h"

const Command *const command_table[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL};
