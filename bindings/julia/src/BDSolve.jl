"""
Batched Cholesky factorisation and symmetric eigendecomposition, through libbdsolve.

The `batched_` functions take `n × n × batch` arrays in host memory. [`BDSolve.Raw`](@ref) takes pointers, and
reaches the GPU.
"""
module BDSolve

using LinearAlgebra

export BatchedCholesky, batched_cholesky, batched_cholesky!
export batched_eigen, batched_eigen!, batched_eigvals, batched_eigvals!

include("raw.jl")
include("arrays.jl")
include("cholesky.jl")
include("eigen.jl")

end
