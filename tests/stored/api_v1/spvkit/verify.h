/* Checking that two modules compute the same, by running both on a Vulkan device. */
#ifndef SPVKIT_VERIFY_H
#define SPVKIT_VERIFY_H

#include "optimize.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spk_verdict {
    SPK_UNDECIDED = 0, /* could not be run, wrote nothing, or differs from itself */
    SPK_EQUAL = 1,
    SPK_DIFFERENT = 2
} spk_verdict;

enum {
    SPK_VERIFY_EXACT = 1 << 0, /* floats must be equal, and no difference is excused */
    SPK_VERIFY_DEFAULT_SPEC_CONSTANTS = 1 << 1, /* never specialize */
    SPK_VERIFY_AS_PIPELINE = 1 << 2             /* the entry points of a lone module run together */
};

/* `name` is a file name such as "color0-a.png". Both it and `png` are valid during the call. */
typedef void (*spk_picture_callback)(void *user, const char *name, const void *png, size_t size);

typedef struct spk_verifier_options {
    size_t size; /* of this structure; in the other fields zero means the default */

    /* The driver runs in another process, started as `WORKER verify --serve`. This is spvkit of
     * the same version, or any program that then calls spk_verify_serve. The default is to look
     * for spvkit on the PATH. */
    const char *worker;
    const char *device;      /* an index, or part of a name */
    const char *entry_point; /* the only one to run, by name */
    uint32_t flags;
    uint32_t timeout_seconds; /* for one step of the driver */
    uint32_t seed;
    uint32_t rounds;      /* how many sets of inputs to try */
    uint32_t groups[3];   /* workgroups to launch */
    uint32_t render_size; /* in pixels a side */
    double tolerance;     /* relative, for floats */
    spk_picture_callback on_picture;
    void *user;
} spk_verifier_options;

/* Keeps a worker and its device for any number of comparisons. One thread may use it at a time. */
typedef struct spk_verifier spk_verifier;

/* `options` is copied, and may be NULL. Without a device the status is SPK_UNSUPPORTED. */
SPK_API spk_status spk_verifier_create(spk_context *context, const spk_verifier_options *options,
                                       spk_verifier **verifier);
SPK_API void spk_verifier_destroy(spk_verifier *verifier);

/* Compares the module or pipeline `a` with `b`; the stages may come in any order. SPK_OK means that
 * there is a verdict, even after a crash of the driver. `report` explains it to a person, the
 * first line in short. */
SPK_API spk_status spk_verify(spk_context *context, spk_verifier *verifier, const spk_input *a,
                              size_t a_count, const spk_input *b, size_t b_count,
                              spk_verdict *verdict, spk_buffer *report);

/* spk_optimize, and then spk_verify on its input and output. A difference fails the job with
 * SPK_INVALID_OUTPUT and an error that names the first pass to change the behaviour. SPK_UNDECIDED
 * comes with a warning, and with the output. */
SPK_API spk_status spk_optimize_verified(spk_context *context, spk_verifier *verifier,
                                         const spk_recipe *recipe, const spk_input *input,
                                         spk_buffer *output, spk_verdict *verdict);

/* Acts as a worker on the standard streams, and ends the process when its verifier has gone. */
SPK_API void spk_verify_serve(void);

#ifdef __cplusplus
}
#endif

#endif
