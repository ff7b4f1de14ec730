package example.streams;

import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/**
 * Remedy: exactly_once_v2 commits the invoices and their orders' offsets in one transaction.
 * Whoever reads the invoices must set isolation.level=read_committed.
 */
public final class Mended {
  public static void main(String[] args) {
    var settings = new Properties();
    settings.put("bootstrap.servers", System.getenv("KAFKA_BOOTSTRAP_SERVERS"));
    settings.put("application.id", "billing");
    settings.put("session.timeout.ms", "6000");
    settings.put("processing.guarantee", "exactly_once_v2");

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
