package io.mqlab.engine.record;

import io.mqlab.api.broker.Producer;
import io.mqlab.check.History;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.ledger.LedgerState;
import io.mqlab.engine.record.measure.Measurements;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.Sample;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run's folder holds, with its shards added up. The verdict is a function of this.
 *
 * @param shards those that gave results, in order
 * @param workers what a control process knew of each, by shard; null unless shards were merged
 * @param ledger of the messages; empty in a workload other than the queue
 * @param history null unless the run is a verify of mqlab's own clients
 * @param app null unless the run is of the user's application; the other ledger is then empty
 * @param series streams the samples, since a long run has too many to hold
 */
public record RecordedRun(
    List<Observations> shards,
    @Nullable Map<Integer, KnownWorker> workers,
    Measurements measured,
    LedgerState ledger,
    @Nullable History history,
    @Nullable AppLedger app,
    Consumer<Consumer<Sample>> series) {

  /**
   * What whoever started a shard knows of it.
   *
   * @param missing why it gave no results, if it gave none
   */
  public record KnownWorker(String name, @Nullable String missing) {}

  /** Shard 0, unless that is missing. It speaks for the cluster. */
  public Observations first() {
    return shards.get(0);
  }

  public RunPlan plan() {
    AppSeen seen = first().clients().app();
    Double lowered = seen == null ? null : seen.loweredRate();
    return lowered == null ? first().plan() : first().plan().atRate(lowered);
  }

  public Observations.ClusterSeen cluster() {
    return first().cluster();
  }

  public List<FaultRecord> faults() {
    return first().clients().faults();
  }

  /** Whether every shard is here. */
  public boolean whole() {
    return shards.size() == first().shard().count();
  }

  /** The leader's, which counts only if every shard stayed until its consumers had all. */
  public Evidence evidence() {
    Evidence leads = first().clients().evidence();
    boolean stayed = clients().skip(1).allMatch(it -> it.evidence().drained());
    return whole() && stayed ? leads : Evidence.of(false);
  }

  public Optional<String> cutShort() {
    return clients().flatMap(it -> Stream.ofNullable(it.cutShort())).findFirst();
  }

  public Phases phases() {
    long loadEndMs = most(it -> it.phases().loadEndMs());
    return new Phases(
        Math.min(measured.warmupEndMs(), loadEndMs), loadEndMs, most(it -> it.phases().endMs()));
  }

  public Observations.Sending sending() {
    List<Observations.Sending> all = clients().map(Observations.ClientsSeen::sending).toList();
    List<Long> wire = all.stream().flatMap(it -> Stream.ofNullable(it.wireBytes())).toList();
    return new Observations.Sending(
        most(it -> it.sending().startMs()),
        most(it -> it.sending().overrunMs()),
        all.stream().mapToLong(Observations.Sending::unsent).sum(),
        all.stream()
            .flatMap(it -> Stream.ofNullable(it.compression()))
            .reduce(Producer.Compression::leastFlattering)
            .orElse(null),
        most(it -> it.sending().distinctBytes()),
        wire.size() < all.size() ? null : wire.stream().mapToLong(it -> it).sum(),
        whole() ? all.get(0).storedBytes() : null,
        all.stream().flatMap(it -> Stream.ofNullable(it.refusal())).findFirst().orElse(null));
  }

  private Stream<Observations.ClientsSeen> clients() {
    return shards.stream().map(Observations::clients);
  }

  private long most(ToLongFunction<Observations.ClientsSeen> figure) {
    return clients().mapToLong(figure).max().orElseThrow();
  }
}
