/* pass.c: what every pass may ask of its run. */
#include "pass/pass.h"

IndexMap tn_selected_units(const PassRun *run)
{
    IndexMap selected = {0};
    VEC_EACH(Unit *const, unit, run->units)
        *tn_index_map_slot(run->scratch, &selected, pointer_key(*unit)) = true;
    return selected;
}
