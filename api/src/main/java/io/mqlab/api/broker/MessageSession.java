package io.mqlab.api.broker;

import io.mqlab.api.Deadline;
import java.util.Optional;

/** A session with topics, producers and consumers. Topics and groups are numbered from 0. */
public interface MessageSession extends Session {
  /** A producer. The same index is asked for again, perhaps during a fault, after a kill. */
  Producer producer(int index);

  /** A consumer. The same one is asked for again, perhaps during a fault, after a kill. */
  Consumer consumer(int group, int index);

  /**
   * Whether {@link #producer} honours {@code --client wire}. A {@link BatchProducer.Factory} does.
   */
  default boolean sendsOnWire() {
    return false;
  }

  /** About how many files so many of its clients keep open. */
  default long openFiles(int producers, int consumers) {
    return (long) producers + consumers;
  }

  /** Whether the group's consumers, as they poll, are ready for the first message. */
  boolean joined(int group);

  /**
   * What the groups must read to have all that the broker now offers; empty if it cannot say. It is
   * asked first, so a plug-in that reaches users' own topics must write nothing here.
   */
  default Optional<DrainGoal> drainGoal(Deadline deadline) {
    return certainDrainGoal(deadline);
  }

  /**
   * As {@link #drainGoal}, but certain to lie beyond every acknowledged message that still exists,
   * even one that is not yet replicated. Only this justifies calling a message lost. It may write
   * to the topics.
   */
  Optional<DrainGoal> certainDrainGoal(Deadline deadline);

  /**
   * Sends this body once with no retries, and returns the broker's error if it refuses. Clients
   * retry some refusals until they time out, which hides the cause.
   */
  default Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return Optional.empty();
  }

  /**
   * Whether a send's success is the broker's word. If not, it means only that the client sent it.
   */
  default boolean confirmsSends() {
    return true;
  }
}
