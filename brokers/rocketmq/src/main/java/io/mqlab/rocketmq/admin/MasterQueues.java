package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.POLL_MS;

import io.mqlab.api.Attempts;
import io.mqlab.api.app.AppSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.admin.OffsetWrapper;
import org.apache.rocketmq.remoting.protocol.body.ConsumerConnection;

/**
 * What the masters of a started cluster say of topics and of the groups that read them. An answer
 * is empty unless every master gives its part.
 */
record MasterQueues(AdminClient admin, List<String> brokers) {
  /** Where a message waits until its retry is due. */
  static final String DELAYED = TopicValidator.RMQ_SYS_SCHEDULE_TOPIC;

  record Queue(MessageQueue id, String master, long end) {}

  int partition(MessageQueue queue) {
    return queue.getQueueId() * brokers.size() + brokers.indexOf(queue.getBrokerName());
  }

  /** A topic that does not exist has none. */
  Optional<List<Queue>> of(List<String> topics) {
    return Attempts.once(
        () -> {
          List<Queue> queues = new ArrayList<>();
          for (String master : masters()) {
            for (String topic : topics) {
              admin
                  .getUnless(
                      ResponseCode.TOPIC_NOT_EXIST,
                      api -> api.getTopicStatsInfo(master, topic, POLL_MS).getOffsetTable())
                  .orElse(Map.of())
                  .forEach((id, span) -> queues.add(new Queue(id, master, span.getMaxOffset())));
            }
          }
          return queues;
        });
  }

  Optional<AppSession.Position> position(String topic) {
    return of(List.of(topic)).flatMap(queues -> Attempts.once(() -> position(topic, queues)));
  }

  OptionalInt readers(String topic) {
    return Attempts.once(
            () -> {
              String master = masters().get(0);
              return groups(master, topic).stream()
                  .flatMap(group -> members(master, group).stream())
                  .mapToInt(members -> members.getConnectionSet().size())
                  .sum();
            })
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  private AppSession.Position position(String topic, List<Queue> queues) {
    Set<String> groups = new TreeSet<>();
    Map<Integer, Long> committed = new HashMap<>();
    if (topic.equals(DELAYED)) {
      groups.add("the broker's timer");
      queues.forEach(queue -> committed.put(partition(queue.id()), due(queue)));
    }
    for (String master : masters()) {
      for (String group : groups(master, topic)) {
        Map<MessageQueue, OffsetWrapper> offsets =
            admin.get(api -> api.getConsumeStats(master, group, topic, POLL_MS).getOffsetTable());
        // One that has committed nothing says nothing. RocketMQ 5.3 even lists the topic as a
        // group.
        if (offsets.values().stream().anyMatch(it -> it.getConsumerOffset() > 0)) {
          groups.add(group);
          offsets.forEach(
              (queue, it) -> committed.merge(partition(queue), it.getConsumerOffset(), Math::min));
        }
      }
    }
    long waiting =
        queues.stream()
            .filter(any -> !groups.isEmpty())
            .mapToLong(it -> Math.max(0, it.end() - committed.getOrDefault(partition(it.id()), 0L)))
            .sum();
    return new AppSession.Position(List.copyOf(groups), committed, waiting);
  }

  /** How far the messages of one level of delay have been passed on. */
  private long due(Queue queue) {
    String level = "scheduleMessageOffset_" + (queue.id().getQueueId() + 1);
    return queue.end() == 0
        ? 0
        : Long.parseLong(
            admin
                .get(api -> api.getBrokerRuntimeInfo(queue.master(), POLL_MS).getTable())
                .getOrDefault(level, "0")
                .replaceFirst(",.*", ""));
  }

  private Set<String> groups(String master, String topic) {
    return admin.get(api -> api.queryTopicConsumeByWho(master, topic, POLL_MS).getGroupList());
  }

  private Optional<ConsumerConnection> members(String master, String group) {
    return admin.getUnless(
        ResponseCode.CONSUMER_NOT_ONLINE,
        api -> api.getConsumerConnectionList(master, group, POLL_MS));
  }

  private List<String> masters() {
    var listed = admin.brokers().orElseThrow();
    return brokers.stream().map(it -> AdminClient.master(listed.get(it)).orElseThrow()).toList();
  }
}
