package io.mqlab.rocketmq.client;

import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Partition;
import io.mqlab.rocketmq.admin.QueueNumbers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.client.consumer.AllocateMessageQueueStrategy;
import org.apache.rocketmq.common.message.MessageQueue;

/** One consumer group: its members, and how far they have got. */
public final class ConsumerGroup implements AllocateMessageQueueStrategy {
  private final QueueNumbers numbers;
  private final Set<GroupConsumer> members = ConcurrentHashMap.newKeySet();
  private final Map<MessageQueue, Set<String>> markersSeen = new ConcurrentHashMap<>();
  // The whole group, as each member last heard of it from the broker.
  private final Map<String, List<String>> heardBy = new ConcurrentHashMap<>();
  private final Set<String> dropped = ConcurrentHashMap.newKeySet();
  private final Disconnections disconnections;
  private volatile boolean used;

  public ConsumerGroup(QueueNumbers numbers, Disconnections disconnections) {
    this.numbers = numbers;
    this.disconnections = disconnections;
  }

  void add(GroupConsumer member) {
    used = true;
    members.add(member);
  }

  void remove(GroupConsumer member) {
    members.remove(member);
  }

  /** Has the members take up added queues now. By themselves they may need 50 s. */
  public void findQueues() {
    members.forEach(GroupConsumer::findQueues);
  }

  public boolean used() {
    return used;
  }

  /** Whether so many members are there, and each has just its share of the queues. */
  public boolean joined(int expected) {
    List<String> ids = members.stream().map(GroupConsumer::id).sorted().toList();
    return ids.size() == expected
        && members.stream().allMatch(member -> hasItsShare(member, ids, expected));
  }

  /** As {@link #joined}, for a group that has members in other processes too. */
  public boolean settled(int here, int everywhere) {
    return members.size() == here
        && members.stream()
            .allMatch(it -> hasItsShare(it, heardBy.getOrDefault(it.id(), List.of()), everywhere));
  }

  private boolean hasItsShare(GroupConsumer member, List<String> ids, int expected) {
    int place = ids.indexOf(member.id());
    return ids.size() == expected
        && numbers.all().stream()
            .allMatch(queue -> member.reads(queue) == (place == owner(queue, expected)));
  }

  /** The offset before which a member has finished with everything. */
  public long position(MessageQueue queue) {
    return members.stream()
        .mapToLong(member -> member.position(queue))
        .reduce(numbers.firstOffset(queue), Math::max);
  }

  void sawMarker(MessageQueue queue, String id) {
    markersSeen.computeIfAbsent(queue, unused -> ConcurrentHashMap.newKeySet()).add(id);
  }

  public boolean hasSeenMarker(MessageQueue queue, String id) {
    return markersSeen.getOrDefault(queue, Set.of()).contains(id);
  }

  /** RocketMQ's own strategies would give the first queue of every topic to the same member. */
  @Override
  public List<MessageQueue> allocate(
      String group, String self, List<MessageQueue> all, List<String> memberIds) {
    List<String> before = heardBy.put(self, List.copyOf(memberIds));
    if (before != null && !before.equals(memberIds)) {
      noteChange(before, memberIds);
    }
    int place = memberIds.indexOf(self);
    return all.stream()
        .filter(
            queue -> numbers.includes(queue.getTopic()) && owner(queue, memberIds.size()) == place)
        .toList();
  }

  @Override
  public String getName() {
    return "mqlab";
  }

  /** A broker tells nobody that it has dropped a member: that shows only in its next list. */
  private void noteChange(List<String> before, List<String> now) {
    for (GroupConsumer member : members) {
      String id = member.id();
      if (now.contains(id) && !before.contains(id)) {
        dropped.remove(id);
      } else if (before.contains(id) && !now.contains(id) && dropped.add(id)) {
        disconnections.add(
            "A consumer lost its place in its group",
            "the broker no longer listed it, as when its connection closes or its heartbeats stop",
            "Look for the reason in the broker's log.");
      }
    }
  }

  /** Members in other processes must come to the same answer, or a queue would have no reader. */
  private int owner(MessageQueue queue, int memberCount) {
    Partition partition = numbers.partition(queue);
    int turn =
        partition.index() < numbers.firstCount()
            ? partition.topic() * numbers.firstCount() + partition.index()
            : queue.getBrokerName().hashCode() + partition.topic() + queue.getQueueId();
    return Math.floorMod(turn, Math.max(1, memberCount));
  }
}
