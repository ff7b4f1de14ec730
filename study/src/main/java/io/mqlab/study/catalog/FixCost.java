package io.mqlab.study.catalog;

import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.CatalogResult.Side;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a fix costs, from benchmarks with no faults. Latency has runs of its own, at a rate that
 * both sides hold, since flat out it is only queueing.
 */
record FixCost(StudyRunner study, String entry) {
  static final int RUNS = 4;

  private static final double MOST_LATENCY_RATE = 1000;
  private static final List<String> SIDES = List.of("unsafe", "fixed");

  List<Side> measure(List<ScenarioDraft> drafts, List<Side> sides) {
    List<Optional<Double>> flatOut = new ArrayList<>();
    double rate = MOST_LATENCY_RATE;
    for (int side = 0; side < SIDES.size(); side++) {
      Optional<RunResult> run = run(side, "throughput", drafts.get(side), "max");
      flatOut.add(run.map(it -> it.throughput().receivedPerSecond()));
      rate = Math.min(rate, Math.floor(flatOut.get(side).orElse(0.0) / 4));
    }
    List<Side> measured = new ArrayList<>();
    for (int side = 0; side < SIDES.size(); side++) {
      Percentiles latency =
          rate < 1
              ? null
              : run(side, "latency", drafts.get(side), String.valueOf((long) rate))
                  .map(it -> it.latency().endToEnd())
                  .orElse(null);
      measured.add(
          new Side(
              sides.get(side).trials(),
              flatOut.get(side).orElse(null),
              latency,
              latency == null ? null : rate));
    }
    return measured;
  }

  /**
   * Empty unless it passes: the figures of a run that lost messages or ended early would flatter.
   */
  private Optional<RunResult> run(int side, String figure, ScenarioDraft draft, String rate) {
    if (study.isInterrupted()) {
      return Optional.empty();
    }
    study.note(entry + ": measuring the " + figure + " of the " + SIDES.get(side) + " settings");
    try {
      int nodes = study.resolve(draft).scenario().cluster().nodes();
      ScenarioDraft faultless =
          draft
              .with(Option.NODES, String.valueOf(nodes))
              .without(
                  Option.TIMELINE,
                  Option.FAULT,
                  Option.TO_VERSION,
                  Option.TO_HOME,
                  Option.PROCESSING_TIME,
                  Option.TIMEOUTS,
                  Option.MESSAGES,
                  Option.GUARANTEE,
                  Option.SLO)
              .with(Option.MODE, Mode.BENCH.toString())
              .with(Option.WARMUP, "5s")
              .with(Option.DURATION, "5s")
              .with(Option.RATE, rate);
      return Optional.of(study.run(entry + "/" + SIDES.get(side) + "-" + figure, faultless))
          .filter(result -> result.verdict() == Verdict.PASS);
    } catch (MqlabException e) {
      study.note("It could not be measured: " + e.getMessage());
      return Optional.empty();
    }
  }
}
