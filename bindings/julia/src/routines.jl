# The routines of module Raw. A `Ptr{Ptr{T}}` picks the pointer-array form, which has no stride.

"`bd?potrfStridedBatched`, or `bd?potrfBatched`."
potrf!(h::Handle, uplo, n, A::Ptr{T}, lda, strideA, info::Ptr{Cint}, batch) where {T<:Scalar} =
    @checked entry(T, :potrfStridedBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64, info::Ptr{Cint}, batch::Cint)

potrf!(h::Handle, uplo, n, A::Ptr{Ptr{T}}, lda, info::Ptr{Cint}, batch) where {T<:Scalar} =
    @checked entry(T, :potrfBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, A::Ptr{Cvoid}, lda::Cint, info::Ptr{Cint}, batch::Cint)

"`bd?potrsStridedBatched`, or `bd?potrsBatched`, without the `info` that is always 0."
potrs!(h::Handle, uplo, n, nrhs, A::Ptr{T}, lda, strideA, B::Ptr{T}, ldb, strideB, batch) where {T<:Scalar} =
    @checked entry(T, :potrsStridedBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, nrhs::Cint, A::Ptr{T}, lda::Cint, strideA::Int64,
        B::Ptr{T}, ldb::Cint, strideB::Int64, C_NULL::Ptr{Cint}, batch::Cint)

potrs!(h::Handle, uplo, n, nrhs, A::Ptr{Ptr{T}}, lda, B::Ptr{Ptr{T}}, ldb, batch) where {T<:Scalar} =
    @checked entry(T, :potrsBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, nrhs::Cint, A::Ptr{Cvoid}, lda::Cint, B::Ptr{Cvoid}, ldb::Cint,
        C_NULL::Ptr{Cint}, batch::Cint)

"`bd?syevdStridedBatched`, or `bd?syevdBatched`, on the handle's workspace."
syevd!(h::Handle, jobz, uplo, n, A::Ptr{T}, lda, strideA, W::Ptr{T}, strideW, info::Ptr{Cint},
       batch) where {T<:Scalar} =
    @checked entry(T, :syevdStridedBatched)(
        h, eig_mode(jobz)::Cint, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64,
        W::Ptr{Cvoid}, strideW::Int64, C_NULL::Ptr{Cvoid}, 0::Csize_t, info::Ptr{Cint}, batch::Cint)

syevd!(h::Handle, jobz, uplo, n, A::Ptr{Ptr{T}}, lda, W::Ptr{T}, strideW, info::Ptr{Cint},
       batch) where {T<:Scalar} =
    @checked entry(T, :syevdBatched)(
        h, eig_mode(jobz)::Cint, fill_mode(uplo)::Cint, n::Cint, A::Ptr{Cvoid}, lda::Cint,
        W::Ptr{Cvoid}, strideW::Int64, C_NULL::Ptr{Cvoid}, 0::Csize_t, info::Ptr{Cint}, batch::Cint)
