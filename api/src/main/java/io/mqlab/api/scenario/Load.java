package io.mqlab.api.scenario;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * The traffic. It ends at the first of its two limits.
 *
 * @param duration counted after the warm-up
 * @param messages counted over all producers, warm-up included
 * @param ratePerSecond over all producers; absent means as fast as the broker takes them
 * @param keys distinct message keys; 0 sends none
 * @param consumers in each group
 * @param backlogBytes how much is sent before the consumers start
 * @param processingTime how long a consumer takes over each message
 * @param inFlight the most sends that a producer has unanswered
 */
public record Load(
    Optional<Duration> duration,
    OptionalLong messages,
    Duration warmup,
    OptionalDouble ratePerSecond,
    Payload payload,
    int keys,
    int producers,
    int consumers,
    int groups,
    OptionalLong backlogBytes,
    Duration processingTime,
    int inFlight) {

  /** The groups that really read. */
  public int readingGroups() {
    return consumers == 0 ? 0 : groups;
  }

  /** So many producers, or consumers, have a thread each. More share threads where they can. */
  public static final int MOST_WITH_A_THREAD_EACH = 256;

  /**
   * A producer writes to every topic in turn, unless there are so many that this would swamp them.
   */
  public static boolean keepsToOneTopic(int producers, int topics) {
    return topics == 1 || (producers > 1000 && producers >= topics);
  }
}
