#include "base/names.h"

uint32_t names_number(Arena *arena, Names *names, const char *name)
{
    uint32_t hash = hash_bytes(name, strlen(name));
    HashSlot *slot = hash_first(&names->slots, hash);
    for (; slot->value; slot = hash_next(&names->slots, slot, hash)) {
        assert(names->all.data);
        if (strcmp(names->all.data[slot->value - 1], name) == 0)
            return slot->value - 1;
    }
    vec_push(arena, &names->all, name);
    hash_fill(&names->slots, slot, hash, names->all.count);
    return names->all.count - 1;
}
