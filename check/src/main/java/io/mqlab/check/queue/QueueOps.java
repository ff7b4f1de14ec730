package io.mqlab.check.queue;

import io.mqlab.check.History;
import io.mqlab.check.Keyword;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations of a queue's history. */
public final class QueueOps {
  public static final String ENQUEUE = "enqueue";
  public static final String DEQUEUE = "dequeue";
  public static final String DRAIN = "drain";

  /** A look at the log that delivers nothing. */
  public static final String READ_LOG = "read-log";

  /** The nemesis's promise that the history will end with drains. */
  public static final String EXPECT_DRAIN = "expect-drain";

  private QueueOps() {}

  /**
   * Other operations may be mixed in, but not stand in for sending or receiving: a history of
   * "enqueue" and "poll" would otherwise seem to have lost everything.
   */
  public static void requireQueueHistory(History history, String checker) {
    List<String> found = history.clientFunctions();
    boolean both = found.contains(ENQUEUE) && (found.contains(DEQUEUE) || found.contains(DRAIN));
    if (!both && !List.of(ENQUEUE, DEQUEUE, DRAIN, READ_LOG).containsAll(found)) {
      throw Wording.wrongKind(history, checker, "enqueue, dequeue and drain");
    }
    Wording.refuseKeyed(history, checker, DRAIN);
  }

  /** What a drain returns that has put each of its dequeues into the history. */
  public static boolean isExhausted(@Nullable Object value) {
    return value instanceof Keyword keyword
        ? keyword.name().equals("exhausted")
        : "exhausted".equals(value) || ":exhausted".equals(value);
  }

  /** The messages that an {@code :ok} drain returned. */
  static Collection<?> drained(History history, int completion) {
    Object value = history.value(completion);
    if (value == null || isExhausted(value)) {
      return List.of();
    } else if (value instanceof Collection<?> messages) {
      return messages;
    }
    throw new WrongCheckerException(
        "the drain on line %s must return a vector of messages or :exhausted, not %s"
            .formatted(history.line(completion), Values.brief(value)));
  }
}
