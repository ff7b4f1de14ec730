package io.mqlab.kafka.client;

import java.time.Duration;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Closes a consumer of any release. */
public final class Closing {
  private Closing() {}

  @SuppressWarnings("deprecation") // Its successor came only with 4.1.
  public static void close(KafkaConsumer<?, ?> consumer, Duration longest) {
    consumer.close(longest);
  }
}
