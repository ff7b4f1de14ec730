package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules know of a cluster.
 *
 * @param tools how to write commands for it; it holds the version
 * @param brokers those that are up, by id
 * @param absences the nodes that are not all there
 * @param hiddenTopics how many topics are on the disks that this user may not describe
 * @param unseenGroups why some groups are not among {@code groups}
 * @param features the finalized level of each
 */
public record Snapshot(
    ToolCommands tools,
    Span span,
    List<BrokerNode> brokers,
    Absences absences,
    Observed<List<TopicSnapshot>> topics,
    Observed<Integer> hiddenTopics,
    Observed<List<GroupSnapshot>> groups,
    List<String> unseenGroups,
    Observed<Map<String, Short>> features) {
  /** Of a cluster that is known from a run or from files, and whose groups were not watched. */
  public static Snapshot described(
      Optional<Version> version, Span span, List<BrokerNode> brokers, List<TopicSnapshot> topics) {
    return new Snapshot(
        new ToolCommands("", version, false),
        span,
        brokers,
        Absences.NONE,
        Observed.of(topics),
        Observed.of(0),
        Observed.missing(ClusterFiles.NEEDS_CLUSTER),
        List.of(),
        Observed.missing(ClusterFiles.NEEDS_CLUSTER));
  }

  /**
   * The watch.
   *
   * @param longestGap the most seconds between two polls
   */
  public record Span(double seconds, double longestGap) {
    public String text() {
      return Words.seconds(Math.round(seconds * 1000));
    }
  }

  /**
   * A broker that is up.
   *
   * @param cordoned whether it is marked to take no new partitions
   */
  public record BrokerNode(int id, String host, @Nullable String rack, boolean cordoned) {
    public static String name(int id) {
      return "broker " + id;
    }
  }

  public List<Integer> brokerIds() {
    return brokers.stream().map(BrokerNode::id).toList();
  }

  /** The brokers that should hold a replica, or were up when the watch began, and are not up. */
  public Set<Integer> downBrokers() {
    Set<Integer> down = new TreeSet<>(absences.left());
    for (TopicSnapshot topic : topics.orElse(List.of())) {
      topic.partitions().forEach(part -> down.addAll(part.replicas()));
    }
    brokerIds().forEach(down::remove);
    return down;
  }

  /** The applications' topics. Kafka's own are uneven by design. */
  public List<TopicSnapshot> userTopics() {
    return topics.get().stream().filter(topic -> !topic.internal()).toList();
  }

  /** As {@link #userTopics}, for a rule that adds up by broker and would be misled by a part. */
  public List<TopicSnapshot> everyUserTopic() {
    if (hiddenTopics.get() > 0) {
      throw new Observed.Unseen(hiddenReason());
    }
    return userTopics();
  }

  /** For a rule that judges each topic alone, and can do so for those that it sees. */
  public void noteHiddenTopics(RuleOutput output) {
    if (hiddenTopics.isMissing()) {
      output.notChecked(
          "Topics that this user may not describe may be left out. " + hiddenTopics.reason());
    } else if (hiddenTopics.get() > 0) {
      output.notChecked(hiddenReason());
    }
  }

  private String hiddenReason() {
    return "The disks hold "
        + Words.count(hiddenTopics.get(), "topic")
        + " that could not be described. It takes the permission Describe on each.";
  }

  /** For a rule on where replicas and leaders are, which a broker that is down distorts. */
  public void noteDownBrokers(RuleOutput output) {
    if (!downBrokers().isEmpty()) {
      output.notChecked("Partitions that have a replica on a broker that is down are left out.");
    }
  }
}
