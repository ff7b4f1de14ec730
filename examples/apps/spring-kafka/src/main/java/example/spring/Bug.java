package example.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

/**
 * Bug: the future of the send is ignored. The container commits an order's offset once the listener
 * has returned, while the invoice may be unsent, or about to fail.
 */
@EnableAutoConfiguration // Not @SpringBootApplication, whose scan would find the twin too.
public class Bug {
  private final KafkaTemplate<String, String> kafka;

  Bug(KafkaTemplate<String, String> kafka) {
    this.kafka = kafka;
  }

  @KafkaListener(topics = "orders")
  @SuppressWarnings("FutureReturnValueIgnored") // Error Prone sees the bug.
  void bill(String order) {
    kafka.send("invoices", "{\"invoice\":" + order + "}");
  }

  public static void main(String[] args) {
    SpringApplication.run(Bug.class, args);
  }
}
