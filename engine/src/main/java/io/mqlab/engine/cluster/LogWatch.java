package io.mqlab.engine.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows where the log's partitions begin and end. A start that moves is set against the rules of
 * retention then and there, since by the end of a run any message may be old enough.
 */
public final class LogWatch {
  private static final Duration REQUEST_TIME = Duration.ofSeconds(5);
  private static final int MARKS_IN_RETENTION = 8;
  // A message's age counts from its producer's stamp, which comes before the broker has it.
  private static final long MOST_STAMPING_ERROR_MS = 5000;
  // A record's key, headers and framing, and those of a batch in which it is alone.
  private static final int MOST_OVERHEAD_BYTES = 256;

  private record Poll(long askedAtMs, Map<Partition, Log.Bounds> bounds) {
    Log.Bounds of(Partition partition) {
      return bounds.getOrDefault(partition, new Log.Bounds(0, 0));
    }
  }

  private final Log log;
  private final Log.Retention retention;
  private final long largestBytes;
  private final Clock clock;
  // Earlier polls, within the age of retention. What lay beyond their ends is younger than they.
  private final Deque<Poll> marks = new ArrayDeque<>();
  private @Nullable Poll latest;
  private final boolean missedStart;
  private long notedAtMs;
  private boolean shrank;
  private final Set<Partition> cutWithoutRule = new HashSet<>();

  /** Takes its first poll, which must come before the first send. */
  public LogWatch(Log log, int longestBody, Clock clock) {
    this.log = log;
    this.retention = log.retention().orElse(new Log.Retention(Long.MAX_VALUE, Long.MAX_VALUE));
    this.largestBytes = (long) longestBody + MOST_OVERHEAD_BYTES;
    this.clock = clock;
    this.missedStart = poll().isEmpty();
  }

  /** Asks the broker, and returns the partitions' ends if it answers. */
  public Map<Partition, Long> poll() {
    long askedAtMs = clock.millis();
    Map<Partition, Long> ends = new HashMap<>();
    log.bounds(clock.after(REQUEST_TIME))
        .ifPresent(
            bounds -> {
              bounds.forEach((partition, it) -> ends.put(partition, it.end()));
              note(new Poll(askedAtMs, bounds));
            });
    return ends;
  }

  /** Whether an end was seen to move back, or a start to move against rules that are known. */
  public synchronized boolean disturbed() {
    return shrank || (log.retention().isPresent() && !cutWithoutRule.isEmpty());
  }

  /** Whether the log was in sight from before the first send. */
  public boolean sawStart() {
    return !missedStart;
  }

  /** Whether retention could have moved the starts of these partitions, at the times they moved. */
  public synchronized boolean retentionExplains(Set<Partition> cut) {
    return cut.isEmpty()
        || (sawStart() && !poll().isEmpty() && Collections.disjoint(cut, cutWithoutRule));
  }

  private synchronized void note(Poll poll) {
    long nowMs = clock.millis();
    long youngMs = retention.ageMs() - Math.min(retention.ageMs() / 4, MOST_STAMPING_ERROR_MS);
    marks.removeIf(mark -> nowMs - mark.askedAtMs >= youngMs);
    Poll before = Objects.requireNonNullElse(latest, poll);
    poll.bounds.forEach(
        (partition, now) -> {
          // Polls that overlap may be answered in either order.
          shrank |= poll.askedAtMs >= notedAtMs && now.end() < before.of(partition).end();
          boolean tooYoung = marks.stream().anyMatch(it -> it.of(partition).end() < now.start());
          boolean tooSmall = now.end() - now.start() < retention.bytes() / largestBytes;
          if (now.start() > before.of(partition).start() && tooYoung && tooSmall) {
            cutWithoutRule.add(partition);
          }
        });
    if (marks.isEmpty()
        || poll.askedAtMs - marks.getLast().askedAtMs >= retention.ageMs() / MARKS_IN_RETENTION) {
      marks.add(poll);
    }
    latest = poll;
    notedAtMs = nowMs;
  }
}
