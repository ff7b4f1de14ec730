package io.mqlab.engine.judge;

import static io.mqlab.result.run.Claim.State.BROKEN;
import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.NOT_TESTED;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.LOAD_CARRIED;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.measure.Measurements;
import io.mqlab.engine.record.measure.Recovery;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Whether the system carried the load that was asked for. Faults are allowed to cost some. */
final class LoadClaim {
  private static final double ENOUGH = 0.5;
  // In verify a client waits for each answer, so a saturated machine cannot offer even a light
  // load. That says nothing of the broker, and the rate is no part of what verify tests.
  private static final double ENOUGH_ON_A_BUSY_MACHINE = 0.1;
  private static final double LIGHT_LOAD_PER_SECOND = 200;
  private static final long SILENCE_MS = 500;
  // An end that is later than this is a shortfall, and not just the last messages' latency.
  private static final long LATE_MS = 500;
  // Clients that start cold can be this late in a load of any length, which says nothing of a rate.
  private static final long COLD_START_MS = 5000;

  private static final String STARVED =
      " Replicas fell behind with no fault, on a machine whose CPU was saturated. Run it on a"
          + " quieter one, or with --timeouts stock.";

  private final RecordedRun run;
  private final RunPlan plan;
  private final Measurements measured;
  private final FaultWindows windows;
  private final long unsent;
  private final long attempted;
  private final long done;

  /** Of so many attempts, those that did not end in an error count as carried. */
  LoadClaim(RecordedRun run, FaultWindows windows, long attempted, long done) {
    this.run = run;
    this.plan = run.plan();
    this.measured = run.measured();
    this.windows = windows;
    this.unsent = run.sending().unsent();
    this.attempted = attempted;
    this.done = done;
  }

  /** The finding that fails the run, if too many sends were refused. */
  List<Finding> refusals() {
    return starvedOfReplicas() ? List.of() : refused();
  }

  /**
   * On a saturated machine a replica can miss mqlab's short time-outs with no fault at all. A
   * broker is then right to refuse, and that says nothing of the user's settings.
   */
  private boolean starvedOfReplicas() {
    return done > 0
        && plan.timeouts().shortened()
        && machineWasSaturated()
        && run.cluster().nodes().stream()
            .flatMap(node -> node.spans().stream())
            .filter(span -> span.state() == NodeTimeline.State.OUT_OF_SYNC)
            .anyMatch(span -> run.faults().stream().noneMatch(it -> covers(it, span.startMs())));
  }

  private static boolean covers(FaultRecord fault, long millis) {
    return millis >= fault.startMs()
        && (fault.recoveryMs() == null || millis <= fault.endMs() + fault.recoveryMs());
  }

  private List<Finding> refused() {
    List<SendMeter.ErrorCount> errors =
        measured.errors().stream().filter(it -> it.example().refused()).toList();
    String error = errors.isEmpty() ? run.sending().refusal() : errors.get(0).example().toString();
    FaultWindows.Sends excused = windows.disturbed();
    long sends = attempted - excused.acknowledged() - excused.unacknowledged();
    long refused = errors.stream().mapToLong(SendMeter.ErrorCount::count).sum() - excused.refused();
    String evidence;
    if (error == null || !plan.queues() || !run.whole()) {
      return List.of();
    } else if (done == 0) {
      evidence =
          "None of %s was acknowledged. They were refused with %s."
              .formatted(Words.count(attempted, "send"), error);
    } else if (plan.mode() != Mode.STRESS
        && (double) refused > Recovery.TOLERATED * (double) sends) {
      evidence =
          "%s of %s%s (%s) were refused, most often with %s."
              .formatted(
                  Words.count(refused),
                  Words.count(sends, "send"),
                  run.faults().isEmpty() ? "" : " outside the faults and their recovery",
                  percent((double) refused / (double) sends),
                  error);
    } else {
      return List.of();
    }
    String subject = Words.count(done == 0 ? attempted : refused, "send");
    return List.of(
        new Finding("sends-refused", Finding.Severity.CRITICAL, subject, evidence, null));
  }

  /** Empty for a run that sends nothing, or whose other shards are not here. */
  Optional<Claim> claim() {
    Optional<Claim> settled =
        Violations.sentences(refusals())
            .map(text -> LOAD_CARRIED.is(BROKEN, text))
            .or(
                () ->
                    refused().stream()
                        .findFirst()
                        .map(it -> LOAD_CARRIED.is(UNKNOWN, it.evidence() + STARVED)))
            .or(() -> run.cutShort().map(why -> LOAD_CARRIED.is(UNKNOWN, endedEarly(why))));
    if (settled.isPresent() || plan.producers() == 0 || !run.whole()) {
      return settled;
    }
    if (plan.mode() == Mode.STRESS) {
      return Optional.of(LOAD_CARRIED.is(NOT_TESTED, "Stress offers too much load on purpose."));
    }
    Optional<String> died = plan.queues() ? writesDied() : Optional.empty();
    if (died.isPresent()) {
      return died.map(text -> LOAD_CARRIED.is(UNKNOWN, text));
    }
    double carried = Math.max(share(COLD_START_MS), calmShare());
    if (carried >= ENOUGH) {
      boolean all = done == attempted && unsent == 0 && lateMs() == 0;
      return Optional.of(LOAD_CARRIED.is(HOLDS, all ? "The load was carried." : shortfall()));
    }
    if (carried >= ENOUGH_ON_A_BUSY_MACHINE && machineHeldItBack()) {
      String why = " This machine's CPU was saturated, so the rate was not tested.";
      return Optional.of(LOAD_CARRIED.is(NOT_TESTED, shortfall() + why));
    }
    String doubt = " That is too little to show much." + measured.commonestError();
    return Optional.of(LOAD_CARRIED.is(UNKNOWN, "Only " + shortfall() + doubt));
  }

  private boolean machineHeldItBack() {
    // What was sent outside the faults must have worked.
    long failed = attempted - done - windows.disturbed().unacknowledged();
    return plan.mode() == Mode.VERIFY
        && Objects.requireNonNullElse(plan.ratePerSecond(), Double.MAX_VALUE)
            <= LIGHT_LOAD_PER_SECOND
        && (double) failed <= Recovery.TOLERATED * (double) attempted
        && machineWasSaturated();
  }

  private boolean machineWasSaturated() {
    SavedMeasurements own = run.first().clients().measured();
    Map<String, Double> readings = Objects.requireNonNullElse(own.readingsUnderLoad(), Map.of());
    return Bottlenecks.sharedMachine(readings, own.cores(), plan.sharesMachine()).isPresent();
  }

  /** How late the last send ended, or 0 if it was in time. */
  private long lateMs() {
    long lateMs = measured.lastAcknowledgedMs() - askedMs();
    long forgivenMs =
        LATE_MS + askedMs() / 100 + (unsent > 0 ? Observations.Sending.GRACE.toMillis() : 0);
    return askedMs() > 0 && lateMs > forgivenMs ? lateMs : 0;
  }

  private String endedEarly(String why) {
    return "The run ended early, at " + Words.seconds(run.phases().loadEndMs()) + ": " + why + ".";
  }

  /** Delivering all that was acknowledged means little once nothing is acknowledged any more. */
  private Optional<String> writesDied() {
    long lastMs = measured.lastAcknowledgedMs();
    long endMs = run.phases().loadEndMs();
    double spacingMs = plan.ratePerSecond() == null ? 0 : 1000 / plan.ratePerSecond();
    if (done == 0) {
      return Optional.of(DeliveryClaims.noneAcknowledged(run));
    } else if (done < attempted + unsent
        && (double) (endMs - lastMs) > SILENCE_MS + 2 * spacingMs) {
      return Optional.of(
          "No send was acknowledged after %s, though the load went on until %s.%s"
              .formatted(Words.seconds(lastMs), Words.seconds(endMs), measured.commonestError()));
    }
    return windows
        .unrecovered()
        .map(
            fault ->
                "The producers were not seen to work again after the fault %s.%s"
                    .formatted(fault.name(), measured.commonestError()));
  }

  /** How long the load should have taken; 0 if it had no rate. */
  private long askedMs() {
    Double rate = plan.ratePerSecond();
    return rate == null ? 0 : (long) ((double) (attempted + unsent) * 1000 / rate);
  }

  /** A client's buffer can take all of a load, which the broker then works off at its own rate. */
  private double share(long forgivenMs) {
    double tookMs = (double) (measured.lastAcknowledgedMs() - forgivenMs);
    double inTime = askedMs() == 0 || tookMs <= 0 ? 1 : Math.min(1, (double) askedMs() / tookMs);
    return inTime * (double) done / (double) Math.max(1, attempted + unsent);
  }

  private double calmShare() {
    FaultWindows.Sends calm = windows.calm();
    double due =
        Objects.requireNonNullElse(plan.ratePerSecond(), 0.0) * (double) calm.loadMs() / 1000;
    long ended = calm.acknowledged() + calm.unacknowledged();
    return (double) calm.acknowledged() / Math.max(1, Math.max(due, (double) ended));
  }

  private String shortfall() {
    String noun = plan.queues() ? "send" : "operation";
    long failed = attempted - done;
    List<String> parts = new ArrayList<>();
    if (failed > 0) {
      parts.add(
          Words.count(failed, noun)
              + (plan.queues() ? " went unacknowledged" : " ended in an error")
              + (windows.disturbed().unacknowledged() >= failed ? " under faults" : ""));
    }
    if (unsent > 0) {
      parts.add(Words.count(unsent, noun) + " fell due and never began");
    }
    if (lateMs() == 0) {
      return "%s of the load was carried: %s."
          .formatted(percent(share(Long.MAX_VALUE)), Words.list(parts));
    }
    parts.add("the last " + noun + " ended " + Words.seconds(lateMs()) + " late");
    return percent(share(0)) + " of the load was carried in time: " + Words.list(parts) + ".";
  }

  /** Rounded down, so that a shortfall never reads as 100%. */
  private static String percent(double share) {
    return BigDecimal.valueOf(Math.floor(share * 1000 + 1e-9) / 10)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
