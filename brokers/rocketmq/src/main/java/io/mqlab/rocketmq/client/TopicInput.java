package io.mqlab.rocketmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Daemons;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.app.Message;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.exception.RemotingException;

/** Sends to an application's topic, to the queue that each key stands for, with no retries. */
public final class TopicInput implements AppSession.Input {
  private final DefaultMQProducer client;
  private final String topic;
  private final List<MessageQueue> queues;
  private final ToIntFunction<MessageQueue> partitions;
  private final Set<Producer.Callback> inFlight = ConcurrentHashMap.newKeySet();

  public TopicInput(ClientSettings clients, String topic, ToIntFunction<MessageQueue> partitions) {
    this.client = clients.newProducer(clients.newHook());
    this.topic = topic;
    this.partitions = partitions;
    try {
      client.start();
      this.queues = client.fetchPublishMessageQueues(topic);
    } catch (MQClientException e) {
      throw new CannotRunException(
          "cannot send to " + topic + ": " + ClientErrors.describe(e) + ".", e);
    }
  }

  @Override
  public void send(Message message, Producer.Callback callback) {
    var record =
        new org.apache.rocketmq.common.message.Message(topic, message.body().getBytes(UTF_8));
    record.setKeys(message.key());
    // This way, a header can be one of RocketMQ's own properties, such as TAGS.
    message.headers().forEach((name, text) -> MessageAccessor.putProperty(record, name, text));
    MessageQueue queue = queues.get(Math.floorMod(message.key().hashCode(), queues.size()));
    int partition = partitions.applyAsInt(queue);
    SendCallback answer =
        new SendCallback() {
          @Override
          public void onSuccess(SendResult result) {
            if (result.getSendStatus() != SendStatus.SEND_OK) {
              fail(callback, partition, ClientErrors.of(result.getSendStatus()));
            } else if (inFlight.remove(callback)) {
              callback.acknowledged(partition, result.getQueueOffset());
            }
          }

          @Override
          public void onException(Throwable error) {
            fail(callback, partition, ClientErrors.of(error, false));
          }
        };
    inFlight.add(callback);
    try {
      client.send(record, queue, answer);
    } catch (MQClientException | RemotingException e) {
      answer.onException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(callback, partition, ClientErrors.ABANDONED);
    }
  }

  @Override
  public void close() {
    inFlight.forEach(callback -> fail(callback, -1, ClientErrors.ABANDONED));
    // A client closes its sockets at once, and then idles for up to 3 s.
    Daemons.start("rocketmq", client::shutdown);
  }

  private void fail(Producer.Callback callback, int partition, SendError error) {
    if (inFlight.remove(callback)) {
      callback.unacknowledged(partition, error);
    }
  }
}
