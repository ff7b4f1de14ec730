package io.mqlab.study.stress;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;

/** Offers far more than the system can take, backs off, and sees how it copes and recovers. */
final class OverloadTrial {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(40);
  private static final Duration STEADY_TIME = Duration.ofSeconds(1);
  private static final double LEAST_NORMAL_DELAY_SECONDS = 0.1;

  private OverloadTrial() {}

  /** Judges an overload step, whose backlog is still there, and times the recovery from it. */
  static Optional<StressResult.Overload> after(
      StepTrial.MeasuredStep overload,
      StressResult.Step confirmed,
      List<String> restarted,
      Scenario scenario,
      LoadControl load) {
    Clock clock = load.clock();
    double rate = confirmed.offeredPerSecond() / 2;
    load.note("Backing off to " + Words.rate(rate));
    long backOffMs = clock.millis();
    load.offer(rate);
    Percentiles usual = confirmed.latency().furthest();
    double normalBacklog =
        rate * Math.max(LEAST_NORMAL_DELAY_SECONDS, usual == null ? 0 : usual.p99Ms() / 1000) + 2;
    LongAccumulator smallest = new LongAccumulator(Math::min, Long.MAX_VALUE);
    StallDetector stall = new StallDetector(smallest::get, scenario.drainTimeout(), clock);
    List<String> restartedSince = new ArrayList<>();
    Long normalSinceMs = null;
    long failed = load.totals().unacknowledged();
    while (normalSinceMs == null
        ? !stall.tooLong()
        : clock.millis() - normalSinceMs < STEADY_TIME.toMillis()) {
      if (!load.runFor(POLL_INTERVAL)) {
        return Optional.empty();
      }
      restartedSince.addAll(load.restartCrashed());
      long backlog = load.backlog();
      smallest.accumulate(backlog);
      // Sends that fail at once leave no backlog, and are no recovery.
      long failedBefore = failed;
      failed = load.totals().unacknowledged();
      if ((double) backlog > normalBacklog || failed > failedBefore) {
        normalSinceMs = null;
      } else if (normalSinceMs == null) {
        normalSinceMs = clock.millis();
      }
    }
    // A stall, a refusal or a crash that the overload caused may show only after it.
    MeasuredInterval measured = overload.measured();
    measured.add(load.lap());
    List<String> crashed =
        Stream.concat(overload.restarted().stream(), restartedSince.stream()).distinct().toList();
    StressResult.Step step = overload.step();
    long outageMs = measured.longestOutage().millis();
    StressResult.Response response;
    String evidence;
    if (!crashed.isEmpty()) {
      response = StressResult.Response.CRASHED;
      evidence = Words.list(crashed) + " ended, and mqlab restarted it";
    } else if (outageMs * 3 >= step.lengthMs() * 2 && measured.unacknowledged() == 0) {
      response = StressResult.Response.HUNG;
      evidence = "nothing was acknowledged for " + Words.seconds(outageMs);
    } else if (measured.unacknowledged() > 0) {
      boolean timedOut = load.commonestError().orElse("").contains("Timeout");
      response =
          timedOut && step.sentPerSecond() < rate / 10
              ? StressResult.Response.HUNG
              : StressResult.Response.REFUSED;
      evidence =
          Words.count(measured.unacknowledged(), "send")
              + " failed"
              + load.commonestError().map(it -> " with " + it).orElse("");
    } else {
      response = overload.held() ? StressResult.Response.KEPT_UP : StressResult.Response.SLOWED;
      evidence = "it took " + Words.rate(step.sentPerSecond()) + " and refused nothing";
    }
    return Optional.of(
        new StressResult.Overload(
            step.offeredPerSecond(),
            response,
            evidence,
            Stream.concat(restarted.stream(), restartedSince.stream()).distinct().toList(),
            rate,
            normalSinceMs == null ? null : normalSinceMs - backOffMs));
  }
}
