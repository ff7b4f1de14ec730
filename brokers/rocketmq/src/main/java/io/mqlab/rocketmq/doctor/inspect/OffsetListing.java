package io.mqlab.rocketmq.doctor.inspect;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.rocketmq.admin.AdminClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;
import org.apache.rocketmq.remoting.protocol.body.ConsumerOffsetSerializeWrapper;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** Where the applications' queues end and what their groups have committed, at one moment. */
public final class OffsetListing {
  private static final Duration LIST_TIME = Duration.ofSeconds(10);

  /** A group in a topic. */
  record Subscription(String group, String topic) {}

  final Map<MessageQueue, TopicOffset> spans = new TreeMap<>();
  final Set<MessageQueue> writable = new HashSet<>();
  final Map<Subscription, Map<MessageQueue, Long>> commits = new HashMap<>();
  final Set<String> gaps = new TreeSet<>();
  boolean sawTopics;
  boolean sawCommits;

  OffsetListing(AdminClient admin, Collection<BrokerData> brokers) {
    Deadline deadline = Clock.SYSTEM.after(LIST_TIME);
    for (BrokerData broker : brokers) {
      String name = broker.getBrokerName();
      Optional<String> master = AdminClient.master(broker);
      try {
        if (master.isEmpty()) {
          gaps.add("Broker " + name + " had no master to give its offsets.");
        } else if (inTime(deadline)) {
          // The commits come last, so that the time between the two is not taken for lag.
          readTopics(admin, broker, master.get(), deadline);
          readCommits(admin, name, master.get());
        }
      } catch (AdminClient.Failure e) {
        gaps.add("Broker " + name + " did not give all its offsets: " + e.getMessage() + ".");
      }
    }
  }

  private boolean inTime(Deadline deadline) {
    if (deadline.passed()) {
      gaps.add("Not every topic could be read within " + LIST_TIME.toSeconds() + " s.");
      return false;
    }
    return true;
  }

  private void readTopics(AdminClient admin, BrokerData broker, String master, Deadline deadline) {
    Map<String, TopicConfig> topics =
        new TreeMap<>(
            admin.get(api -> api.getAllTopicConfig(master, CALL_MS)).getTopicConfigTable());
    boolean open = admin.takesWrites(master);
    sawTopics = true;
    for (TopicConfig topic : topics.values()) {
      if (!ofTheSystem(topic.getTopicName(), broker) && inTime(deadline)) {
        try {
          String name = topic.getTopicName();
          var own = admin.get(api -> api.getTopicStatsInfo(master, name, CALL_MS)).getOffsetTable();
          spans.putAll(own);
          if (open && PermName.isWriteable(topic.getPerm())) {
            own.keySet().stream()
                .filter(queue -> queue.getQueueId() < topic.getWriteQueueNums())
                .forEach(writable::add);
          }
        } catch (AdminClient.Failure e) {
          if (!e.has(ResponseCode.TOPIC_NOT_EXIST)) {
            gaps.add(
                "Broker " + broker.getBrokerName() + " did not give the offsets of every topic.");
          }
        }
      }
    }
  }

  private static boolean ofTheSystem(String topic, BrokerData broker) {
    return TopicValidator.isSystemTopic(topic)
        || topic.startsWith(MixAll.RETRY_GROUP_TOPIC_PREFIX)
        || topic.startsWith(MixAll.DLQ_GROUP_TOPIC_PREFIX)
        || Set.of(broker.getCluster(), broker.getCluster() + "_" + MixAll.REPLY_TOPIC_POSTFIX)
            .contains(topic)
        || topic.equals(broker.getBrokerName());
  }

  /** The request for one group's progress would give 0 for a queue in which it has no commit. */
  private void readCommits(AdminClient admin, String broker, String master) {
    RemotingCommand request =
        RemotingCommand.createRequestCommand(RequestCode.GET_ALL_CONSUMER_OFFSET, null);
    ConsumerOffsetSerializeWrapper all =
        admin.get(
            api -> {
              RemotingCommand answer = api.getRemotingClient().invokeSync(master, request, CALL_MS);
              if (answer.getCode() != ResponseCode.SUCCESS) {
                throw new MQBrokerException(answer.getCode(), answer.getRemark());
              }
              return ConsumerOffsetSerializeWrapper.decode(
                  answer.getBody(), ConsumerOffsetSerializeWrapper.class);
            });
    sawCommits = true;
    for (var offsets : all.getOffsetTable().entrySet()) {
      String[] names = offsets.getKey().split("@", 2);
      if (names.length == 2 && !MixAll.isSysConsumerGroup(names[1])) {
        Map<MessageQueue, Long> own =
            commits.computeIfAbsent(new Subscription(names[1], names[0]), any -> new TreeMap<>());
        offsets.getValue().forEach((id, at) -> own.put(new MessageQueue(names[0], broker, id), at));
      }
    }
  }

  /** The queues that every listing saw. */
  static Map<MessageQueue, Snapshot.Queue> follow(List<OffsetListing> listings, long nowMillis) {
    OffsetListing last = listings.get(listings.size() - 1);
    Map<MessageQueue, Snapshot.Queue> queues = new TreeMap<>();
    last.spans.forEach(
        (queue, span) -> {
          List<Long> ends =
              listings.stream()
                  .flatMap(it -> Stream.ofNullable(it.spans.get(queue)))
                  .map(TopicOffset::getMaxOffset)
                  .toList();
          long newest = span.getLastUpdateTimestamp();
          if (ends.size() == listings.size()) {
            double quiet = newest > 0 ? (double) (nowMillis - newest) / 1000 : 0;
            queues.put(
                queue, Snapshot.Queue.of(queue, last.writable.contains(queue), span, ends, quiet));
          }
        });
    return queues;
  }

  public static List<Snapshot.Topic> topics(Map<MessageQueue, Snapshot.Queue> queues) {
    Map<String, List<Snapshot.Queue>> byTopic = new TreeMap<>();
    queues.forEach(
        (queue, seen) ->
            byTopic.computeIfAbsent(queue.getTopic(), unused -> new ArrayList<>()).add(seen));
    return byTopic.entrySet().stream()
        .map(it -> new Snapshot.Topic(it.getKey(), it.getValue()))
        .toList();
  }
}
