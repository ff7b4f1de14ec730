package example.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Remedy: send synchronously, and report success only on SEND_OK. The other statuses throw nothing,
 * and mean that the invoice is not yet safe.
 */
public final class Mended {
  private static final DefaultMQProducer PRODUCER = new DefaultMQProducer("billing-producer");

  public static void main(String[] args) throws MQClientException {
    var consumer = new DefaultMQPushConsumer("billing"); // Both read NAMESRV_ADDR.
    for (ClientConfig client : List.of(PRODUCER, consumer)) {
      // At the stock 30 s, a new master would go unused for that long.
      client.setPollNameServerInterval(2000);
      client.setHeartbeatBrokerInterval(2000);
    }
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.subscribe("orders", "*");
    consumer.registerMessageListener(Mended::bill);
    PRODUCER.start();
    consumer.start();
  }

  private static ConsumeConcurrentlyStatus bill(
      List<MessageExt> orders, ConsumeConcurrentlyContext context) {
    String order = new String(orders.get(0).getBody(), UTF_8); // A batch is one, by default.
    var invoice = new Message("invoices", ("{\"invoice\":" + order + "}").getBytes(UTF_8));
    // Try here first. RECONSUME_LATER moves the offset on, and leaves the order to a delayed copy,
    // which the broker accepts without waiting for its disk or its replicas.
    for (int tries = 0; tries < 120; tries++) {
      try {
        if (PRODUCER.send(invoice).getSendStatus() == SendStatus.SEND_OK) {
          return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        }
      } catch (Exception e) {
        System.err.println(e);
      }
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
    }
    return ConsumeConcurrentlyStatus.RECONSUME_LATER;
  }
}
