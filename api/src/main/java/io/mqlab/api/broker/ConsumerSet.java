package io.mqlab.api.broker;

import java.time.Duration;
import java.util.List;

/** Consumers that one thread serves. Each is a client of its own to the broker. */
public interface ConsumerSet extends AutoCloseable {
  /** As {@link Consumer#poll}, for whichever of them has something. */
  void poll(Duration wait);

  @Override
  void close();

  /** One consumer of one group. */
  record Member(int group, int index, Consumer.Handler handler) {}

  /**
   * A session with this ability is asked for no single consumers, so it must lack it where one is
   * to be killed, or takes time over a message.
   */
  interface Factory {
    ConsumerSet connect(List<Member> members);
  }
}
