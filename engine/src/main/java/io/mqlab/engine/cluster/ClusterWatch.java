package io.mqlab.engine.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Leaders;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.NodeTimeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows who leads and which nodes are up, and keeps each node's timeline. */
public final class ClusterWatch {
  /**
   * A time in which a cluster that had been whole was not seen so, or changed its leader.
   *
   * @param reported whether the cluster said so itself, and did not merely fail to answer
   */
  public record Disruption(
      long startMs, long endMs, @Nullable Failover failover, boolean reported, boolean over) {}

  private record Poll(long askedAtMs, Optional<Leaders.View> view) {}

  private final Optional<Leaders> leaders;
  private final FaultTargets targets;
  private final Clock clock;
  private final Map<String, List<NodeTimeline.Span>> timelines = new LinkedHashMap<>();
  private final Map<String, Supplier<Node.State>> processes = new LinkedHashMap<>();
  private final List<Disruption> disruptions = new ArrayList<>();
  private final List<Failover> failovers = new ArrayList<>();
  private Poll latest = new Poll(Long.MIN_VALUE, Optional.empty());
  private final List<String> partitioned = new ArrayList<>();
  private @Nullable String lastLeader;
  private boolean wasWhole;
  private List<NodeTimeline> ended = List.of();

  public ClusterWatch(Optional<Leaders> leaders, FaultTargets targets, Clock clock) {
    this.leaders = leaders;
    this.targets = targets;
    this.clock = clock;
    targets.nodes().forEach(node -> follow(node.name(), node::state));
  }

  /** Keeps the timeline of a node, or of an instance of the user's application. */
  public synchronized void follow(String name, Supplier<Node.State> state) {
    processes.put(name, state);
    timelines.put(name, new ArrayList<>());
  }

  public boolean canSeeLeaders() {
    return leaders.isPresent();
  }

  /** Asks the cluster, which may take a second or two. */
  public void poll() {
    if (leaders.isPresent()) {
      long askedAt = clock.millis();
      Poll poll = new Poll(askedAt, leaders.get().look());
      synchronized (this) {
        noteDisruption(poll);
        latest = poll;
        refresh();
      }
    }
  }

  /** Forgets what was timed before the run's clock was set to zero, but not the state last seen. */
  public synchronized void begin() {
    timelines.values().forEach(List::clear);
    disruptions.clear();
    failovers.clear();
    latest = new Poll(Long.MIN_VALUE, latest.view());
    refresh();
  }

  /** The polls that follow are of another topic, whose leader has taken over from no one. */
  public synchronized void forgetLeader() {
    lastLeader = null;
  }

  /** The newest view, if it was asked for at or after this time. */
  public synchronized Optional<Leaders.View> viewSince(long millis) {
    return latest.askedAtMs() >= millis ? latest.view() : Optional.empty();
  }

  public synchronized List<Failover> failoversSince(long millis) {
    return failovers.stream().filter(it -> it.atMs() >= millis).toList();
  }

  /** Partitions may overlap, so a node stays marked until each of them has ended. */
  public synchronized void partitioned(Collection<String> nodes, boolean begun) {
    nodes.forEach(begun ? partitioned::add : partitioned::remove);
    refresh();
  }

  /** Brings the timelines up to now. */
  public synchronized void refresh() {
    if (targets.nodes().isEmpty()) {
      latest.view().stream()
          .flatMap(view -> view.replicas().stream())
          .forEach(name -> timelines.putIfAbsent(name, new ArrayList<>()));
      timelines.keySet().forEach(name -> extend(name, role(name)));
    }
    for (Map.Entry<String, Supplier<Node.State>> process : processes.entrySet()) {
      extend(
          process.getKey(),
          switch (process.getValue().get()) {
            case RUNNING -> role(process.getKey());
            case PAUSED -> NodeTimeline.State.PAUSED;
            case STOPPED -> NodeTimeline.State.STOPPED;
            case KILLED -> NodeTimeline.State.KILLED;
            case CRASHED -> NodeTimeline.State.CRASHED;
          });
    }
  }

  /** The timelines end with the measuring, though the cluster is watched for longer. */
  public synchronized void endTimelines() {
    refresh();
    ended =
        timelines.entrySet().stream()
            .map(node -> new NodeTimeline(node.getKey(), List.copyOf(node.getValue())))
            .toList();
  }

  public synchronized List<NodeTimeline> timelines() {
    return ended;
  }

  public synchronized List<Disruption> disruptions() {
    return List.copyOf(disruptions);
  }

  private NodeTimeline.State role(String name) {
    Leaders.View view = latest.view().orElse(null);
    if (view == null || !view.replicas().contains(name)) {
      return NodeTimeline.State.UP;
    }
    if (name.equals(view.leader())) {
      return NodeTimeline.State.LEADER;
    }
    if (view.staleLeaders().contains(name)) {
      return NodeTimeline.State.STALE_LEADER;
    }
    return view.inSync().contains(name)
        ? NodeTimeline.State.FOLLOWER
        : NodeTimeline.State.OUT_OF_SYNC;
  }

  private void extend(String name, NodeTimeline.State state) {
    List<NodeTimeline.Span> spans = Objects.requireNonNull(timelines.get(name));
    long now = clock.millis();
    boolean cut = partitioned.contains(name);
    long start = 0;
    if (!spans.isEmpty()) {
      NodeTimeline.Span last = spans.remove(spans.size() - 1);
      boolean unchanged = last.state() == state && last.partitioned() == cut;
      start = unchanged ? last.startMs() : now;
      if (!unchanged) {
        spans.add(new NodeTimeline.Span(last.state(), last.partitioned(), last.startMs(), now));
      }
    }
    spans.add(new NodeTimeline.Span(state, cut, start, now));
  }

  private void noteDisruption(Poll poll) {
    long now = clock.millis();
    boolean whole = poll.view().filter(Leaders.View::whole).isPresent();
    String leader = poll.view().map(Leaders.View::leader).orElse(lastLeader);
    Failover failover =
        leader == null || lastLeader == null || leader.equals(lastLeader)
            ? null
            : new Failover(lastLeader, leader, now);
    Optional.ofNullable(failover).ifPresent(failovers::add);
    boolean reported = failover != null || (poll.view().isPresent() && !whole);
    if (!disruptions.isEmpty() && !disruptions.get(disruptions.size() - 1).over()) {
      Disruption open = disruptions.remove(disruptions.size() - 1);
      disruptions.add(
          new Disruption(
              open.startMs(),
              now,
              open.failover() != null ? open.failover() : failover,
              open.reported() || reported,
              whole));
    } else if (failover != null || (wasWhole && !whole)) {
      disruptions.add(new Disruption(poll.askedAtMs(), now, failover, reported, whole));
    }
    lastLeader = leader;
    wasWhole = whole;
  }
}
