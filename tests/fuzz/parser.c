/* parser.c: any text is refused at a place, or else prints, in each form, as a fixed point. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run *run = shared_run();
    tn_module *module = parse_input(run, data, size);
    if (module) {
        /* The size picks the form that has locations, so that a crash needs only its input. */
        require_fixed_point(run, module, size % 2 ? TN_PRINT_LOCATIONS : 0);
        require_fixed_point(run, module, TN_PRINT_GENERIC | (size % 2 ? 0 : TN_PRINT_LOCATIONS));
    }
    tn_module_destroy(module);
    return 0;
}
