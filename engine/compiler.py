"""numba's compiler, less the work that the game's kernels do not need: most of a first start is spent here.

These classes extend numba's own, which is why requirements.txt bounds its version.
"""

from collections import Counter
from functools import cache
from types import SimpleNamespace
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import analysis, codegen, compiler, datamodel, ir, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass


class _Memoising:
    """A typing context that resolves each call once. numba asks again in every round of its inference."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._resolve = cache(
            lambda function, given, named: context.resolve_function_type(function, given, dict(named))
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, callee: Any, given: Any, named: dict[str, Any]) -> Any:
        return self._resolve(callee, tuple(given), tuple(named.items()))


@register_pass(mutates_CFG=True, analysis_only=False)
class _TypeInference(typed_passes.NopythonTypeInference):
    _name = f"{__name__}.type_inference"

    def run_pass(self, state: Any) -> Any:
        context, state.typingctx = state.typingctx, _Memoising(state.typingctx)
        try:
            return super().run_pass(state)
        finally:
            state.typingctx = context


class _Lower(lowering.Lower):
    def _find_singly_assigned_variable(self) -> None:
        """These need no place on the stack. numba finds only those that stay within one basic block."""
        assigned = [(a.target.name, label) for label, b in self.blocks.items() for a in b.find_insts(ir.Assign)]
        home, times = dict(assigned), Counter(name for name, _ in assigned)
        single = {name for name in home if times[name] == 1} - analysis.must_use_alloca(self.blocks)
        dominators = analysis.compute_cfg_from_blocks(self.blocks).dominators()
        for label, used in analysis.compute_use_defs(self.blocks).usemap.items():
            # Blocks are lowered in the order of their labels.
            single -= {name for name in used & single if home[name] >= label or home[name] not in dominators[label]}
        self._singly_assigned_vars = single
        self._blk_local_varmap: dict[str, Any] = {}


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = f"{__name__}.lowering"
    lowering_class = _Lower


class _WholeTuple(datamodel.models.TupleModel):
    """Passed as one value. numba would take a tuple of arrays apart at every call, into hundreds of arguments."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@datamodel.register_default(types.NamedTuple)
def _tuple_model(models: Any, kind: Any) -> Any:
    """A host program's own tuples stay as they are."""
    ours = kind.instance_class.__module__.startswith(f"{__package__}.")
    return (_WholeTuple if ours else datamodel.models.TupleModel)(models, kind)


class _KernelLibrary(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Only makes them small enough to link quickly. They are optimised in full once they have been."""
        module.data_layout = self._codegen._data_layout
        passes, builder = llvm.create_new_module_pass_manager(), self._codegen._pass_builder()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, builder)

    def _optimize_final_module(self) -> None:
        """Makes its helpers private to it, which lets LLVM inline them, and drop the arguments that they do not use."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()


class _HelperLibrary(_KernelLibrary):
    """A helper's code is only ever linked into kernels, so it is neither optimised with its callees nor assembled."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


# For code that makes no arrays. It has no closures, comprehensions or `with`, and no references to count or drop.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    _TypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    _Lowering,
    typed_passes.NoPythonBackend,
)


class KernelCompiler(compiler.Compiler):
    library: type[_KernelLibrary] = _KernelLibrary

    def define_pipelines(self) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        if self.state.flags.nrt:
            return super().define_pipelines()
        pipeline = PassManager("nopython")
        for step in _PASSES:
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]


class HelperCompiler(KernelCompiler):
    library = _HelperLibrary

    def define_pipelines(self) -> Any:
        # numba compiles a helper again for each caller whose options differ, so the wrapper is turned off only now.
        self.state.flags.no_cpython_wrapper = True
        return super().define_pipelines()


class InliningCompiler(HelperCompiler):
    def define_pipelines(self) -> Any:
        self.state.flags.forceinline = True  # only now, or numba would compile all that it calls a second time
        return super().define_pipelines()
