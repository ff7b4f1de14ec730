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
  public record Offsets(long commit, long end) {}

  public CommitTracker(String topic) {
    this.topic = topic;
  }

  public void add(Map<Integer, Offsets> poll, double seconds) {
    long read = 0;
    long written = 0;
    for (Map.Entry<Integer, Offsets> entry : poll.entrySet()) {
      int id = entry.getKey();
      long commit = entry.getValue().commit();
      long end = entry.getValue().end();
      long lag = Math.max(0, end - commit);
      // A first commit in the middle of the watch is a commit too.
      OptionalLong atFirst = polls > 0 ? OptionalLong.of(lag) : OptionalLong.empty();
      Position before =
          positions.getOrDefault(id, new Position(id, commit, end, 0, lag, atFirst, NOT_READ));
      long more = Math.max(0, end - before.end());
      OptionalLong atCommit =
          commit != before.commit() ? OptionalLong.of(lag) : before.lagAtCommit();
      positions.put(
          id,
          new Position(
              id, commit, end, before.written() + more, before.lagAtFirst(), atCommit, NOT_READ));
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
