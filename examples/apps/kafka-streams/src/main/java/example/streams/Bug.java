package example.streams;

import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/**
 * Bug: each order is to be billed exactly once, but processing.guarantee is left at at_least_once.
 * After a crash, every order since the last commit, up to 30 s before, is billed again.
 */
public final class Bug {
  public static void main(String[] args) {
    var settings = new Properties();
    settings.put("bootstrap.servers", System.getenv("KAFKA_BOOTSTRAP_SERVERS"));
    settings.put("application.id", "billing");
    settings.put("session.timeout.ms", "6000");

    var builder = new StreamsBuilder();
    builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()))
        .mapValues(order -> "{\"invoice\":" + order + "}")
        .to("invoices", Produced.with(Serdes.String(), Serdes.String()));

    var streams = new KafkaStreams(builder.build(), settings);
    streams.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.PENDING_ERROR) {
            Runtime.getRuntime().halt(1); // It has stopped for good. Let the supervisor know.
          }
        });
    Runtime.getRuntime().addShutdownHook(new Thread(() -> streams.close(Duration.ofSeconds(5))));
    streams.start();
  }
}
