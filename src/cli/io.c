/* Reading inputs and writing outputs, with errors reported and dependencies noted. */
#include "cli/frame.h"

const char *io_path_key(Arena *arena, const char *path)
{
#if defined(_WIN32) || defined(__APPLE__)
    return path_lower_case(arena, path);
#else
    (void)arena;
    return path;
#endif
}

static const char *rename_to_spv(Arena *arena, const char *name, const char *extensions)
{
    if (!path_has_extension(arena, name, extensions))
        return name;
    return arena_printf(arena, "%.*s.spv", (int)(path_extension(name) - name), name);
}

const char *io_module_name(Arena *arena, const char *name)
{
    return rename_to_spv(arena, name, ".dxil .cso .bc");
}

const char *io_found_module_name(Arena *arena, const char *name)
{
    return rename_to_spv(arena, name, ".dxil .cso .spvasm");
}

bool io_is_apart(Cli *cli, const char *option, const StringVec *outputs)
{
    const char *path = cli_text(cli, option);
    if (!path || is_standard_stream(path))
        return true;
    const char *key = io_path_key(cli->arena, path);
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (strcmp(key, io_path_key(cli->arena, outputs->data[i])) == 0) {
            cli_error(cli, path, "'%s' names a file that is also an output", option);
            return false;
        }
    }
    return true;
}

bool io_list_folder(Cli *cli, const char *folder, const char *skipped, const char *extensions,
                    StringVec *names)
{
    StringVec all = {0};
    const char *culprit;
    FileError error = folder_walk(cli->arena, folder, skipped, &all, &culprit);
    for (uint32_t i = 0; i < all.count; i++)
        if (path_has_extension(cli->arena, all.data[i], extensions))
            vec_push(cli->arena, names, all.data[i]);
    if (error)
        cli_error(cli, culprit, "cannot read: %s", error);
    else if (!names->count)
        cli_error(cli, folder, "the folder holds no input (%s)", extensions);
    return !error && names->count;
}

bool io_read(Log *log, const char *path, spk_input *input)
{
    Text contents = {.arena = log->text.arena};
    FileError error =
        is_standard_stream(path) ? stream_read(&contents) : file_read(path, &contents);
    const char *name = is_standard_stream(path) ? "<stdin>" : path;
    *input = (spk_input){text_string(&contents), contents.size, name};
    if (error)
        log_error(log, name, "cannot read: %s", error);
    return !error;
}

static bool check_written(Log *log, const char *path, FileError error)
{
    if (error)
        log_error(log, is_standard_stream(path) ? "<stdout>" : path, "cannot write: %s", error);
    return !error;
}

bool io_write(Log *log, const char *path, const void *data, size_t size)
{
    return check_written(log, path,
                         is_standard_stream(path) ? stream_write(STREAM_OUTPUT, data, size)
                                                  : file_write(log->text.arena, path, data, size));
}

void cli_depend(Cli *cli, const char *path)
{
    vec_push(cli->arena, &cli->files_read, path);
}

bool cli_read(Cli *cli, const char *path, spk_input *input)
{
    cli_depend(cli, path);
    return io_read(&(Log){.text = {.arena = cli->arena}}, path, input);
}

bool cli_write(Cli *cli, const char *path, const void *data, size_t size)
{
    vec_push(cli->arena, &cli->files_written, path);
    return io_write(&(Log){.text = {.arena = cli->arena}}, path, data, size);
}

static bool stage(Log *log, const Output *output, StagedFile *staged)
{
    Arena *arena = log->text.arena;
    if (is_standard_stream(output->path))
        return true;
    FileError error = folder_make(arena, path_folder(arena, output->path));
    if (!error)
        error = file_stage(arena, output->path, output->data, output->size, staged);
    return check_written(log, output->path, error);
}

bool io_write_all(Log *log, const Output *outputs, uint32_t count)
{
    Arena *arena = log->text.arena;
    StagedFile *staged = arena_zeroed(arena, StagedFile, count);
    uint32_t staged_count = 0;
    while (staged_count < count && stage(log, &outputs[staged_count], &staged[staged_count]))
        staged_count++;

    bool written = staged_count == count;
    for (uint32_t i = 0; i < staged_count; i++) {
        const Output *output = &outputs[i];
        if (!written)
            file_discard(arena, &staged[i]);
        else if (is_standard_stream(output->path))
            written = io_write(log, output->path, output->data, output->size);
        else
            written = check_written(log, output->path, file_commit(arena, &staged[i]));
    }
    return written;
}

bool cli_write_all(Cli *cli, const Output *outputs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        vec_push(cli->arena, &cli->files_written, outputs[i].path);
    return io_write_all(&(Log){.text = {.arena = cli->arena}}, outputs, count);
}

ExitStatus cli_finish(Cli *cli, spk_status status, const char *path, spk_buffer *buffer)
{
    ExitStatus result = cli_status(status);
    if (status == SPK_OK && !cli_write_module(cli, path, buffer))
        result = STATUS_FAILED;
    spk_buffer_free(cli->context, buffer);
    return result;
}
