package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.lab.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Steers a rig's load. */
final class QueueLoadControl implements LoadControl {
  private final QueueClients rig;
  private final LoadSchedule schedule;
  private final int groups;
  private long attemptedBeforeThisRate;
  private long writtenOff;

  QueueLoadControl(QueueClients rig, LoadSchedule schedule) {
    this.rig = rig;
    this.schedule = schedule;
    this.groups = rig.run.scenario().load().readingGroups();
  }

  @Override
  public Clock clock() {
    return rig.clock;
  }

  @Override
  public void offer(double perSecond) {
    unsent(rig.meter.neverSent());
    attemptedBeforeThisRate = rig.senders.attempted();
    schedule.changeRate(perSecond);
  }

  @Override
  public boolean carryOn(Duration time) {
    return rig.superviseUntil(rig.clock.after(time)::passed);
  }

  @Override
  public Totals totals() {
    return rig.meter.totals();
  }

  @Override
  public long backlog() {
    Totals totals = totals();
    long through =
        groups == 0
            ? totals.acknowledged()
            : Math.min(totals.acknowledged(), totals.received() / groups);
    long underWay = rig.senders.attempted() - totals.unacknowledged() - through;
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
    return rig.meter.lap();
  }

  @Override
  public Optional<String> commonestError() {
    return rig.meter.errors().stream().findFirst().map(error -> error.example().name());
  }

  @Override
  public List<String> restartCrashed() {
    List<? extends Node> crashed =
        rig.stage.targets().nodes().stream()
            .filter(node -> node.life() == Node.Life.CRASHED)
            .toList();
    crashed.forEach(Node::revive);
    return crashed.stream().map(Node::name).toList();
  }

  @Override
  public void note(String text) {
    rig.run.progress().note(text);
  }

  private long unsent(LoadSchedule.Unsent listener) {
    return schedule.unsent(rig.senders.attempted() - attemptedBeforeThisRate, listener);
  }
}
