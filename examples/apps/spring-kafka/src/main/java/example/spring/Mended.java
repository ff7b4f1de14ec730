package example.spring;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/**
 * Remedy: wait for the send in the listener, and try a failed order again for as long as it takes.
 */
@EnableAutoConfiguration // Not @SpringBootApplication, whose scan would find the twin too.
public class Mended {
  private final KafkaTemplate<String, String> kafka;

  Mended(KafkaTemplate<String, String> kafka) {
    this.kafka = kafka;
  }

  @KafkaListener(topics = "orders")
  void bill(String order) {
    kafka.send("invoices", "{\"invoice\":" + order + "}").join();
  }

  /** The stock handler skips a record after ten tries. */
  @Bean
  static DefaultErrorHandler errorHandler() {
    return new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
  }

  public static void main(String[] args) {
    // With one send at a time, a linger would only slow it.
    new SpringApplicationBuilder(Mended.class)
        .properties("spring.kafka.producer.properties.linger.ms=0")
        .run(args);
  }
}
