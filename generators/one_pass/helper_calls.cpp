#include "one_pass/helper_calls.h"

#include <set>

// Halide's public interface has neither calls of unknown types nor addresses, so this file alone uses its
// internal one.

namespace bromide::halide {

using namespace Halide;
using namespace Halide::Internal;

namespace {

constexpr const char* address_marker = "bromide_address_of";

/// Runs when Halide has worked out each element's index. It turns a marked load into the buffer's address
/// plus that index, and gives the kernel the buffer's address as one more argument.
class AddressResolver : public IRMutator {
protected:
    using IRMutator::visit;

    Expr visit(const Call* call) override {
        if (call->name != address_marker) {
            return IRMutator::visit(call);
        }
        const Load* load = call->args.at(0).as<Load>();
        _halide_user_assert(load != nullptr) << "address_of takes one element, not " << call->args[0];
        buffers_.insert(load->name);
        return Variable::make(UInt(64), load->name + ".address") +
               cast<uint64_t>(load->index) * load->type.bytes();
    }

    Stmt visit(const For* loop) override {
        if (in_kernel_ || !is_gpu(loop->for_type)) {
            return IRMutator::visit(loop);
        }
        in_kernel_ = true;
        Stmt kernel = IRMutator::visit(loop);
        in_kernel_ = false;
        for (const std::string& name : std::exchange(buffers_, {})) {
            const Expr buffer = Variable::make(type_of<halide_buffer_t*>(), name + ".buffer");
            const Expr address = Call::make(UInt(64), Call::buffer_get_device, {buffer}, Call::Extern);
            kernel = LetStmt::make(name + ".address", address, kernel);
        }
        return kernel;
    }

private:
    std::set<std::string> buffers_;
    bool in_kernel_ = false;
};

}  // namespace

Expr call_helper(const std::string& name, Type result, const std::vector<Expr>& arguments) {
    return Call::make(result, "bromide_" + name, arguments, Call::Extern);
}

Expr address_of(const Expr& element) {
    return Call::make(UInt(64), address_marker, {element}, Call::Extern);
}

void resolve_addresses(Pipeline pipeline) {
    pipeline.add_custom_lowering_pass(new AddressResolver);
}

}  // namespace bromide::halide
