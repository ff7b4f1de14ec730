package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.lab.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Steers a queue workload's load. */
public final class QueueLoadControl implements LoadControl {
  private final WorkloadContext context;
  private final LongSupplier attempted;
  private final LoadSchedule schedule;
  private final int groups;
  private long attemptedBeforeThisRate;
  private long writtenOff;

  public QueueLoadControl(WorkloadContext context, LoadSchedule schedule, LongSupplier attempted) {
    this.context = context;
    this.attempted = attempted;
    this.schedule = schedule;
    this.groups = context.scenario().load().readingGroups();
  }

  @Override
  public Clock clock() {
    return context.clock();
  }

  @Override
  public void offer(double perSecond) {
    unsent(context.meter().neverSent());
    attemptedBeforeThisRate = attempted.getAsLong();
    schedule.changeRate(perSecond);
    context.meter().paused(perSecond == 0);
  }

  @Override
  public boolean runFor(Duration time) {
    return context.supervisor().superviseUntil(context.clock().after(time)::passed);
  }

  @Override
  public Totals totals() {
    return context.meter().totals();
  }

  @Override
  public long backlog() {
    Totals totals = totals();
    long through =
        groups == 0
            ? totals.acknowledged()
            : Math.min(totals.acknowledged(), totals.received() / groups);
    long underWay = attempted.getAsLong() - totals.unacknowledged() - through;
    // What was written off may turn up after all, and must not then hide a new backlog.
    writtenOff = Math.max(0, Math.min(writtenOff, underWay));
    return Math.max(0, underWay - writtenOff) + unsent((nanos, messages) -> {});
  }

  @Override
  public void writeOffBacklog() {
    writtenOff += backlog();
  }

  @Override
  public MeasuredInterval lap() {
    return context.meter().lap();
  }

  @Override
  public Optional<String> commonestError() {
    return context.meter().errors().stream().findFirst().map(error -> error.example().name());
  }

  @Override
  public List<String> restartCrashed() {
    List<? extends Node> crashed =
        context.cluster().targets().nodes().stream()
            .filter(node -> node.state() == Node.State.CRASHED)
            .toList();
    crashed.forEach(Node::revive);
    return crashed.stream().map(Node::name).toList();
  }

  @Override
  public void note(String text) {
    context.run().note(text);
  }

  @Override
  public void timeLeft(Duration left) {
    context.run().progress().phase("Searching for the limit", left);
  }

  private long unsent(Meter.Unsent listener) {
    return schedule.unsent(attempted.getAsLong() - attemptedBeforeThisRate, listener);
  }
}
