package io.mqlab.engine.up;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.result.run.UpResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;

/** Watches a cluster whose topics are the user's. The roles are those for one of them at a time. */
final class TopicWatch {
  private final OpenCluster cluster;
  private final Clock clock;
  private final ClusterWatch watch;
  // In the order in which they were first seen.
  private final Set<String> topics;
  private final List<UpResult.Roles> roles = new CopyOnWriteArrayList<>();
  private Optional<String> followed = Optional.empty();

  TopicWatch(OpenCluster cluster, List<String> created, FaultTargets targets, Clock clock) {
    this.cluster = cluster;
    this.clock = clock;
    this.topics = new LinkedHashSet<>(created);
    this.watch = new ClusterWatch(Optional.of(() -> cluster.look(followed)), targets, clock);
  }

  ClusterWatch nodes() {
    return watch;
  }

  List<UpResult.Roles> roles() {
    return List.copyOf(roles);
  }

  boolean whole() {
    return watch.viewSince(Long.MIN_VALUE).filter(Leaders.View::whole).isPresent();
  }

  /** Asks the cluster, which may take a few seconds. */
  synchronized void poll() {
    list();
    turnTo(followed.filter(topics::contains).or(() -> topics.stream().findFirst()));
    watch.poll();
  }

  /**
   * Turns to the topic of that name or, with none, to the first. Returns a sentence that says
   * which.
   */
  synchronized String follow(Optional<String> named) {
    list();
    if (topics.isEmpty()) {
      throw new CannotRunException(
          "no client has made a topic or queue yet, so there is no leader. Name a node, as in 'kill"
              + " n2', or create one with 'mqlab up --topic NAME'.");
    }
    String topic = named.orElse(topics.iterator().next());
    if (!topics.contains(topic)) {
      throw Names.unknown("topic or queue", topic, topics).at("--topic");
    }
    if (!followed.equals(Optional.of(topic))) {
      turnTo(Optional.of(topic));
      watch.poll();
    }
    return "The leader and followers are those of '%s'%s."
        .formatted(
            topic,
            named.isPresent() || topics.size() == 1
                ? ""
                : ", the first of " + topics.size() + "; --topic names another");
  }

  private void list() {
    Set<String> listed = new TreeSet<>(cluster.topics());
    // In a fault, a topic may be out of sight and still exist.
    if (!listed.containsAll(topics)
        && cluster.look(followed).filter(Leaders.View::whole).isPresent()) {
      topics.retainAll(cluster.topics());
    }
    topics.addAll(listed);
  }

  private void turnTo(Optional<String> topic) {
    if (!topic.equals(followed)) {
      followed = topic;
      watch.forgetLeader();
      topic.ifPresent(it -> roles.add(new UpResult.Roles(clock.millis(), it)));
    }
  }
}
