/* heap.c: runs a compiled MLIR program's @main on an instrumented heap, and prints its result and
 * the heap's figures as a last line of JSON.
 *
 * Every buffer has pages of its own. In `guard` mode freed pages stay inaccessible, so a use after
 * free faults. In `reuse` mode they are handed out again at once, which exposes code that compares
 * the addresses of dead buffers. */
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_BUFFERS = 1 << 22, POISON = 0xA5 };
static const size_t HEAP_BYTES = (size_t)1 << 36;

typedef struct {
    char *start;
    size_t bytes, span;
    bool live;
} Buffer;

static bool reuses;
static char *heap, *heap_top;
static Buffer buffers[MAX_BUFFERS]; /* in order of address */
static Buffer *freed[MAX_BUFFERS];  /* those that may be handed out again */
static size_t buffer_count, freed_count;
static size_t allocs, frees, live_bytes, peak_bytes;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* What --finalize-memref-to-llvm=use-generic-functions calls. */
void *_mlir_memref_to_llvm_alloc(size_t bytes);
void _mlir_memref_to_llvm_free(void *pointer);

static _Noreturn void fault(const char *what)
{
    dprintf(STDERR_FILENO, "fault: %s\n", what);
    _exit(1);
}

static void protect(const Buffer *buffer, int access)
{
    if (mprotect(buffer->start, buffer->span, access) != 0)
        fault("too many live buffers to track");
}

static Buffer *buffer_at(const char *address)
{
    if (address < heap || address >= heap_top)
        return NULL;
    size_t low = 0, high = buffer_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (buffers[middle].start <= address)
            low = middle;
        else
            high = middle;
    }
    return &buffers[low];
}

static Buffer *take_buffer(size_t span)
{
    for (size_t i = freed_count; i-- > 0;) {
        Buffer *buffer = freed[i];
        if (buffer->span == span) {
            memmove(&freed[i], &freed[i + 1], (--freed_count - i) * sizeof(Buffer *));
            return buffer;
        }
    }
    if (buffer_count == MAX_BUFFERS || span > (size_t)(heap + HEAP_BYTES - heap_top))
        fault("the heap is exhausted");
    buffers[buffer_count] = (Buffer){.start = heap_top, .span = span};
    heap_top += span;
    return &buffers[buffer_count++];
}

void *_mlir_memref_to_llvm_alloc(size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    pthread_mutex_lock(&mutex);
    Buffer *buffer = take_buffer((bytes / page + 1) * page);
    buffer->bytes = bytes;
    buffer->live = true;
    allocs++;
    live_bytes += bytes;
    if (live_bytes > peak_bytes)
        peak_bytes = live_bytes;
    protect(buffer, PROT_READ | PROT_WRITE);
    memset(buffer->start, POISON, bytes);
    pthread_mutex_unlock(&mutex);
    return buffer->start;
}

void _mlir_memref_to_llvm_free(void *pointer)
{
    pthread_mutex_lock(&mutex);
    Buffer *buffer = buffer_at(pointer);
    if (!buffer || buffer->start != pointer)
        fault("free of memory that is not a heap buffer");
    if (!buffer->live)
        fault("double free");
    buffer->live = false;
    frees++;
    live_bytes -= buffer->bytes;
    protect(buffer, PROT_NONE);
    madvise(buffer->start, buffer->span, MADV_DONTNEED);
    if (reuses)
        freed[freed_count++] = buffer;
    pthread_mutex_unlock(&mutex);
}

static void on_segfault(int signal_number, siginfo_t *info, void *context)
{
    (void)signal_number;
    (void)context;
    fault(buffer_at(info->si_addr) ? "use after free" : "invalid memory access");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fault("usage: checked-heap PROGRAM.so guard|reuse");
    reuses = strcmp(argv[2], "reuse") == 0;
    heap = mmap(NULL, HEAP_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED)
        fault("cannot reserve address space");
    heap_top = heap;

    void *program = dlopen(argv[1], RTLD_NOW);
    int64_t (*entry)(void) = program ? (int64_t(*)(void))dlsym(program, "main") : NULL;
    if (!entry)
        fault(dlerror());
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_segfault, .sa_flags = SA_SIGINFO},
              NULL);
    int64_t result = entry();

    printf("\n{\"result\": %" PRId64 ", \"allocs\": %zu, \"leaks\": %zu, \"peak\": %zu}\n", result,
           allocs, allocs - frees, peak_bytes);
    fflush(stdout);
    /* The async runtime's threads may still be running, so no destructor may run. */
    _exit(0);
}
