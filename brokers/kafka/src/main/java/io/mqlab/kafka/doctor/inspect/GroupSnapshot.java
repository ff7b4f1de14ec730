package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer group.
 *
 * @param joins whether its consumers become members; those that pick their own partitions do not
 * @param stable whether it has members and is not rebalancing
 * @param members each one's partitions
 */
public record GroupSnapshot(
    String name,
    boolean joins,
    boolean stable,
    String assignor,
    List<Set<TopicPartition>> members,
    List<Progress> topics) {

  /**
   * The group's way through one topic.
   *
   * @param atCommits the first and the last poll that showed a new commit; none, one or two
   * @param whole from the first poll to the last
   * @param steady whether the topic grew all through the watch, and not in a burst
   */
  public record Progress(
      String topic,
      List<Position> positions,
      List<Totals> atCommits,
      Totals whole,
      boolean steady) {}

  /** How far the group's commits and the topic's ends had moved, so long into the watch. */
  public record Totals(double seconds, long read, long written) {}

  /**
   * Its position in one partition. Ends are those of finished transactions.
   *
   * @param commit never below the log's start
   * @param lagAtFirst in offsets, when the commit was first seen
   * @param lagAtCommit in offsets, at the poll that showed the last new commit; absent if none did
   * @param unread what lies behind a commit that did not move
   */
  public record Position(
      int partition,
      long commit,
      long end,
      long written,
      long lagAtFirst,
      OptionalLong lagAtCommit,
      Observed<Unread> unread) {
    public long lag() {
      return Math.max(0, end - commit);
    }

    /** One offset may be a marker, or a commit of the last message in place of the next. */
    public boolean waiting() {
      return lagAtCommit.isEmpty() && lagAtFirst > 1 && lag() > 1;
    }

    public Position with(Observed<Unread> observed) {
      return new Position(partition, commit, end, written, lagAtFirst, lagAtCommit, observed);
    }
  }

  /**
   * Messages that a consumer would be given: no markers, aborted messages or compacted gaps.
   *
   * @param exact false if the count is scaled up from the first batches
   * @param ageSeconds of the first, by its timestamp
   */
  public record Unread(long messages, boolean exact, double ageSeconds) {}

  public Set<String> assignedTopics() {
    return members.stream()
        .flatMap(Set::stream)
        .map(TopicPartition::topic)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** False for a topic that it has left, whose commits stay behind. */
  public boolean reads(String topic) {
    return !stable || assignedTopics().isEmpty() || assignedTopics().contains(topic);
  }
}
