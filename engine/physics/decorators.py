"""Two more ways to compile a function, for the speed of the solver and of its compiling."""

from ..jit import helper_with, kernel_with

inlined = helper_with(forceinline=True)  # for the innermost loop, where a call costs more than the arithmetic
inner_kernel = kernel_with(no_cpython_wrapper=True)  # a large part that compiles once, and is only called `by_address`
