/* mutator.c: changes MLIR by whole words and lines. A change to bytes seldom leaves IR that parses,
 * so it would seldom reach the verifier, the printer or a pass. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { TRIES = 64 };

typedef struct {
    uint8_t *data;
    size_t size, max_size;
    unsigned seed;
} Input;

typedef struct {
    size_t start, size;
} Piece;

static bool is_in_word(uint8_t c)
{
    return isalnum(c) || (c && strchr("%^@#!_.$?", c));
}

static bool is_in_line(uint8_t c)
{
    return c != '\n';
}

/* The run of such bytes around a random place. It may be empty. */
static Piece random_piece(Input *input, bool (*belongs)(uint8_t c))
{
    size_t start = (size_t)rand_r(&input->seed) % input->size, end = start;
    while (start && belongs(input->data[start - 1]))
        start--;
    while (end < input->size && belongs(input->data[end]))
        end++;
    return (Piece){start, end - start};
}

static bool replace(Input *input, Piece old, Piece other)
{
    size_t size = input->size - old.size + other.size, rest = old.start + old.size;
    if (!input->size || size > input->max_size)
        return false;
    uint8_t *copy = malloc(input->size);
    memcpy(copy, input->data, input->size);
    memcpy(input->data + old.start, copy + other.start, other.size);
    memcpy(input->data + old.start + other.size, copy + rest, input->size - rest);
    free(copy);
    input->size = size;
    return true;
}

/* A word's sigil, or else whether it is a number, an op's name or some other word. */
static int kind_of(const Input *input, Piece word)
{
    const uint8_t *at = input->data + word.start;
    if (isalpha(*at))
        return memchr(at, '.', word.size) ? '.' : 'a';
    return isdigit(*at) ? '0' : *at;
}

static bool replace_word(Input *input)
{
    Piece old = random_piece(input, is_in_word);
    for (int i = 0; old.size && i < TRIES; i++) {
        Piece other = random_piece(input, is_in_word);
        if (other.size && other.start != old.start && kind_of(input, other) == kind_of(input, old))
            return replace(input, old, other);
    }
    return false;
}

static bool erase_line(Input *input)
{
    Piece line = random_piece(input, is_in_line);
    return line.size && replace(input, line, (Piece){0});
}

static bool repeat_line(Input *input)
{
    Piece line = random_piece(input, is_in_line);
    Piece place = {random_piece(input, is_in_line).start, 0};
    line.size += line.start + line.size < input->size;
    return replace(input, place, line);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static bool (*const CHANGES[])(Input *) = {replace_word, replace_word, replace_word, erase_line,
                                               repeat_line,  NULL,         NULL};
    Input input = {data, size, max_size, seed};
    bool (*change)(Input *) = CHANGES[rand_r(&input.seed) % (sizeof CHANGES / sizeof *CHANGES)];
    return size && change && change(&input) ? input.size : LLVMFuzzerMutate(data, size, max_size);
}
