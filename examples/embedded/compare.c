/* compare.c: calls the network as firmware would, and compares its scores with the unplanned ones.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "cnn.h"
#include "unplanned.h"

enum { SIDE = 24, AREA = SIDE * SIDE, STROKES = 4 };

static const char *const NAMES[STROKES] = {"across", "down", "falling", "rising"};

static float image[SIDE][SIDE];
static _Alignas(classify_OUT_ALIGNMENT) float scores[STROKES];

/* A bright stroke on a faint pattern. */
static void draw(int stroke)
{
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool is_on[STROKES] = {y == SIDE / 2, x == SIDE / 2, x == y, x + y == SIDE - 1};
            image[y][x] = (float)is_on[stroke] + (float)((x * 7 + y * 13) % 10) / 50;
        }
    }
}

static void classify_image(void)
{
    tenure_memref32_4d_float in = {*image, *image, 0, {1, SIDE, SIDE, 1}, {AREA, SIDE, 1, 1}};
    tenure_memref32_2d_float out = {scores, scores, 0, {1, STROKES}, {STROKES, 1}};
    _mlir_ciface_classify(&in, &out);
}

static bool unplanned_network_agrees(void)
{
    tenure_memref64_4d_float in = {*image, *image, 0, {1, SIDE, SIDE, 1}, {AREA, SIDE, 1, 1}};
    tenure_memref64_2d_float out;
    _mlir_ciface_unplanned(&out, &in);
    bool agrees = true;
    for (int i = 0; i < STROKES; i++)
        agrees &= out.aligned[i] == scores[i];
    free(out.allocated);
    return agrees;
}

int main(void)
{
    printf("arena: %d bytes; stack slots: %d bytes\n", classify_ARENA_SIZE,
           classify_STACK_SLOTS_SIZE);
    for (int stroke = 0; stroke < STROKES; stroke++) {
        draw(stroke);
        classify_image();
        if (!unplanned_network_agrees()) {
            fprintf(stderr, "the scores for '%s' differ\n", NAMES[stroke]);
            return EXIT_FAILURE;
        }
        int best = 0;
        for (int i = 1; i < STROKES; i++)
            best = scores[i] > scores[best] ? i : best;
        printf("drew '%s', saw '%s'; the unplanned scores are equal\n", NAMES[stroke], NAMES[best]);
    }
    return EXIT_SUCCESS;
}
