package io.mqlab.rocketmq.client;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.rocketmq.admin.QueueNumbers;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.client.impl.producer.TopicPublishInfo;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.jspecify.annotations.Nullable;

/** The official producer. */
public final class OfficialProducer implements Producer {
  private static final long NO_ROUTE_PAUSE_NANOS = Duration.ofMillis(5).toNanos();

  private final RequestHook hook;
  private final DefaultMQProducer client;
  private final QueueNumbers numbers;
  private final Map<String, String> nodeNames;
  private final SendWaits waits;
  private final boolean ordered;
  private final boolean retries;
  private final boolean offsetsKnown;
  private final boolean unpaced;
  private final Set<Send> inFlight = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean cutOff;
  private volatile byte @Nullable [] compressible;

  /** The messages of a batch that a queue stores as one entry are all answered with its offset. */
  public OfficialProducer(
      ClientSettings clients,
      QueueNumbers numbers,
      Map<String, String> nodeNames,
      boolean mayStoreBatches,
      SendWaits waits) {
    this.waits = waits;
    this.hook = clients.newHook();
    this.client = clients.newProducer(hook);
    this.numbers = numbers;
    this.nodeNames = nodeNames;
    this.ordered = Boolean.parseBoolean(clients.producer().get(ClientSettings.ORDERED));
    this.retries =
        (ordered ? client.getRetryTimesWhenSendFailed() : client.getRetryTimesWhenSendAsyncFailed())
            > 0;
    this.unpaced = clients.scenario().load().ratePerSecond().isEmpty();
    client.setTopics(numbers.topics());
    try {
      client.start();
    } catch (MQClientException | IllegalArgumentException e) {
      throw new BadInputException(
          "the producer will not start: " + ClientErrors.describe(e) + ".", e);
    }
    this.offsetsKnown = !(mayStoreBatches && client.getAutoBatch());
  }

  @Override
  public void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback) {
    if (cutOff && unpaced) {
      // With no broker the client fails at once, and a load with no rate would spin.
      cutOff = false;
      Clock.SYSTEM.pause(NO_ROUTE_PAUSE_NANOS);
    }
    if (body.length >= client.getCompressMsgBodyOverHowmuch()) {
      compressible = body;
    }
    Message message = Messages.of(numbers.topics().get(topic), key, body, header);
    MessageQueue queue = key == null ? null : queueFor(topic, key);
    Send send = new Send(queue == null ? -1 : numbers.partition(queue).index(), callback);
    inFlight.add(send);
    if (closed.get()) {
      send.fail(new SendError(SendError.Kind.NOT_SENT, "closed", "the client was closed"));
      return;
    }
    try {
      if (ordered) {
        long began = Clock.SYSTEM.nanos();
        SendResult result = queue == null ? client.send(message) : client.send(message, queue);
        waits.add(Clock.SYSTEM.nanos() - began);
        send.onSuccess(result);
      } else if (queue == null) {
        client.send(message, send);
      } else {
        client.send(message, queue, send);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      send.fail(ClientErrors.ABANDONED);
    } catch (MQClientException | MQBrokerException | RemotingException e) {
      send.onException(e);
    } catch (RuntimeException e) {
      // A client that is shut down in the midst of a send fails in many ways.
      if (!closed.get()) {
        throw e;
      }
    }
  }

  /** Keys spread to added queues once the client has heard of them, as an application's would. */
  @SuppressWarnings("deprecation") // The client shows its routes in no other way.
  private MessageQueue queueFor(int topic, byte[] key) {
    List<MessageQueue> choices = numbers.of(topic);
    TopicPublishInfo heard =
        client
            .getDefaultMQProducerImpl()
            .getTopicPublishInfoTable()
            .get(numbers.topics().get(topic));
    if (heard != null && heard.getMessageQueueList().size() > choices.size()) {
      heard.getMessageQueueList().forEach(numbers::partition);
    }
    return choices.get(Math.floorMod(Arrays.hashCode(key), choices.size()));
  }

  @Override
  @SuppressWarnings("deprecation") // The client shows its routes in no other way.
  public Map<Integer, String> routes(int topic) {
    MQClientInstance instance = client.getDefaultMQProducerImpl().getMqClientFactory();
    Map<Integer, String> routes = new HashMap<>();
    for (MessageQueue queue : numbers.of(topic)) {
      String address = instance.findBrokerAddressInPublish(queue.getBrokerName());
      if (address != null) {
        routes.put(numbers.partition(queue).index(), nodeNames.getOrDefault(address, address));
      }
    }
    return routes;
  }

  /**
   * The client compresses large bodies one by one and keeps no figures, so the last stands for all.
   */
  @Override
  public Optional<Compression> compression() {
    byte[] body = compressible;
    if (body == null || client.getAutoBatch()) {
      return Optional.empty();
    }
    try {
      int packed = client.getCompressor().compress(body, client.getCompressLevel()).length;
      return Optional.of(new Compression((double) body.length / packed, body.length));
    } catch (IOException sentAsItWas) {
      return Optional.empty();
    }
  }

  /**
   * A producer's goodbye does nothing that its closed socket does not, and may wait on a dead node.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      hook.silence();
      inFlight.forEach(send -> send.fail(ClientErrors.ABANDONED));
      // A client closes its sockets at once, and then idles for up to 3 s.
      Daemons.start("rocketmq", client::shutdown);
    }
  }

  private final class Send implements SendCallback {
    private final int partition;
    private final Callback callback;

    Send(int partition, Callback callback) {
      this.partition = partition;
      this.callback = callback;
    }

    @Override
    public void onSuccess(SendResult result) {
      if (inFlight.remove(this)) {
        int chosen = numbers.partition(result.getMessageQueue()).index();
        if (result.getSendStatus() == SendStatus.SEND_OK) {
          callback.acknowledged(chosen, offsetsKnown ? result.getQueueOffset() : -1);
        } else {
          callback.unacknowledged(chosen, ClientErrors.of(result.getSendStatus()));
        }
      }
    }

    @Override
    public void onException(Throwable error) {
      SendError classified = ClientErrors.of(error, retries);
      cutOff = ClientErrors.of(error, false).kind() == SendError.Kind.NOT_SENT;
      fail(classified);
    }

    void fail(SendError error) {
      if (inFlight.remove(this)) {
        callback.unacknowledged(partition, error);
      }
    }
  }
}
