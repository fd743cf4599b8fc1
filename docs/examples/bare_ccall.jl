const lib = "libbdsolve"  # Or the full path of libbdsolve.so.
handle, info = Ref{Ptr{Cvoid}}(), Ref{Cint}()
A = [4.0 2.0; 2.0 10.0]
@assert 0 == @ccall lib.bdCreateWithBackend(handle::Ref{Ptr{Cvoid}}, 2::Cint)::Cint  # BD_BACKEND_HOST
@assert 0 == @ccall lib.bdDpotrfStridedBatched(handle[]::Ptr{Cvoid}, 0::Cint, 2::Cint, A::Ptr{Float64}, 2::Cint,
                                               4::Int64, info::Ref{Cint}, 1::Cint)::Cint
@assert info[] == 0 && A == [2 2; 1 3]  # The upper triangle is left alone.
@ccall lib.bdDestroy(handle[]::Ptr{Cvoid})::Cint
