const Sides{T} = Union{AbstractMatrix{T},Batch{T}}

"`B` as `n × nrhs × batch`, checked against the matrices `A`."
function right_hand_sides(A::Batch, B::Sides)
    sides = B isa Batch ? B : reshape(B, size(B, 1), 1, size(B, 2))
    if size(sides, 1) != size(A, 1) || size(A, 3) ∉ (1, size(sides, 3))
        throw(DimensionMismatch("matrices of size $(size(A)) cannot solve for right-hand sides of size $(size(B))"))
    end
    return sides
end

"A read-only operand, with stride 0 if its one matrix serves the batch."
shared((pointer, ld, stride), A::Batch) = (pointer, ld, size(A, 3) == 1 ? 0 : stride)

function LinearAlgebra.ldiv!(F::BatchedCholesky{T}, B::Sides{T}) where {T}
    sides = right_hand_sides(check_definite(F).factors, B)
    n, nrhs, count = size(sides)
    on_host((h, b, a) -> Raw.potrs!(h, F.uplo, n, nrhs, shared(a, F.factors)..., b..., count), (sides,), (F.factors,))
    return B
end

"`F` and a copy of `B`, in a type that holds both."
function promoted(F::BatchedCholesky{T}, B::Sides) where {T}
    S = computing_type(promote_type(T, eltype(B)))
    return (S == T ? F : BatchedCholesky(working_copy(F.factors, S), F.uplo, F.info)), working_copy(B, S)
end

Base.:\(F::BatchedCholesky, B::Sides) = ldiv!(promoted(F, B)...)

"""
    batched_factor_solve!(F, side, B) -> B

Overwrite `B` with `F[k].L \\ B[:, :, k]` if `side` is `:L`, or with `F[k].U \\ B[:, :, k]` if it is `:U`.
"""
function batched_factor_solve!(F::BatchedCholesky{T}, side::Symbol, B::Sides{T}) where {T}
    sides = right_hand_sides(check_definite(F).factors, B)
    n, nrhs, count = size(sides)
    trans = Raw.option("side", side, (:L, :U)) == Raw.fill_mode(F.uplo) ? :N : :C
    info = with_info(count, (sides,), (F.factors,)) do h, b, a, tail
        Raw.trtrs!(h, F.uplo, trans, n, nrhs, shared(a, F.factors)..., b..., tail...)
    end
    check_info((_, pivot) -> SingularException(pivot), info)
    return B
end

"[`batched_factor_solve!`](@ref) on a copy."
function batched_factor_solve(F::BatchedCholesky, side::Symbol, B::Sides)
    G, X = promoted(F, B)
    return batched_factor_solve!(G, side, X)
end

"""
    batched_solve!(A, B; uplo = :L) -> B

Factor `A` as [`batched_cholesky!`](@ref) does and overwrite `B` with the solutions, in one call.
"""
function batched_solve!(A::Batch{T}, B::Sides{T}; uplo = :L) where {T<:Raw.Scalar}
    n, count = order_and_count(A)
    sides = right_hand_sides(A, B)
    size(sides, 3) == count || return ldiv!(batched_cholesky!(A; uplo), B)
    info = with_info((h, a, b, tail) -> Raw.posv!(h, uplo, n, size(sides, 2), a..., b..., tail...), count, (A, sides))
    check_info((_, pivot) -> PosDefException(pivot), info)
    return B
end

"[`batched_solve!`](@ref) on copies."
batched_solve(A::Batch, B::Sides; options...) = batched_solve!(working_copies(A, B)...; options...)

"Overwrite `F.factors` with the whole inverses of the matrices that were factored, and return it."
function batched_inv!(F::BatchedCholesky)
    A = check_definite(F).factors
    n, count = order_and_count(A)
    info = with_info((h, a, tail) -> Raw.potri!(h, F.uplo, n, a..., tail...), count, (A,))
    check_info((_, pivot) -> SingularException(pivot), info)
    for k in 1:count, j in 1:n, i in j+1:n
        F.uplo == :L ? (A[j, i, k] = conj(A[i, j, k])) : (A[i, j, k] = conj(A[j, i, k]))
    end
    return A
end

Base.inv(F::BatchedCholesky) = batched_inv!(BatchedCholesky(working_copy(F.factors), F.uplo, F.info))

function LinearAlgebra.logdet(F::BatchedCholesky{T}) where {T}
    n, count = order_and_count(check_definite(F).factors)
    result = Vector{real(T)}(undef, count)
    GC.@preserve result on_host((h, a) -> Raw.pologdet!(h, n, a..., pointer(result), count), (), (F.factors,))
    return result
end
