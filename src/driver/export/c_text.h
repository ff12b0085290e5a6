/* c_text.h: what of a user's file can stand in a header that both C and C++ read. */
#ifndef TENURE_DRIVER_EXPORT_C_TEXT_H
#define TENURE_DRIVER_EXPORT_C_TEXT_H

#include "ir/types.h"

/* Whether it is an identifier that neither language, <stdint.h> nor the header itself has taken. */
bool tn_is_free_c_name(Text name);

/* Whether it has only letters, digits and underscores, and starts with a letter. */
bool tn_is_c_word(Text name);

/* The text with an underscore for each byte that could end a comment, or change its meaning. */
const char *tn_c_comment(Arena *arena, const char *text);

/* The type that lies in memory as an LLVM value of this one does, or NULL if C has none. */
const char *tn_c_scalar(Arena *arena, const Type *type, int64_t index_bits);

#endif
