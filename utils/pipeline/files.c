// Reading and writing the user's files.
#include "utils/pipeline/files.h"

#include "utils/pipeline/temporaries.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, MAP_BYTES = 16 << 10, DRAIN_BYTES = 64 << 10, NOT_OPEN = -1 };

static bool report(Diagnostics *diagnostics, const char *action, const char *path, int error)
{
    diagnose(diagnostics, SEVERITY_ERROR, "cannot %s '%s': %s", action, path, strerror(error));
    return false;
}

bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool descriptor_read(Arena *arena, int descriptor, Text *text)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    size_t capacity = S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : READ_BYTES;
    char *data = arena_take(arena, capacity);
    for (size_t size = 0;;) {
        ssize_t count = read(descriptor, data + size, capacity - size);
        if (count <= 0) {
            *text = (Text){data, size};
            return count == 0;
        }
        size += (size_t)count;
        if (size == capacity)
            data = memcpy(arena_take(arena, capacity *= 2), data, size);
    }
}

bool file_read(Arena *arena, const char *path, Source *source, Diagnostics *diagnostics)
{
    bool is_standard = is_standard_stream(path);
    *source = (Source){is_standard ? "<stdin>" : path};
    int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = descriptor >= 0 && descriptor_read(arena, descriptor, &source->text);
    int error = errno;
    if (descriptor >= 0 && !is_standard)
        close(descriptor);
    return is_read || report(diagnostics, "read", source->name, error);
}

static void report_shrunken_file(int signal_number)
{
    (void)signal_number;
    static const char message[] = "error: the input file shrank while it was being read\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) != 0);
}

bool file_map(Arena *arena, const char *path, Source *source, Diagnostics *diagnostics)
{
    struct stat status;
    if (is_standard_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size < MAP_BYTES)
        return file_read(arena, path, source, diagnostics);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return report(diagnostics, "read", path, errno);
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    int error = errno;
    close(descriptor);
    signal(SIGBUS, report_shrunken_file);
    *source = (Source){path, {data, (size_t)status.st_size}, .is_mapped = true};
    return data != MAP_FAILED || report(diagnostics, "read", path, error);
}

bool folder_create(const char *path, Diagnostics *diagnostics)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST || report(diagnostics, "create", path, errno);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode);
}

Text file_identity(Arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    Text identity = text_copy(arena, text_of(resolved ? resolved : path));
    free(resolved);
    return identity;
}

// Links to folders are not followed, as they may form a loop.
bool folder_list(Arena *arena, const char *folder, const char *suffix, Strings *paths,
                 Diagnostics *diagnostics)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    bool is_listed = count >= 0 || report(diagnostics, "read", folder, errno);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *separator = text_ends_with(text_of(folder), "/") ? "" : "/";
        const char *path = text_format(arena, "%s%s%s", folder, separator, name).data;
        struct stat status;
        if (*name != '.' && text_ends_with(text_of(name), suffix) && !is_folder(path))
            VEC_PUSH(arena, paths, path);
        else if (*name != '.' && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            is_listed &= folder_list(arena, path, suffix, paths, diagnostics);
        free(entries[i]);
    }
    free((void *)entries);
    return is_listed;
}

Output output_to(const char *path)
{
    bool is_standard = is_standard_stream(path);
    return (Output){is_standard ? "<stdout>" : path,
                    .descriptor = is_standard ? STDOUT_FILENO : NOT_OPEN};
}

// The new file gets the old one's mode. A device or a pipe cannot be replaced, and is written to.
static int open_output(Output *output)
{
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);
    if (exists && access(output->path, W_OK) != 0)
        return NOT_OPEN;
    output->target = exists ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target)
        return NOT_OPEN;
    Buffer name = {0};
    put_format(&name, "%s.%ld.tmp%c", output->target, (long)getpid(), '\0');
    int descriptor = temporary_create(name.data);
    if (descriptor < 0)
        buffer_release(&name);
    else if (exists)
        fchmod(descriptor, old.st_mode & 07777);
    output->temporary = name.data;
    return descriptor;
}

static bool write_all(int descriptor, Text text)
{
    while (text.size > 0) {
        ssize_t count = write(descriptor, text.data, text.size);
        if (count < 0)
            return false;
        text = (Text){text.data + count, text.size - (size_t)count};
    }
    return true;
}

static void output_write(Output *output, Text text)
{
    if (!output->error && output->descriptor == NOT_OPEN)
        output->descriptor = open_output(output);
    if (!output->error && (output->descriptor == NOT_OPEN || !write_all(output->descriptor, text)))
        output->error = errno;
}

bool output_drain(Output *output)
{
    if (output->pending.size >= DRAIN_BYTES) {
        output_write(output, buffer_text(&output->pending));
        output->pending.size = 0;
    }
    return !output->error;
}

bool output_add(Output *output, Text text)
{
    if (text.size < DRAIN_BYTES) {
        put_text(&output->pending, text);
        return output_drain(output);
    }
    output_write(output, buffer_text(&output->pending));
    output->pending.size = 0;
    output_write(output, text);
    return !output->error;
}

static void close_output(Output *output)
{
    if (output->descriptor > STDERR_FILENO && close(output->descriptor) != 0 && !output->error)
        output->error = errno;
    output->descriptor = NOT_OPEN;
}

void output_discard(Output *output)
{
    close_output(output);
    if (output->temporary)
        temporary_remove(output->temporary);
    free(output->temporary);
    free(output->target);
    buffer_release(&output->pending);
}

bool output_commit(Output *output, Diagnostics *diagnostics)
{
    output_write(output, buffer_text(&output->pending));
    close_output(output);
    if (!output->error && output->temporary && rename(output->temporary, output->target) != 0)
        output->error = errno;
    output_discard(output);
    // A reader that has had enough, such as `head`, needs no message.
    if (output->error == EPIPE)
        return false;
    return !output->error || report(diagnostics, "write", output->path, output->error);
}

bool file_write(const char *path, Text text, Diagnostics *diagnostics)
{
    Output output = output_to(path);
    output_write(&output, text);
    return output_commit(&output, diagnostics);
}

bool file_replace(const Source *old, Text text, Diagnostics *diagnostics)
{
    Output output = output_to(old->name);
    output_write(&output, text);
    Arena arena = {0};
    Source now;
    bool is_read = file_read(&arena, old->name, &now, diagnostics);
    bool is_same = is_read && text_equal(now.text, old->text);
    arena_release(&arena);
    if (is_same)
        return output_commit(&output, diagnostics);
    output_discard(&output);
    if (is_read)
        diagnose(diagnostics, SEVERITY_ERROR, "'%s' was changed meanwhile, and is left as it is",
                 old->name);
    return false;
}

void diagnostics_flush(Diagnostics *diagnostics)
{
    write_all(STDERR_FILENO, buffer_text(&diagnostics->text));
    diagnostics->text.size = 0;
}
