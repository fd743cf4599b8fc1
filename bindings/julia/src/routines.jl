# The routines of module Raw. A `Ptr{Ptr{T}}` picks the pointer-array form, which has no stride.

"The element types whose eigenvalues, shifts and determinants have type `R`."
const OfReal{R<:Union{Float32,Float64}} = Union{R,Complex{R}}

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
syevd!(h::Handle, jobz, uplo, n, A::Ptr{T}, lda, strideA, W::Ptr{R}, strideW, info::Ptr{Cint},
       batch) where {R,T<:OfReal{R}} =
    @checked entry(T, :syevdStridedBatched)(
        h, eig_mode(jobz)::Cint, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64,
        W::Ptr{Cvoid}, strideW::Int64, C_NULL::Ptr{Cvoid}, 0::Csize_t, info::Ptr{Cint}, batch::Cint)

syevd!(h::Handle, jobz, uplo, n, A::Ptr{Ptr{T}}, lda, W::Ptr{R}, strideW, info::Ptr{Cint},
       batch) where {R,T<:OfReal{R}} =
    @checked entry(T, :syevdBatched)(
        h, eig_mode(jobz)::Cint, fill_mode(uplo)::Cint, n::Cint, A::Ptr{Cvoid}, lda::Cint,
        W::Ptr{Cvoid}, strideW::Int64, C_NULL::Ptr{Cvoid}, 0::Csize_t, info::Ptr{Cint}, batch::Cint)

"`bd?posvStridedBatched`."
posv!(h::Handle, uplo, n, nrhs, A::Ptr{T}, lda, strideA, B::Ptr{T}, ldb, strideB, info::Ptr{Cint},
      batch) where {T<:Scalar} =
    @checked entry(T, :posvStridedBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, nrhs::Cint, A::Ptr{T}, lda::Cint, strideA::Int64,
        B::Ptr{T}, ldb::Cint, strideB::Int64, info::Ptr{Cint}, batch::Cint)

"`bd?trtrsStridedBatched`, with `:N`, `:T` or `:C` for `trans`."
trtrs!(h::Handle, uplo, trans, n, nrhs, A::Ptr{T}, lda, strideA, B::Ptr{T}, ldb, strideB, info::Ptr{Cint},
       batch) where {T<:Scalar} =
    @checked entry(T, :trtrsStridedBatched)(
        h, fill_mode(uplo)::Cint, operation(trans)::Cint, n::Cint, nrhs::Cint, A::Ptr{T}, lda::Cint,
        strideA::Int64, B::Ptr{T}, ldb::Cint, strideB::Int64, info::Ptr{Cint}, batch::Cint)

"`bd?potriStridedBatched`."
potri!(h::Handle, uplo, n, A::Ptr{T}, lda, strideA, info::Ptr{Cint}, batch) where {T<:Scalar} =
    @checked entry(T, :potriStridedBatched)(
        h, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64, info::Ptr{Cint}, batch::Cint)

"`bd?pologdetStridedBatched`."
pologdet!(h::Handle, n, A::Ptr{T}, lda, strideA, logdet::Ptr{R}, batch) where {R,T<:OfReal{R}} =
    @checked entry(T, :pologdetStridedBatched)(
        h, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64, logdet::Ptr{R}, batch::Cint)

"`bd?sygvdStridedBatched`."
sygvd!(h::Handle, itype, jobz, uplo, n, A::Ptr{T}, lda, strideA, B::Ptr{T}, ldb, strideB, W::Ptr{R}, strideW,
       info::Ptr{Cint}, batch) where {R,T<:OfReal{R}} =
    @checked entry(T, :sygvdStridedBatched)(
        h, itype::Cint, eig_mode(jobz)::Cint, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint,
        strideA::Int64, B::Ptr{T}, ldb::Cint, strideB::Int64, W::Ptr{R}, strideW::Int64, info::Ptr{Cint},
        batch::Cint)

"`bd?potrfJitterStridedBatched`."
function potrf_jitter! end

"`bd?sypowStridedBatched`."
function sypow! end

# ccall needs the type of a scalar argument spelled out.
for R in (Float32, Float64)
    @eval potrf_jitter!(h::Handle, uplo, n, A::Ptr{T}, lda, strideA, L::Ptr{T}, ldl, strideL, first, growth,
                        retries, shift::Ptr{$R}, info::Ptr{Cint}, batch) where {T<:OfReal{$R}} =
        @checked entry(T, :potrfJitterStridedBatched)(
            h, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64, L::Ptr{T}, ldl::Cint,
            strideL::Int64, first::$R, growth::$R, retries::Cint, shift::Ptr{$R}, info::Ptr{Cint}, batch::Cint)

    @eval sypow!(h::Handle, uplo, n, A::Ptr{T}, lda, strideA, shift, floor, power, info::Ptr{Cint},
                 batch) where {T<:OfReal{$R}} =
        @checked entry(T, :sypowStridedBatched)(
            h, fill_mode(uplo)::Cint, n::Cint, A::Ptr{T}, lda::Cint, strideA::Int64, shift::$R, floor::$R,
            power::$R, info::Ptr{Cint}, batch::Cint)
end
