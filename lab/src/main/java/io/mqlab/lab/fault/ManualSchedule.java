package io.mqlab.lab.fault;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.cluster.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A timeline whose steps are ordered while it plays. Orders may come from several threads. */
public final class ManualSchedule implements AutoCloseable {
  private final Nemesis nemesis;
  private final TimelineSchedule timeline;
  private final Supplier<Optional<String>> linkObstacle;

  /** Who gave an order. */
  public interface Caller {
    /** The step is next, and its roles are about to be looked up. Throwing ends the order. */
    void before(Step step);

    /** Tells of something that has been done. */
    void tell(String text);

    /** Whether the order's remaining steps are no longer wanted. */
    boolean gone();
  }

  /** {@code linkObstacle} says why no fault on a link is possible now, to follow "because". */
  public ManualSchedule(Nemesis nemesis, Supplier<Optional<String>> linkObstacle) {
    this.nemesis = nemesis;
    this.timeline = new TimelineSchedule(nemesis);
    this.linkObstacle = linkObstacle;
  }

  /** Whether the step cannot be played unless some node is the leader. */
  public static boolean needsLeader(Step step) {
    Optional<FaultKind> kind = step.fault().map(Faults::kind);
    return step.untilFailover()
        || hasRole(step, Step.Role.LEADER, Step.Role.FOLLOWER, Step.Role.FOLLOWERS)
        || kind.filter(it -> it.has(Trait.TARGETS_LEADER)).isPresent()
        || (step.nodes().isEmpty()
            && kind.filter(it -> it.needs(Need.CLIENT_PARTITION) || it.needs(Need.DAMAGE))
                .isPresent());
  }

  /**
   * Returns once the last step is in force: a heal when the cluster is whole, and a fault that runs
   * its course when it has. A fault that does not take effect is undone, and ends the order.
   *
   * @param options the text of the faults' own options, by name
   */
  public void play(List<Step> steps, Map<String, String> options, Caller caller) {
    check(steps);
    FaultPlan run = nemesis.plan;
    FaultPlan plan =
        new FaultPlan(
            run.kinds(),
            run.duration(),
            run.interval(),
            run.overlap(),
            run.targets(),
            steps,
            options,
            run.upgrade(),
            run.afterUpgrade());
    nemesis.targets.requestFaults().ifPresent(it -> RequestFault.named(plan, it.protocol()));
    Optional<FaultExecution> previous = Optional.empty();
    for (Step step : steps) {
      if (step.relative()) {
        previous
            .filter(FaultExecution::endsItself)
            .ifPresent(it -> timeline.await(() -> it.ended() || caller.gone()));
      }
      long due = step.time().toMillis() + (step.relative() ? nemesis.clock.millis() : 0);
      timeline.await(() -> nemesis.clock.millis() >= due || caller.gone());
      if (caller.gone()) {
        return;
      }
      if (step.fault().isPresent()) {
        previous = Optional.of(inject(step, plan, caller));
      } else {
        previous = Optional.empty();
        heal(step, caller);
      }
    }
  }

  /** Call it once the run is over. It waits for every fault's record, and passes on a failure. */
  @Override
  public synchronized void close() {
    timeline.faults().close();
  }

  private FaultExecution inject(Step step, FaultPlan plan, Caller caller) {
    FaultExecution execution;
    synchronized (this) {
      requireRunning();
      caller.before(step);
      execution = timeline.inject(step, plan, Long.MAX_VALUE);
    }
    if (execution.kind().has(Trait.RUNS_ITS_COURSE)) {
      timeline.await(execution::ended);
    }
    if (nemesis.run.over()) {
      throw stopping();
    }
    Optional<String> doubt = execution.doubt();
    if (doubt.isPresent() || timeline.faults().failed()) {
      boolean held = execution.held() && !execution.description().equals(Injection.NOTHING);
      execution.heal();
      timeline.await(execution::ended);
      throw new CannotRunException(
          "%s did not take effect: %s.%s%s"
              .formatted(
                  execution.kind(),
                  doubt.orElse("a fault broke off"),
                  held ? " The rest of it was undone." : "",
                  stillInForce().map(" "::concat).orElse("")));
    }
    caller.tell(execution.kind() + ": " + execution.description() + ending(step) + ".");
    return execution;
  }

  private static String ending(Step step) {
    return step.untilFailover()
        ? ", until another node has taken over"
        : step.length().map(it -> ", for " + Words.length(it.toMillis())).orElse("");
  }

  private void heal(Step step, Caller caller) {
    List<FaultExecution> healed;
    List<String> crashed;
    Optional<String> rest;
    synchronized (this) {
      requireRunning();
      caller.before(step);
      healed = timeline.heal(step);
      rest = stillInForce();
      crashed =
          nemesis.targets.nodes().stream()
              .filter(node -> rest.isEmpty() && node.state() == Node.State.CRASHED)
              .map(Node::name)
              .toList();
      nemesis.release(crashed);
    }
    requireRunning();
    for (FaultExecution fault : healed) {
      caller.tell(
          "Healed %s%s.".formatted(name(fault), fault.doubt().map(", but "::concat).orElse("")));
    }
    if (healed.isEmpty()) {
      caller.tell("No fault was in force" + (step.nodes().isEmpty() ? "." : " on those nodes."));
    }
    if (!crashed.isEmpty()) {
      caller.tell(Fault.were(crashed) + " started again after a crash.");
    }
    if (rest.isEmpty() && !nemesis.awaitWhole()) {
      requireRunning();
      throw new CannotRunException(
          "the faults are undone, but the cluster is still not whole" + lack() + ".");
    }
    caller.tell(rest.orElse("The cluster is whole."));
  }

  private String lack() {
    return nemesis.targets.nodes().stream()
        .filter(node -> node.state() == Node.State.CRASHED)
        .map(node -> ": " + node.name() + " stopped by itself: " + node.crash().orElse(""))
        .findFirst()
        .orElse(": a node does not answer, or a replica is out of sync");
  }

  private Optional<String> stillInForce() {
    List<String> names = timeline.faults().inForce().stream().map(ManualSchedule::name).toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("Still in force: " + String.join("; ", names) + ".");
  }

  private static String name(FaultExecution fault) {
    return fault.kind() + " on " + Words.list(fault.nodes());
  }

  private void requireRunning() {
    if (nemesis.run.over()) {
      throw stopping();
    } else if (timeline.faults().failed()) {
      throw new CannotRunException(
          "a fault broke off, so this cluster takes no more orders. Its report will say why.");
    }
  }

  private static CannotRunException stopping() {
    return new CannotRunException("the cluster is stopping.");
  }

  /** Refuses the whole order before any of it is played. */
  private synchronized void check(List<Step> steps) {
    List<String> known = new ArrayList<>(nemesis.targets.names());
    known.addAll(nemesis.targets.zones().names());
    Stream.of(Step.Role.values())
        .filter(it -> !it.ofPlugIn() || nemesis.targets.servers().roles().contains(it))
        .map(Names::of)
        .forEach(known::add);
    boolean struck = timeline.hasStruck();
    long earliestMs = nemesis.clock.millis();
    for (Step step : steps) {
      step.fault().map(Faults::kind).ifPresent(this::check);
      for (String node : step.nodes()) {
        if (!known.contains(node)) {
          throw new BadInputException(
              "unknown node '%s'. Choose from: %s.".formatted(node, String.join(", ", known)));
        }
      }
      refuseIf(
          !struck && hasRole(step, Step.Role.IT, Step.Role.OTHERS),
          "no fault has struck a node yet, so 'it' and 'others' mean nothing.");
      refuseIf(
          !step.relative() && step.time().toMillis() < earliestMs,
          ("'%s' would come too late: 'at' counts from when the cluster came up, and by then that"
                  + " is %s ago. Use 'after', or leave the time out.")
              .formatted(step, Words.seconds(earliestMs)));
      earliestMs = step.time().toMillis() + (step.relative() ? earliestMs : 0);
      refuseIf(
          step.time().plus(step.length().orElse(Duration.ZERO)).toDays() >= 30,
          "'" + step + "' is beyond the limit of 30 days.");
      struck |= step.fault().isPresent();
    }
  }

  private void check(FaultKind kind) {
    refuseIf(
        nemesis.targets.names().size() < kind.fewestNodes(),
        kind + " needs at least " + kind.fewestNodes() + " nodes. Give 'mqlab up' more --nodes.");
    refuseIf(
        kind.needs(Need.ZONES) && nemesis.targets.zones().count() < 2,
        kind + " needs zones. Give 'mqlab up' --zones 3.");
    Optional<String> obstacle =
        kind.needs().stream().sorted().flatMap(it -> obstacle(it).stream()).findFirst();
    if (obstacle.isPresent()) {
      throw new CannotRunException(
          "the fault %s cannot be had on this cluster, because %s."
              .formatted(kind, obstacle.get()));
    }
  }

  private Optional<String> obstacle(Need need) {
    String verify = ". Try 'mqlab verify'";
    return switch (need) {
      case KILL, PAUSE, ZONES -> Optional.empty();
      case DAMAGE ->
          Optional.of("its plug-in does not say where the nodes' data is")
              .filter(any -> !nemesis.targets.servers().canBeDamaged());
      case PARTITION, CLIENT_PARTITION, RATE_LIMIT, DELAY -> linkObstacle.get();
      case REQUESTS ->
          linkObstacle
              .get()
              .or(
                  () ->
                      Optional.of("its plug-in does not tell requests apart")
                          .filter(any -> nemesis.targets.requestFaults().isEmpty()));
      case GRACEFUL_STOP ->
          nemesis.plan.needs(need)
              ? Optional.empty()
              : Optional.of("it needs setsid, and the env of GNU coreutils 8.31 or later");
      case PACKET_LOSS ->
          Optional.of("mqlab's relay carries streams, and so cannot drop packets" + verify);
      case POWER_CUT, VOLUME -> Optional.of("its nodes have no disks of their own" + verify);
      case KILL_PRODUCER, KILL_CONSUMER ->
          Optional.of("its clients are yours, and mqlab leaves them be");
      case APP -> Optional.of("mqlab has not started your application" + verify + " with --app");
      case MEMBERSHIP -> Optional.of("mqlab does not move the replicas of your topics" + verify);
    };
  }

  private static boolean hasRole(Step step, Step.Role... roles) {
    return Stream.of(roles).map(Names::of).anyMatch(step.nodes()::contains);
  }
}
