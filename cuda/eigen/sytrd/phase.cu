// From a phase's team to its kernel.
#include "eigen/sytrd/columns_phase.cuh"
#include "eigen/sytrd/phase_kernel.cuh"
#include "runtime/each_type.hpp"
#include "runtime/launch.hpp"
#include "runtime/with_constant.hpp"

namespace bd::cuda {

template <class T>
void launch_phase(const PhaseJob<T>& job, int count, cudaStream_t stream) {
  const Team& team = job.phase.team;
  Grid grid{static_cast<unsigned>(count * team.blocks()), kPhaseThreads,
            job.layout.shared_quads * sizeof(Quad<T>)};
  grid.cooperative = team.cooperative();
  switch (team.kind) {
    case TeamKind::columns: {
      using Layout = small::ColumnLayout<LastPhaseShape<T>>;
      static_assert(Layout::without_z(LastPhaseShape<T>::kMaxOrder).bytes <= kPortableSharedBytes);
      const Layout layout = Layout::without_z(job.phase.from);
      grid.threads = small::round_up(layout.order * LastPhaseShape<T>::kCopies, kWarpSize);
      grid.shared_bytes = layout.bytes;
      return launch(reduce_by_columns<T>, grid, stream, job, layout);
    }
    case TeamKind::block:
      return launch(reduce_phase<T, SingleBlockTeam<T>, TeamKind::block>, grid, stream, job);
    case TeamKind::cluster:
      grid.cluster = team.blocks();
      return with_constant<2, kLargestClusterSide>(team.side, [&](auto side) {
        using Cluster = MultiBlockTeam<T, ClusterExchange<T>, decltype(side)::value>;
        launch(reduce_phase<T, Cluster, TeamKind::cluster>, grid, stream, job);
      });
    case TeamKind::grid:
      return launch(reduce_phase<T, MultiBlockTeam<T, GridExchange<T>, 0>, TeamKind::grid>, grid, stream,
                    job);
    case TeamKind::spilled_grid:
      return launch(reduce_phase<T, MultiBlockTeam<T, GridExchange<T>, 0>, TeamKind::spilled_grid>, grid,
                    stream, job);
  }
}

BD_INSTANTIATE(launch_phase);

}  // namespace bd::cuda
