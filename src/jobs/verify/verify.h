/* What a comparison is given and what it answers, on either side of the worker's boundary. */
#ifndef SPVKIT_JOBS_VERIFY_VERIFY_H
#define SPVKIT_JOBS_VERIFY_VERIFY_H

#include "format/binary/binary.h"
#include "spvkit/verify.h"

enum {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
};

enum {
    MOST_RESOURCE_BYTES = 1 << 27 /* of one comparison together */
};

/* The numbers of spk_verifier_options, with defaults filled in but for `rounds` and `groups`. */
typedef struct Settings {
    double tolerance; /* zero for an exact comparison */
    uint32_t timeout_seconds, seed, rounds, groups[3], render_size;
    bool specializes, is_pipeline, wants_pictures;
    bool must_search; /* for inputs, since the seeded ones led to no verdict */
} Settings;

typedef struct Request {
    Settings settings;
    const char *entry_point;            /* NULL for all */
    VEC(spk_input) modules[SIDE_COUNT]; /* binary SPIR-V */
    VEC(spk_given) given;
} Request;

static inline void request_add(Arena *arena, Request *request, uint32_t side, Words words)
{
    spk_input module = {.data = words.data, .size = words.count * sizeof *words.data};
    vec_push(arena, &request->modules[side], module);
}

typedef struct Outcome {
    spk_verdict verdict;
    const char *report;
} Outcome;

/* Names in a report come from the user's module, and must not steer a terminal or forge a line. */
static inline char harmless_character(char c)
{
    return (char)((uint8_t)c < ' ' || c == 0x7F ? '?' : c);
}

/* Hears from a comparison while it goes on. */
typedef struct Observer {
    void *user;
    void (*on_step)(void *user, const char *step); /* as in "running B" */
    void (*on_search_skipped)(void *user); /* asking again with `must_search` would make one */
    spk_picture_callback on_picture;
} Observer;

typedef struct Device Device;

/* Runs in the worker. What cannot be run fails with an error that says why. */
Outcome verify_request(Device *device, const Request *request, const Observer *observer);

spk_verifier *verifier_create(Context *context, const spk_verifier_options *options);
void verifier_destroy(spk_verifier *verifier);

/* Has the worker compare `request->modules`, with the verifier's settings. */
Outcome verifier_ask(Context *context, spk_verifier *verifier, const Request *request);

/* In blame.c. Compares a module with what `recipe` made of it, and reports all but equality. */
spk_verdict verifier_check_recipe(Context *context, spk_verifier *verifier,
                                  const spk_recipe *recipe, Words original, Words optimized);

NORETURN void verifier_serve(Context *context);

#endif
