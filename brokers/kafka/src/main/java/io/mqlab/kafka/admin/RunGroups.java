package io.mqlab.kafka.admin;

import io.mqlab.ability.Sharing;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The run's consumer groups, as the cluster keeps them. */
public final class RunGroups {
  private final Admin admin;
  private final ClientSettings clients;
  private final ShareGroups shares;
  private final Set<String> used = new TreeSet<>();

  public RunGroups(RunTopics topics) {
    this.admin = topics.admin();
    this.clients = topics.clients();
    this.shares = new ShareGroups(topics);
  }

  /** Notes that the group may come to exist, and so must be deleted. */
  public void use(int group) {
    used.add(clients.groupId(group));
  }

  /** Notes the groups that other processes will use, and commits a start where one is needed. */
  public void prepare(
      Sharing.Role role, Map<TopicPartition, Long> firstOffsets, Deadline deadline) {
    Scenario scenario = clients.scenario();
    if (role.shared()) {
      IntStream.range(0, scenario.load().readingGroups()).forEach(this::use);
    }
    if (clients.sharesRecords()) {
      for (int group = 0; group < scenario.load().readingGroups(); group++) {
        shares.prepare(clients.groupId(group), deadline);
        use(group);
      }
      return;
    }
    // Left to a policy of "latest", a group that starts late would skip messages, as if lost.
    if (scenario.topics() instanceof Topics.Existing
        || !"earliest".equals(clients.consumer(0).get("auto.offset.reset"))) {
      IntStream.range(0, scenario.load().readingGroups())
          .forEach(group -> start(group, firstOffsets, deadline));
    }
  }

  private void start(int group, Map<TopicPartition, Long> firstOffsets, Deadline deadline) {
    Map<TopicPartition, OffsetAndMetadata> start = new HashMap<>();
    firstOffsets.forEach((it, offset) -> start.put(it, new OffsetAndMetadata(offset)));
    String id = clients.groupId(group);
    try {
      AdminCalls.await(admin.alterConsumerGroupOffsets(id, start).all(), deadline.remaining());
      used.add(id);
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot use the group " + id, e);
    }
  }

  /** Whether the coordinator has settled on exactly so many members. */
  public boolean stable(int group, int members, Duration wait) {
    String id = clients.groupId(group);
    if (clients.sharesRecords()) {
      return shares.assigned(id, members);
    }
    return AdminCalls.attempt(admin.describeConsumerGroups(List.of(id)).all(), wait)
        .map(groups -> groups.get(id))
        .filter(seen -> seen.groupState() == GroupState.STABLE && seen.members().size() == members)
        .isPresent();
  }

  /** Returns what is left. */
  public List<String> delete(Deadline deadline) {
    return used.stream().filter(id -> !delete(id, deadline)).map(id -> "group " + id).toList();
  }

  /** A member whose goodbye was lost keeps the group alive until its session ends. */
  private boolean delete(String group, Deadline deadline) {
    do {
      try {
        AdminCalls.await(
            clients.sharesRecords()
                ? shares.delete(group, deadline)
                : admin.deleteConsumerGroups(List.of(group)).all(),
            deadline.remaining());
        return true;
      } catch (GroupIdNotFoundException alreadyGone) {
        return true;
      } catch (KafkaException e) {
        if (ClientErrors.isDenial(e)) {
          return false;
        }
        deadline.atMost(Duration.ofMillis(500)).sleep();
      }
    } while (!deadline.passed());
    return false;
  }
}
