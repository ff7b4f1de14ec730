package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Topic settings that can lose acknowledged messages. Each rule gives one finding for them all. */
final class TopicRules {
  static final String MIN_IN_SYNC = "min.insync.replicas";

  /** What a benchmark's user chose. The other two are true of any cluster on one machine. */
  static final List<Rule<Snapshot>> CHOICES =
      List.of(
          new Rule<>("min-insync-replicas", TopicRules::minInSync),
          new Rule<>("unclean-election", TopicRules::uncleanElection));

  static final List<Rule<Snapshot>> LAYOUT =
      List.of(
          new Rule<>("single-replica", TopicRules::singleReplica),
          new Rule<>("shared-power", TopicRules::sharedPower));

  private TopicRules() {}

  private static void singleReplica(Snapshot cluster, RuleOutput output) {
    cluster.noteHiddenTopics(output);
    List<TopicSnapshot> topics =
        cluster.topics().get().stream().filter(it -> it.replication() == 1).toList();
    if (!topics.isEmpty()) {
      output.add(
          WARNING,
          subject(topics),
          "There is only one replica of " + names(topics) + ".",
          "A lost disk takes all their messages, and a power cut the newest."
              + RuleOutput.demonstration("kafka-power-cut"),
          (cluster.brokers().size() < 3 ? "Run at least 3 brokers. " : "")
              + "Give each partition 3 replicas with kafka-reassign-partitions, and set"
              + " min.insync.replicas=2. For new topics, set default.replication.factor=3.");
    }
  }

  private static void minInSync(Snapshot cluster, RuleOutput output) {
    List<TopicSnapshot> topics =
        where(
            cluster,
            output,
            MIN_IN_SYNC,
            (topic, least) -> topic.replication() > 1 && Integer.parseInt(least) == 1);
    if (!topics.isEmpty()) {
      Stream<TopicSnapshot> ready = topics.stream().filter(it -> it.replication() > 2);
      output.add(
          WARNING,
          subject(topics),
          "min.insync.replicas is 1 for " + names(topics) + ".",
          "When the followers fall behind, acks=all is satisfied by the leader's copy alone."
              + RuleOutput.demonstration("kafka-unclean-election"),
          "Set min.insync.replicas=2 on each."
              + (topics.stream().anyMatch(it -> it.replication() == 2)
                  ? " Where there are 2 replicas, add a third first, or one restart will stop"
                      + " writes."
                  : ""),
          configure(ready, MIN_IN_SYNC + "=2", cluster, output));
    }
  }

  private static void uncleanElection(Snapshot cluster, RuleOutput output) {
    String name = "unclean.leader.election.enable";
    List<TopicSnapshot> topics =
        where(
            cluster,
            output,
            name,
            (topic, allowed) -> topic.replication() > 1 && Boolean.parseBoolean(allowed));
    if (!topics.isEmpty()) {
      output.add(
          WARNING,
          subject(topics),
          name + " is true for " + names(topics) + ".",
          "A replica that lacks acknowledged messages can become the leader, and they are erased."
              + RuleOutput.demonstration("kafka-unclean-election"),
          "Set " + name + "=false on each.",
          configure(topics.stream(), name + "=false", cluster, output));
    }
  }

  private static void sharedPower(Snapshot cluster, RuleOutput output) {
    cluster.noteDownBrokers(output);
    Map<Integer, String> places = new HashMap<>();
    cluster
        .brokers()
        .forEach(it -> places.put(it.id(), Objects.requireNonNullElse(it.rack(), it.host())));
    // Behind a proxy or a load balancer, brokers far apart share a host name; so this is a note.
    Predicate<TopicSnapshot.Partition> together =
        part ->
            part.replicas().size() > 1
                && places.keySet().containsAll(part.replicas())
                && part.replicas().stream().map(places::get).distinct().count() == 1;
    List<TopicSnapshot> topics =
        where(
            cluster,
            output,
            "flush.messages",
            (topic, messages) ->
                !messages.equals("1") && topic.partitions().stream().anyMatch(together));
    if (!topics.isEmpty()) {
      output.add(
          INFO,
          subject(topics),
          "All the replicas of a partition share a rack or a host name in "
              + names(topics)
              + ", and flush.messages is not 1.",
          "Kafka acknowledges before it syncs, so a power cut on every replica loses the newest"
              + " messages."
              + RuleOutput.demonstration("kafka-power-cut"),
          "Spread the replicas over racks with broker.rack, or pay for flush.messages=1.");
    }
  }

  private static @Nullable String configure(
      Stream<TopicSnapshot> topics, String setting, Snapshot cluster, RuleOutput output) {
    return output.together(
        topics.map(it -> cluster.tools().configure(it.name(), setting)).toList());
  }

  /** The topics to which the test applies, given their value of this setting. */
  private static List<TopicSnapshot> where(
      Snapshot cluster, RuleOutput output, String key, BiPredicate<TopicSnapshot, String> applies) {
    List<TopicSnapshot> all = cluster.topics().get();
    if (!all.isEmpty() && all.stream().allMatch(topic -> topic.need(key).isMissing())) {
      throw new Observed.Unseen(all.get(0).need(key).reason());
    }
    List<TopicSnapshot> found =
        all.stream()
            .filter(
                topic ->
                    output
                        .need(topic.need(key), topic.subject())
                        .filter(it -> applies.test(topic, it))
                        .isPresent())
            .sorted(Comparator.comparing(TopicSnapshot::internal))
            .toList();
    cluster.noteHiddenTopics(output);
    return found;
  }

  private static String subject(List<TopicSnapshot> topics) {
    return topics.size() == 1 ? topics.get(0).subject() : Words.count(topics.size(), "topic");
  }

  private static String names(List<TopicSnapshot> topics) {
    return Words.some(topics.stream().map(TopicSnapshot::name).toList());
  }
}
