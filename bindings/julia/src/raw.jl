"""
The C ABI on pointers into the memory of a handle's back end. The routines keep the C arguments, with `:L` or `:U`
for `uplo` and `:V` or `:N` for `jobz`; the pointer's type picks the precision, and a bad status is thrown.
The `sy` routines serve complex matrices too.
"""
module Raw

using Libdl

const SONAME = "libbdsolve.so.0"
const library = Ref{Ptr{Cvoid}}(C_NULL)

function __init__()
    # An installed copy of the package is in PREFIX/share/julia/BDSolve.
    installed = [joinpath(@__DIR__, "..", "..", "..", "..", lib, SONAME) for lib in ("lib", "lib64")]
    path = get(ENV, "BDSOLVE_LIBRARY", first([filter(isfile, installed); SONAME]))
    try
        library[] = dlopen(path)
    catch failure
        error("$(sprint(showerror, failure))\nInstall libbdsolve, or set BDSOLVE_LIBRARY to its path.")
    end
end

entry(name::Symbol) = dlsym(library[], name)
entry(::Type{T}, name::Symbol) where {T} =
    entry(Symbol(:bd, letter(T), T <: Complex ? replace(string(name), r"^sy" => "he") : name))

const Scalar = Union{Float32,Float64,ComplexF32,ComplexF64}
letter(::Type{Float32}) = :S
letter(::Type{Float64}) = :D
letter(::Type{ComplexF32}) = :C
letter(::Type{ComplexF64}) = :Z

"A call that libbdsolve could not carry out, for a reason other than its arguments or memory."
struct LibraryError <: Exception
    status::Int
    message::String
end
Base.showerror(io::IO, e::LibraryError) = print(io, "LibraryError: ", e.message)

"The position, from 0, of `value` among `choices`, which is its value in C."
function option(name, value, choices)
    position = findfirst(==(value isa Char ? Symbol(value) : value), choices)
    position === nothing && throw(ArgumentError("$name must be one of $choices, got $(repr(value))"))
    return position - 1
end
fill_mode(uplo) = option("uplo", uplo, (:L, :U))
eig_mode(jobz) = option("jobz", jobz, (:N, :V))
operation(trans) = option("trans", trans, (:N, :T, :C))
const BACKENDS = (:auto, :cuda, :host)

"""
    Handle(backend = :auto; fast = false)
    Handle(f, backend = :auto; fast = false)

A `bdHandle_t` on `:cuda`, `:host`, or with `:auto` the GPU if there is one. It serves one task at a time, and is
released by `close`, by the end of `f`, or by the garbage collector.
"""
mutable struct Handle
    pointer::Ptr{Cvoid}

    function Handle(backend::Symbol = :auto; fast::Bool = false)
        created = Ref{Ptr{Cvoid}}(C_NULL)
        kind = option("backend", backend, BACKENDS)
        check(C_NULL, ccall(entry(:bdCreateWithBackend), Cint, (Ref{Ptr{Cvoid}}, Cint), created, kind))
        h = finalizer(close, new(created[]))
        check(h, ccall(entry(:bdSetMathMode), Cint, (Ptr{Cvoid}, Cint), h, fast))
        return h
    end
end

function Handle(f::Function, backend::Symbol = :auto; options...)
    h = Handle(backend; options...)
    try
        return f(h)
    finally
        close(h)
    end
end

function Base.close(h::Handle)
    h.pointer == C_NULL || ccall(entry(:bdDestroy), Cint, (Ptr{Cvoid},), h)
    h.pointer = C_NULL
    return nothing
end

function Base.unsafe_convert(::Type{Ptr{Cvoid}}, h::Handle)
    h.pointer == C_NULL && throw(ArgumentError("the handle is closed"))
    return h.pointer
end

function check(h, status::Cint)
    status == 0 && return nothing
    status == 2 && throw(OutOfMemoryError())
    message = GC.@preserve h unsafe_string(ccall(entry(:bdGetLastErrorMessage), Cstring, (Ptr{Cvoid},), h))
    throw(status in (3, 31) ? ArgumentError(message) : LibraryError(status, message))
end

"`@checked f(h, x::T, ...)` calls the C function at `f` with the handle `h` first, and throws on a bad status."
macro checked(call)
    f, h, arguments... = call.args
    types = Expr(:tuple, :(Ptr{Cvoid}), (argument.args[2] for argument in arguments)...)
    return esc(:(check($h, ccall($f, Cint, $types, $h, $((argument.args[1] for argument in arguments)...)))))
end

"`:cuda` or `:host`."
function backend(h::Handle)
    kind = Ref{Cint}()
    @checked entry(:bdGetBackend)(h, kind::Ref{Cint})
    return BACKENDS[kind[]+1]
end

"Sets the `cudaStream_t` of later calls."
set_stream!(h::Handle, stream::Ptr) = @checked entry(:bdSetStream)(h, stream::Ptr{Cvoid})

"Lends the handle its workspace; `C_NULL` returns it to its own."
set_workspace!(h::Handle, memory::Ptr, bytes::Integer) =
    @checked entry(:bdSetWorkspace)(h, memory::Ptr{Cvoid}, bytes::Csize_t)

synchronize(h::Handle) = @checked entry(:bdSynchronize)(h)

"Room for `count` elements in the back end's memory."
function malloc(h::Handle, ::Type{T}, count::Integer) where {T}
    memory = Ref{Ptr{Cvoid}}()
    @checked entry(:bdMalloc)(h, memory::Ref{Ptr{Cvoid}}, Base.checked_mul(Int(count), sizeof(T))::Csize_t)
    return Ptr{T}(memory[])
end

free(h::Handle, memory::Ptr) = @checked entry(:bdFree)(h, memory::Ptr{Cvoid})

"A copy of `A` in the back end's memory, to be released by `free`."
function upload(h::Handle, A::Array{T}) where {T}
    memory = malloc(h, T, length(A))
    @checked entry(:bdMemcpy)(h, memory::Ptr{Cvoid}, A::Ptr{Cvoid}, sizeof(A)::Csize_t)
    return memory
end

"Fills `A` from the back end's memory, after the stream's work."
function download!(h::Handle, A::Array{T}, memory::Ptr{T}) where {T}
    @checked entry(:bdMemcpy)(h, A::Ptr{Cvoid}, memory::Ptr{Cvoid}, sizeof(A)::Csize_t)
    return A
end

"`workspace_bytes(h, T, :potrf, uplo, n, batch)` and its like: the routine's `_bufferSize` query."
workspace_bytes(h::Handle, ::Type{T}, routine::Symbol, arguments...) where {T<:Scalar} =
    query(h, entry(T, Symbol(routine, :Batched_bufferSize)), map(Cint, query_arguments(Val(routine), arguments...))...)

query_arguments(::Union{Val{:potrf},Val{:potri},Val{:potrfJitter},Val{:sypow}}, uplo, n, batch) =
    (fill_mode(uplo), n, batch)
query_arguments(::Union{Val{:potrs},Val{:posv}}, uplo, n, nrhs, batch) = (fill_mode(uplo), n, nrhs, batch)
query_arguments(::Val{:syevd}, jobz, uplo, n, batch) = (eig_mode(jobz), fill_mode(uplo), n, batch)
query_arguments(::Val{:trtrs}, uplo, trans, n, nrhs, batch) = (fill_mode(uplo), operation(trans), n, nrhs, batch)
query_arguments(::Val{:pologdet}, n, batch) = (n, batch)
query_arguments(::Val{:sygvd}, itype, jobz, uplo, n, batch) = (itype, eig_mode(jobz), fill_mode(uplo), n, batch)

@generated function query(h::Handle, f::Ptr{Cvoid}, sizes::Cint...)
    quote
        bytes = Ref{Csize_t}()
        @checked f(h, $((:(sizes[$i]::Cint) for i in eachindex(sizes))...), bytes::Ref{Csize_t})
        return Int(bytes[])
    end
end

include("routines.jl")

end
