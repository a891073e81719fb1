/* The process that loads the driver. It serves comparisons until its parent goes. */
#include "jobs/verify/message.h"
#include "jobs/verify/verify.h"
#include "jobs/verify/vulkan/device.h"

typedef struct Worker {
    Context *context;
    Process parent;
    Device *device;
    Request request;
    char error[1024]; /* the last */
} Worker;

static void keep_error(void *user, const spk_diagnostic *diagnostic)
{
    Worker *worker = user;
    if (diagnostic->severity != SPK_ERROR)
        return;
    *worker->error = '\0';
    strncat(worker->error, diagnostic->message, sizeof worker->error - 1);
    for (char *c = worker->error; *c; c++)
        *c = harmless_character(*c);
}

static Message receive(Worker *worker)
{
    Message message;
    process_limit_life(0);
    if (message_receive(&worker->parent, &worker->context->arena, 0, &message) != RECEIVED_ALL)
        process_leave(0);
    return message;
}

static void send_step(void *user, const char *step)
{
    Worker *worker = user;
    process_limit_life(2 * worker->request.settings.timeout_seconds + 10);
    if (!message_send_string(&worker->parent, MESSAGE_STEP, step))
        process_leave(0);
}

static void send_search_skipped(void *user)
{
    Worker *worker = user;
    message_send_string(&worker->parent, MESSAGE_SEARCH_SKIPPED, "");
}

static void send_picture(void *user, const char *name, const void *png, size_t size)
{
    Worker *worker = user;
    Text data = {.arena = &worker->context->arena};
    text_append(&data, name, strlen(name) + 1);
    text_append(&data, png, size);
    message_send(&worker->parent, MESSAGE_PICTURE, data.data, data.size);
}

/* Only lavapipe reads these. Each shader runs on a few hundred invocations, so optimizing its
 * machine code costs far more than it saves; and on one thread, races have one outcome. */
static void tune_software_driver(void)
{
    process_default_variable("GALLIVM_PERF", "nopt");
    process_default_variable("LP_NUM_THREADS", "0");
}

static void open_device(Context *context, void *argument)
{
    Worker *worker = argument;
    Message choice = receive(worker);
    tune_software_driver();
    worker->device = device_open(context, choice.size ? choice.data : NULL);
    message_send_string(&worker->parent, MESSAGE_READY, spk_version());
}

static spk_given unpack_given(const Message *message)
{
    size_t start = strlen(message->data) + 1;
    if (start < 2 || start > message->size)
        process_leave(1);
    return (spk_given){(spk_given_kind)*message->data, message->data + 1, message->data + start,
                       message->size - start};
}

static void receive_request(Worker *worker)
{
    Request *request = &worker->request;
    *request = (Request){0};
    for (;;) {
        Message message = receive(worker);
        spk_input module = {.data = message.data, .size = message.size};
        Arena *arena = &worker->context->arena;
        switch (message.kind) {
        case MESSAGE_ENTRY_POINT: request->entry_point = message.data; break;
        case MESSAGE_GIVEN: vec_push(arena, &request->given, unpack_given(&message)); break;
        case MESSAGE_MODULE_A: vec_push(arena, &request->modules[SIDE_A], module); break;
        case MESSAGE_MODULE_B: vec_push(arena, &request->modules[SIDE_B], module); break;
        default:
            if (message.size != sizeof request->settings)
                process_leave(1);
            memcpy(&request->settings, message.data, message.size);
            return;
        }
    }
}

static void serve_request(Context *context, void *argument)
{
    static const MessageKind answers[] = {[SPK_UNDECIDED] = MESSAGE_UNDECIDED,
                                          [SPK_EQUAL] = MESSAGE_EQUAL,
                                          [SPK_DIFFERENT] = MESSAGE_DIFFERENT};
    Worker *worker = argument;
    context->error_count = 0;
    receive_request(worker);
    Observer observer = {worker, send_step, send_search_skipped, send_picture};
    Outcome outcome = verify_request(worker->device, &worker->request, &observer);
    message_send_string(&worker->parent, answers[outcome.verdict], outcome.report);
}

void verifier_serve(Context *context)
{
    Worker worker = {.context = context, .parent = process_join_parent()};
    context->on_diagnostic = keep_error;
    context->diagnostic_user = &worker;
    bool can_go_on = context_try(context, open_device, &worker) == SPK_OK;
    while (can_go_on) {
        ArenaMark mark = arena_mark(&context->arena);
        *worker.error = '\0';
        spk_status status = context_try(context, serve_request, &worker);
        can_go_on = !worker.device->is_lost && status != SPK_OUT_OF_MEMORY;
        if (status != SPK_OK && can_go_on)
            message_send_string(
                &worker.parent,
                status == SPK_INVALID_ARGUMENT ? MESSAGE_REFUSED : MESSAGE_UNDECIDED, worker.error);
        device_collect(worker.device);
        arena_release(&context->arena, mark);
        arena_reset(&context->scratch);
    }
    message_send_string(&worker.parent, MESSAGE_FINISHED, worker.error);
    process_leave(1);
}
