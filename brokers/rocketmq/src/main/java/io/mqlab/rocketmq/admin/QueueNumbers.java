package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Partition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.QueueData;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;

/**
 * Numbers the message queues of the run's topics as partitions. Queues may be added during the run,
 * and each of its processes comes upon those in an order of its own.
 */
public final class QueueNumbers {
  private final List<String> topics;
  private final List<List<MessageQueue>> byTopic = new ArrayList<>();
  private final Map<String, Integer> topicNumbers = new HashMap<>();
  private final Map<MessageQueue, Partition> partitions = new ConcurrentHashMap<>();
  private final Map<MessageQueue, Long> firstOffsets = new ConcurrentHashMap<>();
  private final Map<String, List<MessageQueue>> firstByTopic = new HashMap<>();
  private final Set<Partition> taken = new HashSet<>();

  QueueNumbers(List<String> topics) {
    this.topics = topics;
    for (String topic : topics) {
      topicNumbers.put(topic, byTopic.size());
      byTopic.add(new CopyOnWriteArrayList<>());
    }
  }

  public List<String> topics() {
    return topics;
  }

  public boolean includes(String topic) {
    return topicNumbers.containsKey(topic);
  }

  public List<MessageQueue> of(int topic) {
    return byTopic.get(topic);
  }

  public List<MessageQueue> all() {
    return byTopic.stream().flatMap(List::stream).toList();
  }

  /** Adds one of the queues that the run begins with. */
  synchronized void addFirst(MessageQueue queue) {
    List<MessageQueue> first =
        firstByTopic.computeIfAbsent(queue.getTopic(), unused -> new ArrayList<>());
    take(queue, first.size());
    first.add(queue);
  }

  /** How many queues each topic began with. */
  public int firstCount() {
    return first(topics.get(0)).size();
  }

  /** Whether any queue has been added since the run began. */
  public boolean grown() {
    return partitions.size() > topics.size() * firstCount();
  }

  /** Asks the name server for the queues that there are now, and says whether it answered. */
  public boolean refresh(AdminClient admin, Deadline deadline) {
    for (String topic : topics) {
      Optional<TopicRouteData> route = deadline.passed() ? Optional.empty() : admin.route(topic);
      if (route.isEmpty()) {
        return false;
      }
      for (QueueData share : route.get().getQueueDatas()) {
        if (PermName.isReadable(share.getPerm()) && PermName.isWriteable(share.getPerm())) {
          IntStream.range(0, Math.min(share.getReadQueueNums(), share.getWriteQueueNums()))
              .forEach(id -> partition(new MessageQueue(topic, share.getBrokerName(), id)));
        }
      }
    }
    return true;
  }

  public Partition partition(MessageQueue queue) {
    Partition known = partitions.get(queue);
    return known != null ? known : number(queue);
  }

  /**
   * An added queue's number follows from its id and its broker, so that all processes agree on it.
   * Only for a broker that is new to the topic does it depend on which queue was met first.
   */
  private synchronized Partition number(MessageQueue queue) {
    Partition known = partitions.get(queue);
    if (known != null) {
      return known;
    }
    List<String> holders =
        first(queue.getTopic()).stream().map(MessageQueue::getBrokerName).toList();
    List<String> brokers = holders.stream().distinct().toList();
    int beyondFirst = queue.getQueueId() - Collections.frequency(holders, queue.getBrokerName());
    int place = Math.max(0, brokers.indexOf(queue.getBrokerName()));
    return take(queue, holders.size() + beyondFirst * brokers.size() + place);
  }

  private Partition take(MessageQueue queue, int wanted) {
    int topic = Objects.requireNonNull(topicNumbers.get(queue.getTopic()));
    Partition partition = new Partition(topic, wanted);
    while (!taken.add(partition)) {
      partition = new Partition(topic, partition.index() + 1);
    }
    partitions.put(queue, partition);
    of(topic).add(queue);
    return partition;
  }

  private List<MessageQueue> first(String topic) {
    return Objects.requireNonNull(firstByTopic.get(topic));
  }

  /** Where the run's part of the queue begins. */
  public long firstOffset(MessageQueue queue) {
    return firstOffsets.getOrDefault(queue, 0L);
  }

  void beginAt(MessageQueue queue, long offset) {
    firstOffsets.put(queue, offset);
  }

  /** The offsets that each queue spans on its master; empty unless all answer in time. */
  public Optional<Map<MessageQueue, TopicOffset>> spans(AdminClient admin, Deadline deadline) {
    Map<String, BrokerData> brokers = admin.brokers().orElse(Map.of());
    Map<MessageQueue, TopicOffset> spans = new HashMap<>();
    for (MessageQueue queue : all()) {
      if (!spans.containsKey(queue) && !deadline.passed()) {
        long wait = Math.min(CALL_MS, deadline.remaining().toMillis());
        AdminClient.master(brokers.get(queue.getBrokerName()))
            .flatMap(
                master -> admin.ask(api -> api.getTopicStatsInfo(master, queue.getTopic(), wait)))
            .ifPresent(stats -> spans.putAll(stats.getOffsetTable()));
      }
      if (!spans.containsKey(queue)) {
        return Optional.empty();
      }
    }
    spans.keySet().retainAll(partitions.keySet());
    return Optional.of(spans);
  }
}
