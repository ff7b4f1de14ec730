package io.mqlab.study.stress;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.scenario.Zones;
import io.mqlab.check.Guarantee;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.queue.LoadControl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.DoublePredicate;
import java.util.function.LongToDoubleFunction;

/** A queue that serves so many messages a second, and saves up unused capacity to a limit. */
final class SimulatedSystem implements LoadControl, Clock {
  static final Scenario SCENARIO =
      new Scenario(
          Mode.STRESS,
          "simulated",
          new Target.Started("simulated"),
          "queue",
          new ClusterSpec(
              1,
              0,
              null,
              null,
              Timeouts.STOCK,
              null,
              false,
              List.of(),
              null,
              Hosts.NONE,
              Zones.NONE),
          new Topics.Created(1, 1, OptionalInt.empty()),
          new Load(
              Optional.of(Duration.ofSeconds(5)),
              OptionalLong.empty(),
              Duration.ZERO,
              OptionalDouble.of(1000),
              new Payload.Generated(100, 0),
              0,
              1,
              0,
              1,
              OptionalLong.empty(),
              Duration.ZERO,
              Integer.MAX_VALUE),
          Optional.empty(),
          ClientKind.OFFICIAL,
          Optional.empty(),
          FaultPlan.NONE,
          Guarantee.AT_LEAST_ONCE,
          List.of(),
          Duration.ofSeconds(60),
          1,
          new Settings(List.of()));

  private static final SendError REFUSAL = new SendError(SendError.Kind.REFUSED, "Busy", "busy");

  double refusesAbove = Double.MAX_VALUE;
  DoublePredicate refuses = rate -> false;
  double crashesAbove = Double.MAX_VALUE;
  long stopsAtMs = Long.MAX_VALUE;
  long stallsAtMs = Long.MAX_VALUE;

  /** The share of its capacity that it has at each moment, by milliseconds. */
  LongToDoubleFunction health = millis -> 1;

  private final double capacity;
  private final double mostCredit;
  private final Meter meter =
      new Meter(SCENARIO, /* unconfirmed= */ false, Map::of, this, progress -> {});
  private long nanos;
  private double offered;
  private double waiting;
  private double served;
  private double credit;
  private boolean crashed;

  SimulatedSystem(double capacity, double mostCredit) {
    this.capacity = capacity;
    this.mostCredit = mostCredit;
  }

  @Override
  public boolean runFor(Duration time) {
    double seconds = (double) time.toNanos() / 1e9;
    nanos += time.toNanos();
    crashed |= offered > crashesAbove;
    if (offered > refusesAbove || refuses.test(offered)) {
      meter.sender(0).unacknowledged(0, 0, REFUSAL, nanos, nanos);
    } else {
      waiting += offered * seconds;
    }
    boolean stalled = millis() >= stallsAtMs && millis() - stallsAtMs < 3000;
    double allowed =
        crashed || stalled ? 0 : credit + capacity * health.applyAsDouble(millis()) * seconds;
    double taken = Math.min(waiting, allowed);
    credit = Math.min(mostCredit, allowed - taken);
    waiting -= taken;
    served += taken;
    if (taken > 0) {
      meter
          .sender(0)
          .acknowledged(0, 0, 100, nanos - (long) (waiting / capacity * 1e9), nanos, nanos);
    }
    return millis() < stopsAtMs;
  }

  @Override
  public void offer(double perSecond) {
    offered = perSecond;
  }

  @Override
  public Totals totals() {
    return new Totals((long) served, 0, 0, 0);
  }

  @Override
  public long backlog() {
    return (long) waiting;
  }

  @Override
  public void writeOffBacklog() {
    waiting = 0;
  }

  @Override
  public MeasuredInterval lap() {
    return meter.lap();
  }

  @Override
  public Optional<String> commonestError() {
    return Optional.of(REFUSAL.name());
  }

  @Override
  public List<String> restartCrashed() {
    List<String> restarted = crashed ? List.of("n1") : List.of();
    crashed = false;
    return restarted;
  }

  @Override
  public void note(String text) {}

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public long nanos() {
    return nanos;
  }

  @Override
  public void pause(long length) {
    nanos += length;
  }
}
