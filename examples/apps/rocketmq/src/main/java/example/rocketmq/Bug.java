package example.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Bug: the listener reports success after a one-way send. The offset moves on, and nobody learns
 * whether the invoice was stored.
 */
public final class Bug {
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
    consumer.registerMessageListener(Bug::bill);
    PRODUCER.start();
    consumer.start();
  }

  private static ConsumeConcurrentlyStatus bill(
      List<MessageExt> orders, ConsumeConcurrentlyContext context) {
    String order = new String(orders.get(0).getBody(), UTF_8); // A batch is one, by default.
    var invoice = new Message("invoices", ("{\"invoice\":" + order + "}").getBytes(UTF_8));
    try {
      PRODUCER.sendOneway(invoice);
      return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
    } catch (Exception e) {
      System.err.println(e);
      return ConsumeConcurrentlyStatus.RECONSUME_LATER;
    }
  }
}
