package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Follows one group's commits in one topic from poll to poll. */
public final class CommitTracker {
  private static final Observed<GroupSnapshot.Unread> NOT_READ =
      Observed.missing("What lies behind the commit was not read.");

  private final String topic;
  private final Map<Integer, Position> positions = new TreeMap<>();
  private final List<GroupSnapshot.Totals> atCommits = new ArrayList<>();
  private GroupSnapshot.Totals totals = new GroupSnapshot.Totals(0, 0, 0);
  private int polls;
  private final TrafficSteadiness steadiness = new TrafficSteadiness();

  /**
   * One partition at one poll.
   *
   * @param commit never below the log's start
   */
  public record Offsets(long commit, long stableEnd, long end) {

    /** A commit beyond the stable end shows that the group does not wait for transactions. */
    long freeToRead() {
      return Math.max(0, (commit <= stableEnd ? stableEnd : end) - commit);
    }
  }

  public CommitTracker(String topic) {
    this.topic = topic;
  }

  public void add(Map<Integer, Offsets> poll, double seconds) {
    long read = 0;
    long written = 0;
    for (Map.Entry<Integer, Offsets> entry : poll.entrySet()) {
      int id = entry.getKey();
      Offsets now = entry.getValue();
      long commit = now.commit();
      long end = now.end();
      Position known = positions.get(id);
      // A first commit in the middle of the watch is a commit too.
      boolean moved = known == null ? polls > 0 : commit != known.commit();
      Position before =
          known != null
              ? known
              : new Position(
                  id,
                  commit,
                  end,
                  end,
                  0,
                  Math.max(0, end - commit),
                  OptionalLong.empty(),
                  0,
                  NOT_READ);
      long more = Math.max(0, end - before.end());
      positions.put(
          id,
          new Position(
              id,
              commit,
              now.stableEnd(),
              end,
              before.written() + more,
              before.lagAtFirst(),
              moved ? OptionalLong.of(now.freeToRead()) : before.lagAtCommit(),
              Math.max(moved ? 0 : before.overshoot(), commit - end),
              NOT_READ));
      read += Math.max(0, commit - before.commit());
      written += more;
    }
    if (polls++ > 0) {
      steadiness.add(written);
    }
    totals = new GroupSnapshot.Totals(seconds, totals.read() + read, totals.written() + written);
    if (read > 0) {
      if (atCommits.size() == 2) {
        atCommits.remove(1);
      }
      atCommits.add(totals);
    }
  }

  long lag() {
    return positions.values().stream().mapToLong(Position::lag).sum();
  }

  public GroupSnapshot.Progress progress(UnaryOperator<Position> completion) {
    return new GroupSnapshot.Progress(
        topic,
        positions.values().stream().map(completion).toList(),
        List.copyOf(atCommits),
        totals,
        steadiness.steady());
  }
}
