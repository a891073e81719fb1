/* bench_replace FROM TEMPORARY TO: what it costs any process to read a small file and replace
 * another with it safely. */
#define _DEFAULT_SOURCE

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char bytes[4096];
    int from = argc == 4 ? open(argv[1], O_RDONLY) : -1;
    if (from < 0)
        return 2;
    ssize_t size = read(from, bytes, sizeof bytes);
    int to = open(argv[2], O_WRONLY | O_CREAT | O_EXCL, 0666);
    return size < 0 || to < 0 || write(to, bytes, (size_t)size) != size || close(to) != 0 ||
           rename(argv[2], argv[3]) != 0;
}
