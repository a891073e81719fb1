/* Operations on resources that may come from another library; see passed_resources.h. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_TEMPLATES_H
#define SPVKIT_JOBS_DXIL_LOWER_TEMPLATES_H

#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

/* Has the handler emit the operation into a template, and calls that. */
Id dx_call_template(Translator *t, DxCall *call, DxHandler *handler);

void dx_mark_placeholder(Translator *t, const Resource *resource, ResourceView view, Id variable);

/* Offers the resources that this module may pass to others. */
void dx_offer_resources(Translator *t);

#endif
