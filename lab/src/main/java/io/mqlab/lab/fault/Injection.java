package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * One injection of a fault: what it acts on, and what it has really done so far, for its record.
 */
final class Injection {
  static final String NOTHING = "nothing was done";
  private static final Duration AIM_POLL = Duration.ofMillis(5);

  private record Act(List<String> nodes, long atMs) {}

  final Nemesis nemesis;
  final FaultTargets targets;

  /** That of the run, or of one order. */
  final FaultPlan plan;

  /** As they were chosen: nodes, or whatever else the fault strikes. */
  final List<String> victims;

  /** Those of the victims that are nodes, sorted. */
  final List<String> nodes;

  // Services of a zone that is struck. A real loss of the zone would take them too.
  private final List<String> spared;
  // Overlapping faults read these.
  private final List<Act> begun = new CopyOnWriteArrayList<>();
  private final List<Runnable> undos = new ArrayList<>();
  private volatile long strikeByMs = Long.MAX_VALUE;
  private BooleanSupplier complete = () -> true;
  private Runnable duringRecovery = () -> {};
  private List<String> affected = List.of();
  private String description = NOTHING;
  private volatile Optional<String> doubt = Optional.empty();

  Injection(Nemesis nemesis, FaultPlan plan, FaultKind kind, List<String> victims) {
    this.plan = plan;
    this.nemesis = nemesis;
    this.targets = nemesis.targets;
    this.victims = victims;
    this.nodes = Fault.sorted(victims.stream().filter(targets.names()::contains).toList());
    this.spared = kind.needs(FaultKind.Need.ZONES) ? targets.servicesBeside(nodes) : List.of();
  }

  /** Undos run in the order given. Give one before its action, in case that fails half way. */
  void onUndo(Runnable undo) {
    undos.add(undo);
  }

  /** It is run again and again, from the undo until the cluster is whole. */
  void whileRecovering(Runnable action) {
    duringRecovery = action;
  }

  void recovering() {
    duringRecovery.run();
  }

  /** Something is about to be done to these nodes, or with none, to the cluster or a client. */
  void begin(List<String> nodes) {
    begun.add(new Act(nodes, nemesis.clock.millis()));
  }

  /** All that has been done by now, in the past tense, and to which nodes. */
  void done(List<String> nodes, String description) {
    this.affected = List.copyOf(nodes);
    this.description =
        description
            + (spared.isEmpty()
                ? ""
                : " (" + Fault.were(spared) + " spared, though in the same zone)");
  }

  /** It is not to {@link #aim} beyond this time. */
  void strikeBy(long millis) {
    strikeByMs = millis;
  }

  /** Waits for the moment to strike, if that comes soon enough, and says whether it came. */
  boolean aim(Duration longest, BooleanSupplier moment) {
    long untilMs = Math.min(strikeByMs, nemesis.clock.millis() + longest.toMillis());
    while (!moment.getAsBoolean()) {
      if (nemesis.clock.millis() >= untilMs || nemesis.run.over()) {
        return false;
      }
      nemesis.clock.pause(AIM_POLL.toNanos());
    }
    return true;
  }

  /** Unless it has been given a length, the fault goes on until this has happened. */
  void lastsUntil(BooleanSupplier event) {
    AtomicBoolean seen = new AtomicBoolean();
    complete =
        () -> {
          seen.set(seen.get() || event.getAsBoolean());
          return seen.get();
        };
  }

  /** Its description then says whether it did, and without a length it is doubted if not. */
  void lastsUntil(BooleanSupplier event, String ifSeen, String ifNot, String doubtIfNot) {
    lastsUntil(event);
    undos.add(
        0,
        () -> {
          boolean happened = complete.getAsBoolean();
          description = happened ? ifSeen : ifNot;
          if (!happened && plan.duration().isEmpty() && plan.timeline().isEmpty()) {
            doubt(doubtIfNot);
          }
        });
  }

  /** Asking may cost a request. */
  boolean complete() {
    return complete.getAsBoolean();
  }

  /** Says why the fault proves nothing. The first reason is kept. */
  void doubt(String reason) {
    doubt = doubt.or(() -> Optional.of(reason));
  }

  /**
   * Acts on each node, and holds it down until it is released. Returns those on which that took.
   *
   * @param participle for the doubt about the others, such as "killed"
   */
  List<String> hold(List<String> names, Predicate<Node> act, String participle) {
    nemesis.hold(names);
    List<String> hit = new ArrayList<>();
    List<String> missed = new ArrayList<>();
    for (String name : names) {
      begin(List.of(name));
      (act.test(targets.node(name)) ? hit : missed).add(name);
    }
    if (!missed.isEmpty()) {
      doubt(Words.list(missed) + " could not be " + participle);
    }
    return hit;
  }

  /** As {@link #hold} for all the fault's nodes, with a description and a release as the undo. */
  List<String> takeDown(Predicate<Node> act, String participle) {
    onUndo(() -> nemesis.release(nodes));
    List<String> hit = hold(nodes, act, participle);
    if (!hit.isEmpty()) {
      done(hit, Fault.were(hit) + " " + participle);
    }
    return hit;
  }

  /** Puts a rule on each node's link. The undo removes it, and doubts one that no packet met. */
  void impair(BiFunction<Network, String, Network.Rule> rule, String description) {
    Map<String, Network.Rule> rules = new TreeMap<>();
    onUndo(
        () -> {
          List<String> unaffected =
              rules.entrySet().stream()
                  .filter(it -> !it.getValue().end())
                  .map(Map.Entry::getKey)
                  .toList();
          if (!unaffected.isEmpty()) {
            doubt("it held up no packet of " + Words.list(unaffected));
          }
        });
    begin(nodes);
    nodes.forEach(node -> rules.put(node, rule.apply(targets.network().orElseThrow(), node)));
    done(nodes, description);
  }

  void undo() {
    undos.forEach(Runnable::run);
  }

  List<String> affected() {
    return affected;
  }

  String description() {
    return description;
  }

  Optional<String> doubt() {
    return doubt;
  }

  Optional<Long> firstActMs() {
    return begun.stream().map(Act::atMs).findFirst();
  }

  /** When the last act before that time began, of those whose nodes pass the test. */
  Optional<Long> lastActMs(long untilMs, Predicate<List<String>> on) {
    return begun.stream()
        .filter(act -> act.atMs() < untilMs && on.test(act.nodes()))
        .map(Act::atMs)
        .max(Long::compare);
  }
}
