package io.mqlab.study.compare;

import io.mqlab.ability.Durability;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.PlugIns;
import io.mqlab.result.compare.Safety;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one variant of one scenario; {@code label} is what its side is called. */
record VariantRuns(String scenario, String label, List<ComparedRun> runs) {
  List<RunResult> counted() {
    return runs.stream()
        .filter(ComparedRun::counts)
        .map(run -> Objects.requireNonNull(run.result()))
        .toList();
  }

  /** With those that failed, or proved nothing. */
  List<RunResult> results() {
    return runs.stream()
        .filter(run -> run.status() != ComparedRun.Status.SET_ASIDE)
        .flatMap(run -> Stream.ofNullable(run.result()))
        .toList();
  }

  boolean verifies() {
    return results().stream().anyMatch(run -> run.mode() == Mode.VERIFY);
  }

  Optional<Durability.Promise> promise() {
    return results().stream()
        .limit(1)
        .flatMap(
            run ->
                PlugIns.all().stream()
                    .flatMap(broker -> broker.ability(Durability.class).stream())
                    .flatMap(it -> it.promise(run.settings()).stream()))
        .findFirst();
  }

  Safety safety() {
    List<FaultRecord> faults = results().stream().flatMap(MetricValues::confirmedFaults).toList();
    return new Safety(
        sum(MessageCounts::acknowledged),
        sum(MessageCounts::lost),
        (int) results().stream().filter(run -> run.messages().lost() == null).count(),
        sum(MessageCounts::truncated),
        sum(MessageCounts::duplicated),
        faults.size(),
        faults.stream().flatMap(it -> Stream.ofNullable(it.writeOutageMs())).sorted().toList(),
        faults.stream().flatMap(it -> Stream.ofNullable(it.recoveryMs())).sorted().toList(),
        results().stream().mapToInt(MetricValues::unrecovered).sum());
  }

  private @Nullable Long sum(Function<MessageCounts, @Nullable Long> count) {
    return results().stream()
        .flatMap(run -> Stream.ofNullable(count.apply(run.messages())))
        .reduce(Long::sum)
        .orElse(null);
  }

  VariantRuns called(String side) {
    return new VariantRuns(scenario, side, runs);
  }
}
