package io.mqlab.kafka.doctor.inspect;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Counts one group's rebalances from poll to poll. A classic group has no counter to read, so one
 * that ends between two polls and changes nothing is missed.
 */
public final class RebalanceTracker {
  /**
   * The group at one poll.
   *
   * @param settled whether it is stable or empty
   * @param members their partitions, by their ids
   * @param epoch of a group of the consumer protocol
   */
  public record Look(
      boolean settled, Map<String, Set<TopicPartition>> members, Optional<Integer> epoch) {}

  private @Nullable Look last;
  private int membersAtFirst;
  private int polls;
  private int count;
  private int pollOfLatest;
  private boolean everSettled;

  public void add(Look look) {
    polls++;
    everSettled |= look.settled();
    if (last == null) {
      membersAtFirst = look.members().size();
    } else if (between(last, look) > 0) {
      count += between(last, look);
      pollOfLatest = polls;
    }
    last = look;
  }

  private static int between(Look before, Look now) {
    if (before.epoch().isPresent() && now.epoch().isPresent()) {
      return Math.max(0, now.epoch().get() - before.epoch().get());
    }
    boolean began =
        before.settled()
            ? !now.settled() || !now.members().equals(before.members())
            : !now.settled() && !now.members().keySet().equals(before.members().keySet());
    return began ? 1 : 0;
  }

  public GroupSnapshot.Rebalances rebalances() {
    if (last == null) {
      return GroupSnapshot.Rebalances.NONE;
    }
    int scaled = Math.abs(last.members().size() - membersAtFirst);
    return new GroupSnapshot.Rebalances(
        count, Math.max(0, count - scaled), pollOfLatest * 3 > polls * 2, !everSettled);
  }
}
