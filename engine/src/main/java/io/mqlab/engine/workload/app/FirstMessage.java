package io.mqlab.engine.workload.app;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.Topics;
import io.mqlab.engine.record.app.AppLedger;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Sends probes until they come all the way through the application, or it is clear that none will.
 */
record FirstMessage(AppContext context, Instances instances, Feeder feeder) {
  // Few at first, or they would be a backlog. Then more, in case it waits to fill a batch.
  private static final Duration FIRST_SPACING = Duration.ofMillis(200);
  static final Duration SPACING = Duration.ofMillis(30);
  private static final Duration SPARING_TIME = Duration.ofSeconds(15);
  private static final Duration FOR_OTHER_LANES = Duration.ofSeconds(10);
  private static final int CRASHES = 5;

  /**
   * What the start has shown of the application.
   *
   * @param probes how many were sent, from its first result until it had caught up
   * @param latency how long that took
   */
  record Through(int probes, Duration latency) {}

  Optional<Through> await() {
    Clock clock = context.steadyClock();
    AppLedger ledger = context.ledger();
    Deadline sparing = clock.after(SPARING_TIME);
    if (!probeUntil(() -> hasResult(0), context.app().startTimeout(), sparing)) {
      return Optional.empty();
    }
    // What it passed over before it had begun is no loss, so the load follows a later probe.
    int from = ledger.size();
    long fromMs = clock.millis();
    Deadline never = clock.after(Duration.ZERO);
    if (!probeUntil(() -> hasResult(from), context.app().startTimeout(), never)) {
      return Optional.empty();
    }
    Through through = new Through(ledger.size() - from, Duration.ofMillis(clock.millis() - fromMs));
    probeUntil(() -> everyLaneSince(from), FOR_OTHER_LANES.plus(through.latency()), never);
    return Optional.of(through);
  }

  private boolean hasResult(int from) {
    return IntStream.range(from, context.ledger().size())
        .anyMatch(message -> context.ledger().outputs(message) != 0);
  }

  /** With a key that never changes, there is only one. */
  private boolean everyLaneSince(int from) {
    Map<Integer, Integer> seen = context.ledger().newestSeen();
    Set<Integer> lanes = context.ledger().newestAcknowledged().keySet();
    int expected =
        context.app().input() instanceof App.Post
            ? context.app().instances()
            : context.app().message().key().contains(App.ID)
                ? ((Topics.Created) context.workload().scenario().topics()).partitions()
                : 1;
    return lanes.size() >= expected
        && lanes.stream().allMatch(it -> seen.getOrDefault(it, -1) >= from);
  }

  private boolean probeUntil(BooleanSupplier done, Duration longest, Deadline sparing) {
    Deadline deadline = context.steadyClock().after(longest);
    while (!done.getAsBoolean()) {
      if (deadline.passed()
          || instances.all().stream().allMatch(it -> it.exits().size() >= CRASHES)) {
        return false;
      }
      feeder.probe();
      Deadline next = context.steadyClock().after(sparing.passed() ? SPACING : FIRST_SPACING);
      if (!context.supervisor().superviseUntil(next::passed)) {
        throw new CannotRunException(
            "stopped before the load began: "
                + context.supervisor().cutShort().orElseThrow()
                + ".");
      }
    }
    return true;
  }
}
