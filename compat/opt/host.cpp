#include "opt/host.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <cerrno>
#include <mutex>
#include <unistd.h>
#endif

namespace spvkit
{

#ifdef _WIN32

static std::string narrow(const wchar_t *wide)
{
    std::string text(WideCharToMultiByte(CP_UTF8, 0, wide, -1, nullptr, 0, nullptr, nullptr), '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text.data(), static_cast<int>(text.size()), nullptr,
                        nullptr);
    return text.c_str();
}

std::string options_variable()
{
    const wchar_t *words = _wgetenv(L"SPVKIT_OPTIONS");
    return words ? narrow(words) : "";
}

static std::FILE *open_file(const std::string &path)
{
    std::wstring wide(path.size() + 1, L'\0');
    MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
    return _wfopen(wide.c_str(), L"rb");
}

static std::string program_name()
{
    wchar_t wide[4096] = {};
    GetModuleFileNameW(nullptr, wide, 4095);
    std::string path = narrow(wide), name = path.substr(path.find_last_of("\\/") + 1);
    return name.substr(0, name.rfind('.'));
}

// MinGW has no std::mutex before GCC 13.
static SRWLOCK mutex = SRWLOCK_INIT;

Lock::Lock()
{
    AcquireSRWLockExclusive(&mutex);
}

Lock::~Lock()
{
    ReleaseSRWLockExclusive(&mutex);
}

#else

std::string options_variable()
{
#ifdef __linux__
    const char *words = secure_getenv("SPVKIT_OPTIONS");
#else
    const char *words = issetugid() ? nullptr : std::getenv("SPVKIT_OPTIONS");
#endif
    return words ? words : "";
}

static std::FILE *open_file(const std::string &path)
{
    return std::fopen(path.c_str(), "rb");
}

static std::string program_name()
{
#ifdef __linux__
    return program_invocation_short_name;
#else
    return getprogname();
#endif
}

static std::mutex mutex;

Lock::Lock()
{
    mutex.lock();
}

Lock::~Lock()
{
    mutex.unlock();
}

#endif

std::optional<std::string> read_file(const std::string &path)
{
    std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(open_file(path), std::fclose);
    if (!file)
        return std::nullopt;
    std::string contents;
    char chunk[4096];
    while (size_t size = std::fread(chunk, 1, sizeof chunk, file.get()))
        contents.append(chunk, size);
    return std::ferror(file.get()) ? std::nullopt : std::optional(contents);
}

bool host_ignores_failure()
{
    return program_name() == "glslang" || program_name() == "glslangValidator";
}

} // namespace spvkit
