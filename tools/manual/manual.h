/* The files that describe the program to man, bash and zsh. */
#ifndef SPVKIT_TOOLS_MANUAL_H
#define SPVKIT_TOOLS_MANUAL_H

#include "cli/frame.h"

void write_man_page(Text *text);
void write_bash_completion(Text *text);
void write_zsh_completion(Text *text);

#endif
