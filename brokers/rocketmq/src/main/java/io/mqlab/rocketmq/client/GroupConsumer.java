package io.mqlab.rocketmq.client;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Partition;
import io.mqlab.rocketmq.admin.QueueNumbers;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.store.ReadOffsetType;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.consumer.ProcessQueue;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/**
 * The official push consumer. Its one listener thread passes each batch to the polling thread and
 * waits there, so the client commits only what the handler has finished.
 */
@SuppressWarnings("deprecation") // The client shows its queues and offsets in no other way.
public final class GroupConsumer implements Consumer {
  private static final int LARGEST_BATCH = 1024;
  private static final Duration BETWEEN_REBALANCES = Duration.ofSeconds(2);

  /** Messages of one queue. It is {@code fresh} if the client has just begun on that queue. */
  private record Batch(
      MessageQueue queue,
      Deque<MessageExt> left,
      AtomicBoolean fresh,
      CompletableFuture<Boolean> finished) {}

  private final RequestHook hook;
  private final DefaultMQPushConsumer client;
  private final QueueNumbers numbers;
  private final ConsumerGroup group;
  private final boolean shortTimeouts;
  private final BlockingQueue<Batch> arrivals = new LinkedBlockingQueue<>();
  private final Map<MessageQueue, ProcessQueue> lastSources = new HashMap<>();
  private Deadline nextRebalance = Clock.SYSTEM.after(BETWEEN_REBALANCES);
  private @Nullable Batch current;
  private boolean closed;

  public GroupConsumer(
      ClientSettings clients, QueueNumbers numbers, ConsumerGroup group, int groupNumber) {
    this.hook = clients.newHook();
    this.client = clients.newConsumer(groupNumber, hook);
    this.numbers = numbers;
    this.group = group;
    this.shortTimeouts = clients.shortened();
    // A new master may know nothing of the group's offsets, and the default would skip to the end.
    client.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    client.setAllocateMessageQueueStrategy(group);
    client.setConsumeThreadMin(1);
    client.setConsumeThreadMax(1);
    client.setConsumeMessageBatchMaxSize(LARGEST_BATCH);
    // After this many minutes the client would give up on a slow handler's messages.
    client.setConsumeTimeout(Integer.MAX_VALUE);
    client.setAwaitTerminationMillisWhenShutdown(1000);
    client.registerMessageListener((MessageListenerConcurrently) this::passOn);
    try {
      for (String topic : numbers.topics()) {
        client.subscribe(topic, "*");
      }
      client.start();
    } catch (MQClientException e) {
      throw new BadInputException(
          "the consumer will not start: " + ClientErrors.describe(e) + ".", e);
    }
    // Nothing is ever sent back for a retry.
    client.unsubscribe(MixAll.getRetryTopic(client.getConsumerGroup()));
    group.add(this);
  }

  @Override
  public void poll(Duration wait, Handler handler) {
    if (shortTimeouts && nextRebalance.passed()) {
      // A member that misses the broker's notice would otherwise wait 20 s.
      client.getDefaultMQPushConsumerImpl().getmQClientFactory().rebalanceImmediately();
      nextRebalance = Clock.SYSTEM.after(BETWEEN_REBALANCES);
    }
    Batch batch = current != null ? current : next(wait);
    if (batch == null) {
      return;
    }
    // If the handler throws, the next poll goes on from the same message.
    current = batch;
    if (batch.fresh().getAndSet(false)) {
      handler.reassigned();
    }
    Partition partition = numbers.partition(batch.queue());
    for (; !batch.left().isEmpty(); batch.left().remove()) {
      MessageExt message = batch.left().element();
      Messages.deliver(message, partition, handler);
      String marker = Messages.markerId(message);
      if (marker != null) {
        group.sawMarker(batch.queue(), marker);
      }
    }
    current = null;
    batch.finished().complete(true);
  }

  private @Nullable Batch next(Duration wait) {
    try {
      return arrivals.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  private ConsumeConcurrentlyStatus passOn(
      List<MessageExt> messages, ConsumeConcurrentlyContext context) {
    MessageQueue queue = context.getMessageQueue();
    ProcessQueue source = sources().get(queue);
    if (source == null) {
      return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
    }
    boolean fresh = !source.equals(lastSources.put(queue, source));
    Batch batch =
        new Batch(
            queue, new ArrayDeque<>(messages), new AtomicBoolean(fresh), new CompletableFuture<>());
    if (!offer(batch) || !batch.finished().join()) {
      // The client ignores the result for a queue that it has dropped. Asking it to consume later
      // would commit the batch, and copy it to the retry topic.
      source.setDropped(true);
    }
    return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
  }

  private synchronized boolean offer(Batch batch) {
    return !closed && arrivals.add(batch);
  }

  /** Any thread may call it. */
  void findQueues() {
    MQClientInstance instance = client.getDefaultMQPushConsumerImpl().getmQClientFactory();
    numbers.topics().forEach(instance::updateTopicRouteInfoFromNameServer);
    instance.rebalanceImmediately();
  }

  String id() {
    return client.buildMQClientId();
  }

  boolean reads(MessageQueue queue) {
    ProcessQueue source = sources().get(queue);
    return source != null && !source.isDropped();
  }

  /** The offset that the member would commit; negative if it has none. */
  long position(MessageQueue queue) {
    return client
        .getDefaultMQPushConsumerImpl()
        .getOffsetStore()
        .readOffset(queue, ReadOffsetType.READ_FROM_MEMORY);
  }

  private Map<MessageQueue, ProcessQueue> sources() {
    return client.getDefaultMQPushConsumerImpl().getRebalanceImpl().getProcessQueueTable();
  }

  @Override
  public void kill() {
    hook.silence();
    close();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      Stream.concat(Stream.ofNullable(current), arrivals.stream())
          .forEach(batch -> batch.finished().complete(false));
    }
    group.remove(this);
    client.shutdown();
  }
}
