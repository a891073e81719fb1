/* The caller's side of a comparison. No driver is ever loaded here, so whatever one does costs a
 * worker at most, and the next comparison starts another. */
#include "jobs/verify/message.h"
#include "jobs/verify/verify.h"

enum {
    DEFAULT_TIMEOUT_SECONDS = 60,
    DEFAULT_RENDER_SIZE = 16,
    MOST_TIMEOUT_SECONDS = 1000000,
    MOST_RENDER_SIZE = 1024,
    MOST_GROUPS = 65535,
    COMPARISONS_PER_WORKER = 1000 /* compilers in drivers leak */
};

#define DEFAULT_TOLERANCE 1e-4

struct spk_verifier {
    spk_allocator allocator;
    size_t size; /* with what the pointers below lead to, which follows */
    const char *program, *device, *entry_point;
    spk_input *given; /* each as a MESSAGE_GIVEN */
    size_t given_count;
    Settings settings;
    spk_picture_callback on_picture;
    void *user;
    Process worker;
    uint32_t comparisons; /* by this worker */
    bool is_busy;         /* still so after a job that failed midway */
};

static void stop_worker(spk_verifier *verifier)
{
    char ending[32];
    if (verifier->worker.is_open)
        process_stop(&verifier->worker, ending);
}

static const char *explain_silence(Context *context, spk_verifier *verifier, Received received,
                                   const char *step)
{
    char ending[32];
    process_stop(&verifier->worker, ending);
    if (received == RECEIVED_LATE)
        return arena_printf(&context->arena, "the driver was stopped after %u s of %s",
                            verifier->settings.timeout_seconds, step);
    return arena_printf(&context->arena, "the driver's process died (%s) while %s", ending, step);
}

static void start_worker(Context *context, void *argument)
{
    spk_verifier *verifier = argument;
    const char *arguments[] = {verifier->program, "verify", "--serve", NULL};
    stop_worker(verifier);
    if (!process_start(&context->arena, arguments, &verifier->worker))
        fail(context, SPK_UNSUPPORTED, "cannot start the worker '%s'", verifier->program);
    verifier->comparisons = 0;
    verifier->is_busy = true;

    Message answer;
    message_send_string(&verifier->worker, MESSAGE_OPEN, verifier->device);
    uint32_t seconds = MAX(verifier->settings.timeout_seconds, DEFAULT_TIMEOUT_SECONDS);
    Received received = message_receive(&verifier->worker, &context->arena, seconds, &answer);
    if (received != RECEIVED_ALL)
        fail(context, SPK_UNSUPPORTED, "%s",
             explain_silence(context, verifier, received, "opening a device"));
    if (answer.kind != MESSAGE_READY)
        fail(context, SPK_UNSUPPORTED, "%s", answer.data);
    if (strcmp(answer.data, spk_version()) != 0)
        fail(context, SPK_UNSUPPORTED, "the worker '%s' is spvkit %s, not %s", verifier->program,
             answer.data, spk_version());
    verifier->is_busy = false;
}

static uint32_t choose(Context *context, const char *name, uint32_t value, uint32_t usual,
                       uint32_t most)
{
    if (value > most)
        fail(context, SPK_INVALID_ARGUMENT, "%s cannot be more than %u", name, most);
    return value ? value : usual;
}

static Settings read_settings(Context *context, const spk_verifier_options *options)
{
    if (!(options->tolerance >= 0 && options->tolerance < 1))
        fail(context, SPK_INVALID_ARGUMENT, "the tolerance must be at least 0 and less than 1");
    Settings settings;
    memset(&settings, 0, sizeof settings); /* the padding is sent too */
    if (!(options->flags & SPK_VERIFY_EXACT))
        settings.tolerance = options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE;
    settings.timeout_seconds = choose(context, "the timeout", options->timeout_seconds,
                                      DEFAULT_TIMEOUT_SECONDS, MOST_TIMEOUT_SECONDS);
    settings.seed = options->seed;
    settings.rounds = options->rounds;
    for (uint32_t i = 0; i < 3; i++)
        settings.groups[i] = choose(context, "the workgroups", options->groups[i], 0, MOST_GROUPS);
    settings.render_size = choose(context, "the render size", options->render_size,
                                  DEFAULT_RENDER_SIZE, MOST_RENDER_SIZE);
    settings.is_pipeline = options->flags & SPK_VERIFY_AS_PIPELINE;
    settings.specializes = !(options->flags & SPK_VERIFY_DEFAULT_SPEC_CONSTANTS);
    settings.wants_pictures = options->on_picture != NULL;
    return settings;
}

static const char *keep_string(char **next, const char *string)
{
    size_t size = strlen(string) + 1;
    *next += size;
    return memcpy(*next - size, string, size);
}

static size_t packed_size(Context *context, const spk_given *given)
{
    if (given->kind < SPK_GIVEN_VALUE || given->kind > SPK_GIVEN_BUFFER || !given->name ||
        (given->size && !given->data))
        fail(context, SPK_INVALID_ARGUMENT, "a given input lacks its kind, its name or its data");
    if (given->size > MOST_RESOURCE_BYTES)
        fail(context, SPK_INVALID_ARGUMENT, "cannot set '%s': it has more than %d MiB", given->name,
             MOST_RESOURCE_BYTES >> 20);
    return 1 + strlen(given->name) + 1 + given->size;
}

static spk_input keep_given(char **next, const spk_given *given)
{
    char *start = *next;
    *(*next)++ = (char)given->kind;
    keep_string(next, given->name);
    if (given->size)
        memcpy(*next, given->data, given->size);
    *next += given->size;
    return (spk_input){.data = start, .size = (size_t)(*next - start)};
}

spk_verifier *verifier_create(Context *context, const spk_verifier_options *options)
{
    Settings settings = read_settings(context, options);
    const char *program = options->worker ? options->worker : "spvkit";
    const char *device = options->device ? options->device : "";
    const char *entry_point = options->entry_point ? options->entry_point : "";
    size_t size = sizeof(spk_verifier) + strlen(program) + strlen(device) + strlen(entry_point) + 3;
    if (options->given_count && !options->given)
        fail(context, SPK_INVALID_ARGUMENT, "the options count given inputs, but have none");
    for (size_t i = 0; i < options->given_count; i++)
        size += sizeof(spk_input) + packed_size(context, &options->given[i]);
    spk_verifier *verifier = context_allocate(context, size);
    *verifier = (spk_verifier){.allocator = context->allocator,
                               .size = size,
                               .on_picture = options->on_picture,
                               .user = options->user};
    memcpy(&verifier->settings, &settings, sizeof settings);
    verifier->given = (spk_input *)(verifier + 1);
    verifier->given_count = options->given_count;
    char *strings = (char *)(verifier->given + verifier->given_count);
    for (size_t i = 0; i < options->given_count; i++)
        verifier->given[i] = keep_given(&strings, &options->given[i]);
    verifier->program = keep_string(&strings, program);
    verifier->device = keep_string(&strings, device);
    verifier->entry_point = keep_string(&strings, entry_point);

    spk_status status = context_try(context, start_worker, verifier);
    if (status != SPK_OK) {
        verifier_destroy(verifier);
        fail_reported(context, status);
    }
    return verifier;
}

void verifier_destroy(spk_verifier *verifier)
{
    stop_worker(verifier);
    verifier->allocator.release(verifier->allocator.user, verifier, verifier->size);
}

/* A worker that dies meanwhile is noticed when its answer is awaited. */
static void send_request(spk_verifier *verifier, const Request *request, bool must_search)
{
    Process *worker = &verifier->worker;
    if (*verifier->entry_point)
        message_send_string(worker, MESSAGE_ENTRY_POINT, verifier->entry_point);
    for (size_t i = 0; i < verifier->given_count; i++)
        message_send(worker, MESSAGE_GIVEN, verifier->given[i].data, verifier->given[i].size);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        vec_foreach(const spk_input, module, &request->modules[side])
            message_send(worker, side == SIDE_A ? MESSAGE_MODULE_A : MESSAGE_MODULE_B, module->data,
                         module->size);
    verifier->settings.must_search = must_search;
    message_send(worker, MESSAGE_COMPARE, &verifier->settings, sizeof verifier->settings);
}

/* Sets `*may_search` if other inputs might fare better. */
static Outcome await_outcome(Context *context, spk_verifier *verifier, bool *may_search)
{
    const char *step = "preparing the inputs";
    for (;;) {
        Message message;
        Received received = message_receive(&verifier->worker, &context->arena,
                                            verifier->settings.timeout_seconds, &message);
        if (received != RECEIVED_ALL) {
            *may_search &= strcmp(step, "running A") == 0;
            return (Outcome){SPK_UNDECIDED, explain_silence(context, verifier, received, step)};
        }
        size_t name_size = strlen(message.data) + 1;
        switch (message.kind) {
        case MESSAGE_STEP: step = message.data; break;
        case MESSAGE_SEARCH_SKIPPED: *may_search = true; break;
        case MESSAGE_PICTURE:
            if (verifier->on_picture && name_size < message.size)
                verifier->on_picture(verifier->user, message.data, message.data + name_size,
                                     message.size - name_size);
            break;
        case MESSAGE_EQUAL: return (Outcome){SPK_EQUAL, message.data};
        case MESSAGE_DIFFERENT: return (Outcome){SPK_DIFFERENT, message.data};
        case MESSAGE_UNDECIDED: return (Outcome){SPK_UNDECIDED, message.data};
        case MESSAGE_REFUSED:
            verifier->is_busy = false;
            fail(context, SPK_INVALID_ARGUMENT, "%s", message.data);
        default: stop_worker(verifier); return (Outcome){SPK_UNDECIDED, message.data};
        }
    }
}

/* `*searches` says whether this is to search, and then whether another try could. */
static Outcome ask_once(Context *context, spk_verifier *verifier, const Request *request,
                        bool *searches)
{
    if (!verifier->worker.is_open || verifier->is_busy ||
        verifier->comparisons == COMPARISONS_PER_WORKER)
        start_worker(context, verifier);
    verifier->comparisons++;
    verifier->is_busy = true;
    send_request(verifier, request, *searches);
    *searches = false;
    Outcome outcome = await_outcome(context, verifier, searches);
    verifier->is_busy = false;
    return outcome;
}

Outcome verifier_ask(Context *context, spk_verifier *verifier, const Request *request)
{
    bool searches = false;
    Outcome seeded = ask_once(context, verifier, request, &searches);
    if (seeded.verdict != SPK_UNDECIDED || !searches)
        return seeded;
    Outcome searched = ask_once(context, verifier, request, &searches);
    return searched.verdict == SPK_UNDECIDED ? seeded : searched;
}
