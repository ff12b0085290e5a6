// embed.cpp: Tenure from C++. It plans a function's buffers, proves the result, and prints it.
//
// The library is C, so no exception may leave a callback. Statuses become exceptions outside it.
#include <tenure.h>

#include <iostream>
#include <memory>
#include <new>
#include <stdexcept>
#include <string_view>

namespace
{

constexpr std::string_view TEXT = R"(
func.func @cube(%in: memref<64x64xf32>, %out: memref<64x64xf32>) {
  %square = memref.alloc() : memref<64x64xf32>
  linalg.mul ins(%in, %in : memref<64x64xf32>, memref<64x64xf32>) outs(%square : memref<64x64xf32>)
  linalg.mul ins(%in, %square : memref<64x64xf32>, memref<64x64xf32>) outs(%out : memref<64x64xf32>)
  return
})";

// A context owns its modules and pipelines, so it alone needs a smart pointer.
using Context = std::unique_ptr<tn_context, decltype(&tn_context_destroy)>;

Context create_context()
{
    Context context(tn_context_create(nullptr), tn_context_destroy);
    if (!context)
        throw std::bad_alloc();
    auto complain = [](void *, const tn_diagnostic *diagnostic) noexcept {
        std::cerr << "line " << diagnostic->line << ": " << diagnostic->message << '\n';
    };
    tn_context_set_handler(context.get(), complain, nullptr);
    return context;
}

void require(tn_status status)
{
    if (status == TN_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (status != TN_OK)
        throw std::runtime_error(status == TN_INVALID ? "the input is refused" : "cannot write");
}

void print(const tn_module *module, std::ostream &stream)
{
    auto put = [](void *user, const char *bytes, size_t size) noexcept {
        auto &target = *static_cast<std::ostream *>(user);
        return target.write(bytes, static_cast<std::streamsize>(size)).good();
    };
    require(tn_module_print(module, 0, put, &stream));
}

void plan(std::string_view text)
{
    Context context = create_context();
    tn_module *module = nullptr;
    require(tn_module_parse(context.get(), "cube.mlir", text.data(), text.size(), &module));

    tn_pipeline *passes = nullptr;
    require(tn_pipeline_create(context.get(), &passes));
    require(tn_pipeline_add(passes, "tenure-pipeline", nullptr));
    require(tn_pipeline_run(passes, module));

    tn_check_totals totals{};
    require(tn_module_check(module, nullptr, nullptr, &totals));
    print(module, std::cout);
    std::cout << "// " << totals.faults << " faults, " << totals.unproved << " unproved\n";
}

} // namespace

int main()
{
    try {
        plan(TEXT);
        return 0;
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
