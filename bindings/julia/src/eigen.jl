function check_finite(info)
    k = findfirst(!iszero, info)
    k === nothing || throw(ArgumentError("matrix $k contains Infs or NaNs"))
end

function diagonalise!(A::Batch{T}, jobz, uplo, check) where {T<:Raw.Scalar}
    n, count = order_and_count(A)
    values, info = Matrix{real(T)}(undef, n, count), Vector{Cint}(undef, count)
    GC.@preserve values info on_host((A,)) do h, a
        Raw.syevd!(h, jobz, uplo, n, a..., pointer(values), n, pointer(info), count)
    end
    check && check_finite(info)
    return values
end

"""
    batched_eigen!(A; uplo = :L, check = true) -> (; values, vectors)

Diagonalise each symmetric `A[:, :, k]`, given by one triangle. `values[:, k]` ascend, and `vectors` is `A`, with the
eigenvectors as columns. A matrix with Infs or NaNs throws an `ArgumentError`, or without `check` gets NaN values.
"""
batched_eigen!(A::Batch{<:Raw.Scalar}; uplo = :L, check::Bool = true) =
    (values = diagonalise!(A, :V, uplo, check), vectors = A)

"[`batched_eigen!`](@ref) on a copy."
batched_eigen(A::Batch; options...) = batched_eigen!(working_copy(A); options...)

"The `values` of [`batched_eigen!`](@ref) alone. `A` is destroyed."
batched_eigvals!(A::Batch{<:Raw.Scalar}; uplo = :L, check::Bool = true) = diagonalise!(A, :N, uplo, check)

"[`batched_eigvals!`](@ref) on a copy."
batched_eigvals(A::Batch; options...) = batched_eigvals!(working_copy(A); options...)
