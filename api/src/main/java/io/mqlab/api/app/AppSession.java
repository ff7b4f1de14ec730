package io.mqlab.api.app;

import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.broker.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * A session on a started cluster whose topics are those of the user's application. Its questions
 * are answered within seconds, even in a fault, and any thread may ask them.
 */
public interface AppSession extends Session {

  /** Whether messages stay once they are read, with offsets that groups commit. */
  boolean keepsLog();

  Input input(String topic);

  /** It begins with the oldest message, and sees no part of a transaction that is not committed. */
  Reader reader(List<String> topics);

  /** Every topic in which a message of the application's could be waiting, as for a retry. */
  Set<String> topics();

  /** How far the application has got in a topic; empty if the cluster does not say now. */
  Optional<Position> position(String topic);

  /** How many consumers of the topic the broker takes to be alive. */
  OptionalInt readers(String topic);

  /** The relay shows this only the application's requests, so advice may draw on them. */
  Requests requests();

  /** A sentence on what the end of the application's log shows, if it is a known mistake. */
  default Optional<String> likelyCause(String log) {
    return Optional.empty();
  }

  /** The way in, used by one thread at a time. */
  interface Input extends AutoCloseable {
    /**
     * Starts a send that never writes the message twice. It blocks for seconds at most, and calls
     * back exactly once.
     */
    void send(Message message, Producer.Callback callback);

    /** Abandons the sends in flight, and calls back for each. */
    @Override
    void close();
  }

  /** A way out, used by one thread at a time. It rides out faults, and repeats nothing itself. */
  interface Reader extends AutoCloseable {
    void poll(Duration wait, Handler handler);

    /** Where there is no log: takes nothing out of the broker until the next poll. */
    default void pause() {}

    /** Hands over all that the topics now hold, and says whether it came to their ends. */
    boolean readToEnd(Handler handler, BooleanSupplier giveUp);

    @Override
    void close();
  }

  /** Takes what a reader finds. */
  @FunctionalInterface
  interface Handler {
    /**
     * A partition or offset that the broker does not have is -1.
     *
     * @param parts the body, the key and the headers' values
     */
    void found(String topic, int partition, long offset, List<byte[]> parts);
  }

  /**
   * Where the application stands in a topic.
   *
   * @param groups those that have committed there
   * @param committed by partition, the least of their offsets; empty where there is no log
   * @param waiting the messages that they have not committed, or all that a queue still holds
   */
  record Position(List<String> groups, Map<Integer, Long> committed, long waiting) {

    /** Whether a group that reads the topic would be given this message after a restart. */
    public boolean awaits(int partition, long offset) {
      return !groups.isEmpty() && committed.getOrDefault(partition, 0L) <= offset;
    }
  }
}
