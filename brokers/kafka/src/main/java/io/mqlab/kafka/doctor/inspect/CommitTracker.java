package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Follows one group's commits in one topic from poll to poll. */
public final class CommitTracker {
  private static final String NOT_READ = "What lies behind the commit was not read.";

  private final String topic;
  private final Map<Integer, GroupSnapshot.Position> positions = new TreeMap<>();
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
      Offsets now = entry.getValue();
      long lag = Math.max(0, now.end() - now.commit());
      GroupSnapshot.Position before = positions.get(entry.getKey());
      long more = before == null ? 0 : Math.max(0, now.end() - before.end());
      // A first commit in the middle of the watch is a commit too.
      boolean committed = before == null ? polls > 0 : before.commit() != now.commit();
      positions.put(
          entry.getKey(),
          new GroupSnapshot.Position(
              entry.getKey(),
              now.commit(),
              now.end(),
              before == null ? 0 : before.written() + more,
              before == null ? lag : before.lagAtFirst(),
              committed
                  ? OptionalLong.of(lag)
                  : before == null ? OptionalLong.empty() : before.lagAtCommit(),
              Observed.missing(NOT_READ)));
      read += before == null ? 0 : Math.max(0, now.commit() - before.commit());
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
    return positions.values().stream().mapToLong(GroupSnapshot.Position::lag).sum();
  }

  public GroupSnapshot.Progress progress(UnaryOperator<GroupSnapshot.Position> completion) {
    return new GroupSnapshot.Progress(
        topic,
        positions.values().stream().map(completion).toList(),
        List.copyOf(atCommits),
        totals,
        steadiness.steady());
  }
}
