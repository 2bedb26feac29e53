"""Two more ways to compile a function, for the speed of the solver and of its compiling."""

from typing import Any

from ..jit import _HelperCompiler, helper_with, kernel_with


class _InliningCompiler(_HelperCompiler):
    def define_pipelines(self) -> Any:
        self.state.flags.forceinline = True  # only now, or numba would compile all that it calls a second time
        return super().define_pipelines()


inlined = helper_with(pipeline_class=_InliningCompiler)  # where a call costs more than the arithmetic
inner_kernel = kernel_with(no_cpython_wrapper=True)  # a large part that compiles once, and is only called `by_address`
