package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.Bottleneck;
import io.mqlab.result.run.StressResult;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The verdict on a stress search or a backlog, and their results in words. */
final class CapacityCheck {
  private CapacityCheck() {}

  static CheckResult of(RunPlan plan, StressResult stress, boolean cutShort) {
    String limits = Words.list(plan.slos());
    String terms = "with " + (limits.isEmpty() ? "" : limits + " and ") + "no growing backlog";
    if (stress.sustainablePerSecond() == null) {
      Optional<StressResult.Step> lowest =
          stress.steps().stream()
              .filter(step -> step.failure() != null)
              .min(Comparator.comparingDouble(StressResult.Step::offeredPerSecond));
      boolean noneHeld = stress.steps().stream().allMatch(step -> step.failure() != null);
      if (cutShort || lowest.isEmpty() || !noneHeld) {
        return CheckResult.unknown("No rate was confirmed " + terms + ".");
      }
      return new CheckResult(
          Verdict.FAIL,
          "No rate held %s. Even at %s, %s."
              .formatted(
                  terms, Words.rate(lowest.get().offeredPerSecond()), lowest.get().failure()));
    }
    Optional<String> contradiction = stress.contradiction();
    if (contradiction.isPresent()) {
      return CheckResult.unknown(
          "The limit is not established, since the steps contradict each other: "
              + contradiction.get()
              + ". Run it again on a quieter system, or with a longer --duration.");
    }
    StringBuilder text =
        new StringBuilder(
            "The highest rate confirmed %s is %s"
                .formatted(terms, Words.rate(stress.sustainablePerSecond())));
    if (stress.unsustainablePerSecond() != null) {
      text.append("; ").append(Words.rate(stress.unsustainablePerSecond())).append(" did not hold");
    } else {
      text.append(", and the limit may be higher: no long step above that failed");
    }
    text.append('.');
    for (StressResult.Step step : stress.overturned()) {
      text.append(
          " %s failed (%s), and held when tried again."
              .formatted(Words.rate(step.offeredPerSecond()), step.failure()));
    }
    if (stress.bottleneck() != null) {
      text.append(' ').append(describe(stress.bottleneck()));
    }
    if (stress.overload() != null) {
      text.append(' ').append(describe(stress.overload()));
    }
    return new CheckResult(Verdict.PASS, text.toString());
  }

  /** Consumers that were not given all of a backlog did not catch up with it. */
  static @Nullable BacklogResult asRead(@Nullable BacklogResult timed, long undelivered) {
    return timed == null || undelivered == 0
        ? timed
        : new BacklogResult(timed.bytes(), timed.messages(), timed.builtAtMs(), null, null);
  }

  static CheckResult of(BacklogResult backlog, long undelivered) {
    String what =
        "backlog of %s (%s)"
            .formatted(Words.bytes(backlog.bytes()), Words.count(backlog.messages(), "message"));
    if (undelivered > 0) {
      return CheckResult.unknown(
          "The " + what + " has no catch-up time, since not all of it was read.");
    }
    if (backlog.drainMs() == null || backlog.drainPerSecond() == null) {
      return CheckResult.unknown(
          "The consumers never caught up with the "
              + what
              + ". Lower --rate, or add consumers and partitions.");
    }
    return new CheckResult(
        Verdict.PASS,
        "The consumers caught up with a %s in %s, reading %s."
            .formatted(
                what, Words.seconds(backlog.drainMs()), Words.rate(backlog.drainPerSecond())));
  }

  private static String describe(Bottleneck bottleneck) {
    return switch (bottleneck.resource()) {
          case QUOTA -> "The limit is a quota: ";
          case CONSUMERS -> "The limit is the consumers: ";
          case DISK -> "The limit is the disk: ";
          case BROKER_CPU -> "The limit is the brokers' CPU: ";
          case MQLAB -> "The limit is mqlab itself, so the broker can do more: ";
          case UNKNOWN -> "The limiting resource is unknown: ";
        }
        + bottleneck.evidence()
        + ".";
  }

  private static String describe(StressResult.Overload overload) {
    Long recoveryMs = overload.recoveryMs();
    return "Overloaded with %s, the system %s (%s), and %s at %s."
        .formatted(
            Words.rate(overload.offeredPerSecond()),
            overload.response().toString().replace('-', ' '),
            overload.evidence(),
            recoveryMs == null ? "did not recover" : "recovered in " + Words.seconds(recoveryMs),
            Words.rate(overload.backOffPerSecond()));
  }
}
