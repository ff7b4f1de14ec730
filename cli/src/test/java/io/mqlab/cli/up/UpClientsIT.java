package io.mqlab.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Attempts;
import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.UpResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients with their usual defaults, through a leader's kill and a partition. */
@Tag("long")
class UpClientsIT {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);
  private static final Path ORDERS =
      Mqlab.CHECKOUT.resolve("cli/src/test/resources/io/mqlab/cli/up/orders.py");

  @TempDir Path folder;

  @Test
  void pikaUsesRabbitMq() {
    try (Held rabbit = Held.await(new Mqlab(folder).start("up rabbitmq --json --topic audit"))) {
      pika(rabbit, "1 a");
      int killed = rabbit.strikeLeader("kill-leader --topic orders", "orders");
      pika(rabbit, (killed % 3 + 1) + " b");
      rabbit.heal();
      int cut = rabbit.strikeLeader("partition-leader --topic orders", "orders");
      pika(rabbit, (cut % 3 + 1) + " c");
      rabbit.heal();

      assertThat(pika(rabbit, Integer.toString(cut)).lines()).containsOnly("a", "b", "c");
      assertFailovers(rabbit.stop());
      String password = rabbit.get("url").replaceFirst(".*:(\\w+)@.*", "$1");
      assertThat(Mqlab.read(Path.of(rabbit.get("folder"), "result.json"))).doesNotContain(password);
    }
  }

  @Test
  void theJavaClientUsesRocketMq() throws MQClientException {
    DefaultMQProducer producer = new DefaultMQProducer("senders");
    DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("readers");
    try (Held rocket = Held.await(new Mqlab(folder).start("up rocketmq --json"))) {
      producer.setNamesrvAddr(rocket.get("bootstrap"));
      // Left at 30 s, these would only make the test longer.
      producer.setPollNameServerInterval(2000);
      consumer.setHeartbeatBrokerInterval(2000);
      producer.start();
      send(producer, "a");
      rocket.strikeLeader("kill-leader", "orders");
      send(producer, "b");
      rocket.heal();
      rocket.strikeLeader("partition-leader", "orders");
      // The cut-off master cannot reach its slaves, so only the next one can acknowledge this.
      send(producer, "c");
      rocket.heal();

      Set<String> read = ConcurrentHashMap.newKeySet();
      consumer.setNamesrvAddr(rocket.get("bootstrap"));
      consumer.subscribe("orders", "*");
      consumer.registerMessageListener(
          (MessageListenerConcurrently)
              (messages, context) -> {
                messages.forEach(it -> read.add(new String(it.getBody(), UTF_8)));
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
              });
      consumer.start();
      Clock.SYSTEM.after(LONGEST_WAIT).await(() -> read.size() == 3);
      assertThat(read).containsOnly("a", "b", "c");
      consumer.shutdown();
      assertFailovers(rocket.stop());
    } finally {
      consumer.shutdown();
      producer.shutdown();
    }
  }

  private static void assertFailovers(UpResult result) {
    assertThat(result.findings()).isEmpty();
    assertThat(result.faults())
        .hasSize(2)
        .allSatisfy(fault -> assertThat(fault.doubt()).isNull())
        .allSatisfy(fault -> assertThat(fault.failover()).isNotNull());
  }

  /** Debian's packages are for Debian's Python. */
  private static String pika(Held rabbit, String words) {
    return rabbit
        .client()
        .from(Path.of("/usr/bin/python3"))
        .run(ORDERS.toString(), words.split(" "))
        .exits(0)
        .out();
  }

  private static void send(DefaultMQProducer producer, String body) {
    Attempts.within(
        LONGEST_WAIT,
        "send " + body,
        () -> {
          SendStatus status =
              producer.send(new Message("orders", body.getBytes(UTF_8))).getSendStatus();
          if (status != SendStatus.SEND_OK) {
            throw new IOException(status.name());
          }
          return status;
        });
  }
}
