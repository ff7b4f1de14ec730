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
 * @param consumerProtocol whether the broker assigns its partitions, as with
 *     group.protocol=consumer
 * @param members each one's partitions
 */
public record GroupSnapshot(
    String name,
    boolean joins,
    boolean stable,
    boolean consumerProtocol,
    String assignor,
    List<Set<TopicPartition>> members,
    Rebalances rebalances,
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
   * What the polls saw of its rebalances.
   *
   * @param unexplained those that a change in the number of members does not account for
   * @param lately whether one began in the last third of the watch
   * @param throughout whether every poll found it in one
   */
  public record Rebalances(int count, int unexplained, boolean lately, boolean throughout) {
    public static final Rebalances NONE = new Rebalances(0, 0, false, false);
  }

  /**
   * Its position in one partition.
   *
   * @param commit never below the log's start
   * @param stableEnd where the oldest open transaction begins, or else the end
   * @param lagAtFirst in offsets, when the commit was first seen
   * @param lagAtCommit in offsets that it was free to read, at the poll that showed the last new
   *     commit; absent if none did
   * @param overshoot by how much the commit lay beyond the end, when it was first seen
   * @param unread what lies behind a commit that did not move
   */
  public record Position(
      int partition,
      long commit,
      long stableEnd,
      long end,
      long written,
      long lagAtFirst,
      OptionalLong lagAtCommit,
      long overshoot,
      Observed<Unread> unread) {

    public long lag() {
      return Math.max(0, end - commit);
    }

    /** One offset may be a marker, or a commit of the last message in place of the next. */
    public boolean waiting() {
      return lagAtCommit.isEmpty() && lagAtFirst > 1 && lag() > 1;
    }

    public Position with(Observed<Unread> observed) {
      return new Position(
          partition, commit, stableEnd, end, written, lagAtFirst, lagAtCommit, overshoot, observed);
    }
  }

  /**
   * Messages that a consumer would be given: no markers, aborted messages or compacted gaps.
   *
   * @param held those of them that an open transaction keeps from read_committed consumers
   * @param exact false if the count is scaled up from some batches
   * @param ageSeconds of the first that was read, by its timestamp
   */
  public record Unread(long messages, long held, boolean exact, double ageSeconds) {
    static final Unread NONE = new Unread(0, 0, true, 0);

    Unread plusHeld(Unread more) {
      return new Unread(
          messages + more.messages,
          more.messages,
          exact && more.exact,
          messages > 0 ? ageSeconds : more.ageSeconds);
    }

    boolean inconclusive() {
      return !exact && messages == 0;
    }
  }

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
