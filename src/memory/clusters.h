/* clusters.h: which buffers are linked through memory, so that no single name tells their lifetime.
 *
 * A cluster is a set of containers, with every root that may be
 * stored in one, may have been loaded from one, or is needed where its name is out of scope:
 *
 *     %list = memref.alloc() : memref<8xmemref<?xf32>>       a member: a container
 *     %a = memref.alloc(%n)                                  a member: it is stored
 *     memref.store %a, %list[%i]
 *     %b = memref.load %list[%j]                             a member: it is loaded
 *     %c = memref.alloc(%n)                                  no member: it is never stored
 *     %m = arith.select %p, %b, %c                           a member: it may be %b
 *
 * Members are united as in Steensgaard's analysis, in near-linear time. The invariant is that a
 * stored buffer can be reached only through members of its cluster. Whatever breaks it makes the
 * cluster lost.
 *
 * At most one cluster of a function is its interface: the one with the containers that it is given
 * and the members that it returns. Its summary says which arguments and results join that cluster,
 * and each call unites these in the caller. All others end with the function. */
#ifndef TENURE_MEMORY_CLUSTERS_H
#define TENURE_MEMORY_CLUSTERS_H

#include "memory/model.h"

enum {
    CLUSTER_IS_LOST = 1 << 0,
    CLUSTER_IS_FREED_BY_HAND = 1 << 1, /* The program frees what it loads. */
    CLUSTER_IS_EXPOSED = 1 << 2,       /* Unseen code may go on using a member. */
    CLUSTER_IS_WRITTEN = 1 << 3,       /* A container is made, or stored to. */
    CLUSTER_HAS_GLOBAL = 1 << 4,       /* Some container is a global. */
    CLUSTER_MAY_SHARE = 1 << 5,        /* A buffer may be in two places, or belong elsewhere. */
    CLUSTER_FIRST_FREE_TRAIT = 1 << 6, /* From here on, the bits are for a pass to define. */
};

typedef struct {
    ClusterSummary summary; /* with all that its callees do to it */
    OpId culprit;           /* If it is lost: the op that lets it out of sight, or none. */
    bool is_interface;
    bool shares_containers; /* A container is among the function's arguments or results. */
    Indices members;
    OpIds stores, calls; /* Each is in the order of times. */
} Cluster;

typedef struct {
    Model *model;
    VEC(Cluster) all;
    uint32_t *of_root; /* by root: its cluster's place, plus one; or 0 if it is no member */
} Clusters;

/* Whether the unit, which may be NULL, has a container among its values. */
bool tn_has_containers(const Unit *body);

/* The model's program must be FOR_DEALLOCATION, with its graph still in place. */
Clusters tn_find_clusters(Model *model);

/* Adds the function's interface to its summary. */
void tn_summarize_clusters(const Clusters *clusters);

void tn_lose_cluster(Cluster *cluster, OpId culprit);

/* The container that the root is loaded from, or 0. */
uint32_t tn_loaded_from(const Model *model, uint32_t root);

/* Whether the root is a call's result that is a member of its callee's interface. */
bool tn_is_interface_result(const Model *model, uint32_t root);

static inline bool root_is_container(const Model *model, uint32_t root)
{
    return type_is_container(value_type(model->unit, root_at(model->roots, root)->value));
}

static inline Cluster *cluster_of(const Clusters *clusters, uint32_t root)
{
    return clusters->of_root[root] ? &clusters->all.at[clusters->of_root[root] - 1] : NULL;
}

/* The global that a root names, or none. */
OpRef tn_global_of(const Model *model, uint32_t root);

#endif
