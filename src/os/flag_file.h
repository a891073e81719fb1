/* Files of command-line words: response files, recipes and manifests. They may be in any encoding
 * that encoding_to_utf8 takes, with any line ends.
 *
 * White space parts the words, single or double quotes keep it in one, and a word that starts with
 * # begins a comment. A backslash is an ordinary character, as Windows' paths need, except before
 * a quote mark outside quotes, which is how Ninja writes an apostrophe. */
#ifndef SPVKIT_OS_FLAG_FILE_H
#define SPVKIT_OS_FLAG_FILE_H

#include "os/file.h"

/* Appends the file's words, and returns NULL or what is wrong with it. */
FileError response_file_split(Arena *arena, const void *data, size_t size, StringVec *words);

/* A recipe's first line. It is a comment to spirv-opt, whose files lack it and count as this. */
#define RECIPE_HEADER "# spvkit recipe"
#define RECIPE_VERSION "1"

/* The same, but a recipe has no inputs, so "--NAME VALUE" becomes "--NAME=VALUE". */
FileError recipe_file_split(Arena *arena, const void *data, size_t size, StringVec *flags);

/* A manifest's first line, which may be left out too. */
#define MANIFEST_HEADER "# spvkit manifest"
#define MANIFEST_VERSION "1"

typedef struct WordLine {
    uint32_t number; /* from 1 */
    StringVec words;
    FileError error;
} WordLine;

typedef VEC(WordLine) WordLineVec;

/* Appends the words of each line that has any. */
FileError manifest_file_split(Arena *arena, const void *data, size_t size, WordLineVec *lines);

/* Appends `word` in a form that is read back as one word. */
void flag_file_put(Text *text, const char *word);

#endif
