package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import io.mqlab.engine.judge.SimulatedRun.Fate;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.io.FileUtils;

/** Plants trouble at random in recorded runs, over one shard and over several. */
class JudgeSimulationTest {
  private static final int MESSAGES = 1000;

  /** What must not pass. */
  enum Violation {
    LOSS,
    SKIP,
    ERASURE,
    CORRUPTION,
    DUPLICATE,
    REORDERING,
    REFUSALS,
    REFUSED_YET_DELIVERED,
    STALL_TO_THE_END,
    STALL_THROUGH_MOST,
    DELETION,
    MISSING_SHARD
  }

  @Property(tries = 100, seed = "14")
  void noCleanRunFails(@ForAll long seed) throws IOException {
    RunResult result = judge(new Random(seed), null);

    assertThat(result.verdict()).as(result.reason()).isEqualTo(Verdict.PASS);
    assertThat(result.claims()).allMatch(it -> it.state().verdict() == Verdict.PASS);
  }

  @Property(tries = 240, seed = "14")
  void noPlantedViolationPasses(@ForAll long seed, @ForAll Violation violation) throws IOException {
    RunResult result = judge(new Random(seed), violation);

    boolean onlyADoubt =
        switch (violation) {
          case STALL_TO_THE_END, STALL_THROUGH_MOST, DELETION, MISSING_SHARD -> true;
          default -> false;
        };
    assertThat(result.verdict())
        .as(result.reason())
        .isEqualTo(onlyADoubt ? Verdict.UNKNOWN : Verdict.FAIL);
  }

  /** A run with all that is allowed to happen, and the violation if there is one. */
  private static RunResult judge(Random random, Violation violation) throws IOException {
    int shards =
        violation == Violation.MISSING_SHARD || random.nextBoolean() ? 2 + random.nextInt(3) : 1;
    Mode mode = shards == 1 && random.nextBoolean() ? Mode.VERIFY : Mode.BENCH;
    boolean strict =
        violation == Violation.DUPLICATE
            || violation == Violation.REORDERING
            || random.nextBoolean();
    // Workers inject no faults, but may meet a failover all the same.
    boolean fault = random.nextBoolean();
    SimulatedRun run =
        new SimulatedRun(
                mode,
                "producers=%d guarantee=%s fault=%s"
                    .formatted(
                        shards + random.nextInt(3),
                        strict ? "exactly-once" : "at-least-once",
                        fault && shards == 1 ? "kill-node" : "none"))
            .shards(shards);
    if (fault) {
      int startMs = 3000 + random.nextInt(1000);
      int endMs = startMs + 100 + random.nextInt(1900);
      run.fault(shards == 1 ? "kill-node" : "external", startMs, endMs, null)
          .with(
              pick(random, Fate.REFUSED, Fate.TIMED_OUT, Fate.REFUSED_AT_RETRY),
              startMs / 10 + 1,
              endMs / 10 + random.nextInt(50));
    }
    if (random.nextBoolean()) {
      int fromMs = 7500 + random.nextInt(1000);
      run.stall(fromMs, fromMs + random.nextInt(1400));
    }
    for (int few = random.nextInt(3); few > 0; few--) {
      int at = random.nextInt(280);
      run.with(
          strict
              ? pick(random, Fate.REFUSED, Fate.TIMED_OUT, Fate.UNSENT)
              : pick(random, Fate.REFUSED, Fate.DUPLICATED, Fate.REORDERED),
          at,
          at + 1);
    }
    if (violation != null) {
      plant(run, violation, shards, random);
    }
    Path folder = Files.createTempDirectory("judge");
    try {
      return run.judge(folder);
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private static void plant(SimulatedRun run, Violation violation, int shards, Random random) {
    int from = random.nextInt(5) == 0 ? MESSAGES - 1 : random.nextInt(MESSAGES);
    int to = Math.min(MESSAGES, from + 1 + (random.nextBoolean() ? 0 : random.nextInt(30)));
    int early = random.nextInt(200);
    switch (violation) {
      case LOSS -> run.with(Fate.LOST, from, to);
      case SKIP -> run.with(Fate.SKIPPED, from, to);
      case ERASURE -> run.with(Fate.ERASED, from, to);
      case CORRUPTION -> run.with(Fate.CORRUPTED, from, to);
      case DUPLICATE -> run.with(Fate.DUPLICATED, from, to);
      case REORDERING -> run.with(Fate.REORDERED, early, early + 1);
      case REFUSALS ->
          run.with(
              pick(random, Fate.REFUSED, Fate.REFUSED_AT_RETRY),
              early,
              early + 11 + random.nextInt(60));
      case REFUSED_YET_DELIVERED -> run.with(Fate.REFUSED_YET_DELIVERED, from, to);
      case STALL_TO_THE_END ->
          run.with(pick(random, Fate.TIMED_OUT, Fate.UNSENT), 850 + random.nextInt(50), MESSAGES);
      case STALL_THROUGH_MOST ->
          run.with(pick(random, Fate.TIMED_OUT, Fate.UNSENT), 0, 290)
              .with(Fate.UNSENT, 660, 980)
              .with(Fate.UNSENT, 290, 660, 2);
      case DELETION -> run.deleted(1 + early);
      case MISSING_SHARD -> run.without(random.nextInt(shards));
    }
  }

  private static Fate pick(Random random, Fate... fates) {
    return fates[random.nextInt(fates.length)];
  }
}
