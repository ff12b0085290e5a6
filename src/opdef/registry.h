/* registry.h: the dialects that a context knows. A built-in dialect's file is read when its name
 * is first met, and so is each of its ops, so start-up pays for none that the input does not use.
 * Lookups may load, so threads may share a registry only after tn_registry_read_all. */
#ifndef TENURE_OPDEF_REGISTRY_H
#define TENURE_OPDEF_REGISTRY_H

#include "base/diagnostic.h"
#include "base/map.h"
#include "opdef/opdef.h"

typedef struct {
    const char *dialect;
    Source source;
} DialectFile;

/* What is compiled into the library. The first file is the builtin dialect. */
typedef struct {
    const DialectFile *files;
    size_t file_count;
    const Hook *(*find_hook)(Text name);
} Builtins;

typedef struct {
    Text name;
    bool partial;          /* it has ops that no definition describes */
    const Hook *type_hook; /* reads and writes its types */
    VEC(Text) wrappers;    /* its types of the form !dialect.name<type> */
} Dialect;

typedef struct {
    Arena arena;
    Diagnostics *diagnostics;
    Builtins builtins;
    TextMap dialects, ops, resources, roles, functions;
    TextMap library; /* functions of C's library, which passes check but do not rely on */
    TextMap verbs;   /* from `family.verb` to an Effect; from `family` to one with no verb */
    VEC(const Resource *) chosen;  /* those with a test, in the order of their declaration */
    VEC(const Resource *) swept;   /* addressable, and named by an effect that has no target */
    VEC(const Resource *) freed;   /* those with an op that frees one buffer */
    VEC(const Resource *) emptied; /* users' own, and named by `frees anything` */
    TextMap pending;               /* built-in ops whose bodies may still have to be read */
    VEC(Text) pending_names;       /* the same, in the order of their files */
    bool has_users_files;
    TextMap foreign;            /* dialects that MLIR registers, whose ops users may define */
    VEC(const OpDef *) defined; /* an op that has been extended is here in each of its forms */
    uint32_t reading; /* files begun and not finished; above zero after memory ran out in one */
} Registry;

/* Each reads a definition file, which must outlive the registry. After an error it returns false,
 * and the file has defined nothing. A user's file may add to a dialect, and is trusted less. */
bool tn_registry_load(Registry *registry, const Source *source);
bool tn_registry_load_defaults(Registry *registry, const Source *source);
bool tn_registry_read_built_in(Registry *registry, const Source *source);

/* A copy of a user's definition, with the effects in `source`: statements in braces. It gets no
 * name in the registry. NULL after an error. */
OpDef *tn_registry_variant(Registry *registry, const OpDef *base, const Source *source);

/* After this, only tn_registry_any_op and a user's file change the registry. */
void tn_registry_read_all(Registry *registry);

/* These return NULL for a name that nothing defines. */
const Dialect *tn_registry_dialect(Registry *registry, Text name);
const OpDef *tn_registry_op(Registry *registry, Text name);
const OpDef *tn_registry_role(Registry *registry, const char *role);
const Resource *tn_registry_resource(Registry *registry, Text name);

/* What a file declares of the external function with this symbol name, as if it were an op with one
 * operand for each argument and one result for each result. */
const OpDef *tn_registry_function(const Registry *registry, Text name);

/* The same for a function of C's library, such as `malloc`. A call need not fit it. */
const OpDef *tn_registry_library_function(Registry *registry, Text name);

/* The op's definition, or one that holds only its name. */
const OpDef *tn_registry_any_op(Registry *registry, Text name);

/* Whether mlir-opt takes ops of this dialect without --allow-unregistered-dialect. */
bool tn_registry_is_registered(Registry *registry, Text dialect);

/* postponed.c: reads the built-in op of this name, if its dialect has left it for later. */
void tn_read_postponed(Registry *registry, Text name);

#endif
