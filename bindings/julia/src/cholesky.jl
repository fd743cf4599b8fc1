"""
    BatchedCholesky

The result of [`batched_cholesky`](@ref). `F[k]` is the `Cholesky` of matrix `k`, and `F.info[k]` is 0 or its first
bad pivot. `F \\ B` and `ldiv!(F, B)` solve for `B` of size `n × nrhs × batch`, or `n × batch` for one right-hand
side each. A single factor serves a batch of any length.
"""
struct BatchedCholesky{T,S<:Batch{T}}
    factors::S
    uplo::Symbol
    info::Vector{Cint}
end

Base.length(F::BatchedCholesky) = length(F.info)
Base.lastindex(F::BatchedCholesky) = length(F)
Base.getindex(F::BatchedCholesky, k::Integer) = Cholesky(view(F.factors, :, :, k), F.uplo, F.info[k])
Base.iterate(F::BatchedCholesky, k = 1) = k > length(F) ? nothing : (F[k], k + 1)
LinearAlgebra.issuccess(F::BatchedCholesky) = all(iszero, F.info)

function check_definite(F::BatchedCholesky)
    k = findfirst(!iszero, F.info)
    k === nothing || throw(PosDefException(F.info[k]))
    return F
end

"""
    batched_cholesky!(A; uplo = :L, check = true) -> BatchedCholesky

Overwrite one triangle of each `A[:, :, k]` with its Cholesky factor. With `check`, the first matrix that is not
positive definite throws a `PosDefException`; without it, `info` in the result tells which failed.
"""
function batched_cholesky!(A::Batch{<:Raw.Scalar}; uplo = :L, check::Bool = true)
    n, count = order_and_count(A)
    info = Vector{Cint}(undef, count)
    GC.@preserve info on_host((h, a) -> Raw.potrf!(h, uplo, n, a..., pointer(info), count), (A,))
    F = BatchedCholesky(A, Symbol(uplo), info)
    return check ? check_definite(F) : F
end

"[`batched_cholesky!`](@ref) on a copy."
batched_cholesky(A::Batch; options...) = batched_cholesky!(working_copy(A); options...)

"`B` as `n × nrhs × batch`, checked against the matrices `A`."
function right_hand_sides(A::Batch, B::Union{AbstractMatrix,Batch})
    sides = B isa Batch ? B : reshape(B, size(B, 1), 1, size(B, 2))
    if size(sides, 1) != size(A, 1) || size(A, 3) ∉ (1, size(sides, 3))
        throw(DimensionMismatch("matrices of size $(size(A)) cannot solve for right-hand sides of size $(size(B))"))
    end
    return sides
end

"A read-only operand, with stride 0 if its one matrix serves the batch."
shared((pointer, ld, stride), A::Batch) = (pointer, ld, size(A, 3) == 1 ? 0 : stride)

function LinearAlgebra.ldiv!(F::BatchedCholesky{T}, B::Union{AbstractMatrix{T},Batch{T}}) where {T}
    sides = right_hand_sides(check_definite(F).factors, B)
    n, nrhs, count = size(sides)
    on_host((h, b, a) -> Raw.potrs!(h, F.uplo, n, nrhs, shared(a, F.factors)..., b..., count), (sides,), (F.factors,))
    return B
end

function Base.:\(F::BatchedCholesky{T}, B::Union{AbstractMatrix,Batch}) where {T}
    S = computing_type(promote_type(T, eltype(B)))
    widened = S == T ? F : BatchedCholesky(working_copy(F.factors, S), F.uplo, F.info)
    return ldiv!(widened, working_copy(B, S))
end
