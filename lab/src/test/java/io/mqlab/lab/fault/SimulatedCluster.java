package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.cluster.Damage;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Network;
import io.mqlab.result.compare.Series.State;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Nodes, links and clients that only remember what was done. n1 leads until it is away too long.
 */
final class SimulatedCluster implements RunHooks, Network, Membership {
  final List<String> events = new CopyOnWriteArrayList<>();
  final List<String> cuts = new CopyOnWriteArrayList<>();
  final List<String> everCut = new CopyOnWriteArrayList<>();
  final Map<String, Node.State> states = new ConcurrentHashMap<>();
  final Clock clock;
  final List<String> names;
  List<String> services = List.of();
  Servers servers = Servers.UNKNOWN;
  Set<String> refuseDamage = Set.of();
  private final Set<String> damaged = ConcurrentHashMap.newKeySet();
  long failoverAfterMs = 7000;
  volatile long stopAtMs = Long.MAX_VALUE;
  long plannedMs;
  long releasedAtMs = -1;
  boolean cutsWork = true;
  boolean rulesHaveEffect = true;
  long slowMs;
  long stopTakesMs;
  long catchingUpUntilMs;
  Set<String> ignoreSignals = Set.of();
  Set<String> dieAtStart = Set.of();
  Set<String> cannotStart = Set.of();
  Optional<String> addFailure = Optional.empty();
  Optional<String> removeFailure = Optional.empty();
  final List<String> announced = new CopyOnWriteArrayList<>();
  private final List<Failover> failovers = new CopyOnWriteArrayList<>();
  private volatile long struckAtMs = -1;
  volatile String leader = "n1";

  SimulatedCluster(int nodes, Clock clock) {
    this.clock = clock;
    this.names = IntStream.rangeClosed(1, nodes).mapToObj(number -> "n" + number).toList();
    names.forEach(name -> states.put(name, Node.State.RUNNING));
  }

  FaultTargets targets() {
    return new FaultTargets(
        names.stream().map(SimulatedNode::new).toList(),
        names,
        services,
        new Zones(Math.min(3, names.size()), Delay.NONE, Delay.NONE),
        Optional.of(this),
        Optional.of(this),
        servers);
  }

  static FaultPlan plan(
      List<FaultKind> kinds,
      Optional<Duration> length,
      Duration interval,
      int overlap,
      List<Step> timeline) {
    return new FaultPlan(
        kinds,
        length,
        interval,
        overlap,
        List.of(),
        timeline,
        Map.of(),
        Optional.empty(),
        AfterUpgrade.NONE);
  }

  /** Injects one fault for a second, with these options, and checks that it is undone. */
  FaultRecord inject(String fault, Map<String, String> options, long seed) {
    Optional<Duration> length = Optional.of(Duration.ofSeconds(1));
    return run(
            new FaultPlan(
                List.of(Faults.kind(fault)),
                length,
                Duration.ofMillis(1),
                1,
                List.of(),
                List.of(),
                options,
                Optional.empty(),
                AfterUpgrade.NONE),
            seed)
        .get(0);
  }

  List<FaultRecord> run(FaultPlan plan, long seed) {
    Nemesis nemesis = new Nemesis(plan, Timeouts.SHORT, seed, targets(), this, clock);
    nemesis.run(0);
    assertThat(whole() || !dieAtStart.isEmpty())
        .as("every link is healed and every node revived: %s", events)
        .isTrue();
    return nemesis.records();
  }

  private boolean whole() {
    return cuts.isEmpty() && states.values().stream().allMatch(Node.State.RUNNING::equals);
  }

  @Override
  public Rule cut(String from, String to) {
    everCut.add(from + to);
    return rule(from + to);
  }

  @Override
  public boolean isAsPlanned(String from, String to) {
    return cutsWork || !cuts.contains(from + to);
  }

  @Override
  public Rule dropShare(String node, double share) {
    return rule(node + " drops " + share);
  }

  @Override
  public Rule limitRate(String node, long bytesPerSecond) {
    events.add("limit " + node + " to " + bytesPerSecond);
    return rule(node + " is slow");
  }

  @Override
  public Rule delay(String node, Delay delay) {
    return rule(node + " is late by " + delay);
  }

  @Override
  public Rule dropAnswers(String node) {
    return rule(node + " is not heard");
  }

  private Rule rule(String name) {
    take(slowMs);
    cuts.add(name);
    return new Rule() {
      @Override
      public boolean hadEffect() {
        return rulesHaveEffect;
      }

      @Override
      public void remove() {
        take(slowMs);
        cuts.remove(name);
      }
    };
  }

  @Override
  public Optional<String> add(String node, Deadline deadline) {
    events.add("add " + node);
    return addFailure;
  }

  @Override
  public Optional<String> remove(String node, Deadline deadline) {
    events.add("remove " + node);
    take(slowMs);
    return removeFailure;
  }

  @Override
  public Optional<String> moveLeadership(Deadline deadline) {
    take(stopTakesMs);
    lead(leader.equals("n1") ? "n2" : "n1");
    return Optional.empty();
  }

  private synchronized void lead(String successor) {
    if (!successor.equals(leader)) {
      failovers.add(new Failover(leader, successor, clock.millis()));
      leader = successor;
    }
  }

  private void take(long millis) {
    clock.after(Duration.ofMillis(millis)).sleep();
  }

  private void elect() {
    long since = struckAtMs;
    if (since >= 0 && clock.millis() - since >= failoverAfterMs) {
      lead("n2");
    }
  }

  @Override
  public List<Failover> failoversSince(long millis) {
    elect();
    return failovers.stream().filter(it -> it.atMs() >= millis).toList();
  }

  @Override
  public void announce(String event) {
    announced.add(event);
  }

  @Override
  public Optional<Leaders.View> viewSince(long millis) {
    elect();
    boolean whole = whole() && (events.isEmpty() || clock.millis() >= catchingUpUntilMs);
    return Optional.of(new Leaders.View(leader, Set.of(), names, Set.copyOf(names), whole));
  }

  @Override
  public Duration afterFailover() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean canSeeLeaders() {
    return true;
  }

  @Override
  public ClientTargets producers() {
    return ClientTargets.NONE;
  }

  @Override
  public ClientTargets consumers() {
    return ClientTargets.NONE;
  }

  @Override
  public boolean over() {
    return clock.millis() >= stopAtMs;
  }

  @Override
  public boolean loadLastsUntil(long millis) {
    return millis <= plannedMs;
  }

  @Override
  public void releaseLoad(long notBeforeMillis) {
    releasedAtMs = notBeforeMillis;
  }

  @Override
  public void faultStarted(FaultKind kind, List<String> nodes) {
    events.add("begin " + kind + " " + nodes);
    struckAtMs = nodes.contains("n1") ? clock.millis() : -1;
  }

  @Override
  public void faultEnded(FaultKind kind, List<String> nodes) {
    events.add("end " + kind + " " + nodes);
    struckAtMs = -1;
  }

  private final class SimulatedNode implements Node {
    private final String name;

    SimulatedNode(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public State state() {
      return states.get(name);
    }

    @Override
    public Optional<String> crash() {
      return Optional.empty();
    }

    @Override
    public boolean kill() {
      return !ignoreSignals.contains(name) && states.put(name, State.KILLED) != State.KILLED;
    }

    @Override
    public boolean pause() {
      return states.replace(name, State.RUNNING, State.PAUSED);
    }

    @Override
    public boolean stop(BooleanSupplier giveUp) {
      events.add("stop " + name);
      take(stopTakesMs);
      if (stopTakesMs > 0 && name.equals(leader)) {
        lead(name.equals("n1") ? "n2" : "n1");
      }
      return !ignoreSignals.contains(name) && states.replace(name, State.RUNNING, State.STOPPED);
    }

    @Override
    public void useRelease(boolean upgraded) {
      events.add((upgraded ? "upgrade " : "roll back ") + name);
    }

    @Override
    public Optional<String> damage(Damage damage, long seed) {
      events.add(damage + " " + name + ", which is " + state());
      damaged.add(name);
      return Optional.of("was damaged");
    }

    @Override
    public void replaceDisk() {
      events.add("replace the disk of " + name);
      damaged.remove(name);
    }

    @Override
    public void loseUnsyncedWrites() {
      events.add("cut the power of " + name + ", which is " + state());
    }

    @Override
    public boolean fillDisk() {
      return true;
    }

    @Override
    public void freeDisk() {
      kill();
    }

    @Override
    public void revive() {
      events.add("revive " + name);
      if (cannotStart.contains(name)) {
        throw new CannotRunException("cannot start " + name);
      }
      take(slowMs);
      boolean refuses = damaged.contains(name) && refuseDamage.contains(name);
      states.put(name, dieAtStart.contains(name) || refuses ? State.CRASHED : State.RUNNING);
    }
  }
}
