package io.mqlab.study.stress;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.check.Verdict;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.judge.SloCheck;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds one rate for a while, and judges whether the system kept up. */
record StepTrial(Scenario scenario, LoadControl load) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(40);

  /** The share of the offered messages by which a backlog may grow: less is lost in the noise. */
  private static final double TOLERATED_GROWTH = 0.01;

  private static final int TOLERATED_MESSAGES = 2;
  private static final Duration HOPELESS_BACKLOG = Duration.ofSeconds(2);

  /**
   * A step, and what was measured in it.
   *
   * @param readings the gauges' means while the rate was offered
   */
  record MeasuredStep(
      StressResult.Step step,
      MeasuredInterval measured,
      Map<String, Double> readings,
      List<String> restarted) {
    boolean held() {
      return step.failure() == null;
    }

    double rate() {
      return step.offeredPerSecond();
    }

    boolean onlyConsumersLagged() {
      Double received = step.receivedPerSecond();
      return received != null
          && step.sentPerSecond() >= 0.98 * rate()
          && received < 0.97 * step.sentPerSecond();
    }
  }

  /** Tries the rate, and then lets the backlog clear. Empty if the run must end. */
  Optional<MeasuredStep> run(StressResult.Purpose purpose, double rate, Duration length) {
    boolean overload = purpose == StressResult.Purpose.OVERLOAD;
    Clock clock = load.clock();
    load.lap();
    Totals before = load.totals();
    long startMs = clock.millis();
    load.offer(rate);
    // The least backlog early and late: a hiccup raises it for a moment, and only a shortfall
    // lasts.
    long early = Long.MAX_VALUE;
    long late = Long.MAX_VALUE;
    boolean hopeless = false;
    double done = 0;
    while (done < 1 && !hopeless) {
      if (!load.runFor(POLL_INTERVAL)) {
        return Optional.empty();
      }
      long backlog = load.backlog();
      done = (double) (clock.millis() - startMs) / (double) length.toMillis();
      if (done >= 0.8) {
        late = Math.min(late, backlog);
      } else if (done >= 0.1 && (done <= 0.3 || early == Long.MAX_VALUE)) {
        early = Math.min(early, backlog);
      }
      hopeless = !overload && (double) backlog > rate * hopelessSeconds() + TOLERATED_MESSAGES;
    }
    long endMs = clock.millis();
    Totals after = load.totals();
    load.offer(0);
    MeasuredInterval measured = load.lap();
    Map<String, Double> readings = measured.meanReadings();
    List<String> restarted = new ArrayList<>(load.restartCrashed());
    if (!overload) {
      if (!clearBacklog(restarted)) {
        return Optional.empty();
      }
      // The step's last messages have ended only now, and they are often its slowest.
      measured.add(load.lap());
    }
    double seconds = (double) (endMs - startMs) / 1000;
    double growth = (double) late - (early == Long.MAX_VALUE ? 0 : (double) early);
    boolean grew =
        hopeless || growth > TOLERATED_GROWTH * rate * 0.7 * seconds + TOLERATED_MESSAGES;
    int groups = scenario.load().readingGroups();
    StressResult.Step step =
        new StressResult.Step(
            purpose,
            startMs,
            endMs,
            rate,
            (double) (after.acknowledged() - before.acknowledged()) / seconds,
            groups == 0 ? null : (double) (after.received() - before.received()) / groups / seconds,
            measured.latencies(),
            failure(measured, grew, restarted).orElse(null));
    return Optional.of(new MeasuredStep(step, measured, readings, restarted));
  }

  private double hopelessSeconds() {
    return scenario.slos().stream()
            .mapToLong(slo -> slo.limit().multipliedBy(2).toMillis())
            .reduce(HOPELESS_BACKLOG.toMillis(), Math::max)
        / 1000.0;
  }

  private Optional<String> failure(
      MeasuredInterval measured, boolean grew, List<String> restarted) {
    if (!restarted.isEmpty()) {
      return Optional.of(Words.list(restarted) + " crashed");
    }
    if (measured.unacknowledged() > 0) {
      return Optional.of(
          Words.count(measured.unacknowledged(), "send")
              + " failed"
              + load.commonestError().map(it -> " (" + it + ")").orElse(""));
    }
    if (grew || measured.sent().messages() == 0) {
      return Optional.of(StressResult.BACKLOG_GREW);
    }
    int groups = scenario.load().readingGroups();
    return scenario.slos().stream()
        .filter(slo -> SloCheck.of(slo, measured, 0, 0, groups).verdict() == Verdict.FAIL)
        .findFirst()
        .map(slo -> slo.text() + " was missed");
  }

  /** Waits while the backlog shrinks. What then remains is for the account to explain. */
  private boolean clearBacklog(List<String> restarted) {
    StallDetector stall = new StallDetector(load::backlog, scenario.drainTimeout(), load.clock());
    while (load.backlog() > 0) {
      restarted.addAll(load.restartCrashed());
      if (stall.tooLong()) {
        load.writeOffBacklog();
      }
      if (!load.runFor(POLL_INTERVAL)) {
        return false;
      }
    }
    return true;
  }
}
