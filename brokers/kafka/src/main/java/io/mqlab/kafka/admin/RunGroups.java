package io.mqlab.kafka.admin;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The run's consumer groups, as the cluster keeps them. */
public final class RunGroups {
  private final Admin admin;
  private final ClientSettings clients;
  private final Set<String> used = new TreeSet<>();

  public RunGroups(Admin admin, ClientSettings clients) {
    this.admin = admin;
    this.clients = clients;
  }

  /** Notes that the group may come to exist, and so must be deleted. */
  public void use(int group) {
    used.add(clients.groupId(group));
  }

  public void start(int group, Map<TopicPartition, Long> firstOffsets, Deadline deadline) {
    Map<TopicPartition, OffsetAndMetadata> start = new HashMap<>();
    firstOffsets.forEach(
        (partition, offset) -> start.put(partition, new OffsetAndMetadata(offset)));
    String id = clients.groupId(group);
    try {
      AdminCalls.await(admin.alterConsumerGroupOffsets(id, start).all(), deadline.remaining());
      used.add(id);
    } catch (KafkaException e) {
      throw new CannotRunException(
          "cannot use the group " + id + ": " + ClientErrors.describe(e) + ".", e);
    }
  }

  /** Whether the coordinator has settled on exactly so many members. */
  public boolean stable(int group, int members, Duration wait) {
    String id = clients.groupId(group);
    try {
      ConsumerGroupDescription seen =
          Objects.requireNonNull(
              AdminCalls.await(admin.describeConsumerGroups(List.of(id)).all(), wait).get(id));
      return seen.groupState() == GroupState.STABLE && seen.members().size() == members;
    } catch (KafkaException notNow) {
      return false;
    }
  }

  /** Returns what is left. */
  public List<String> delete(Deadline deadline) {
    List<String> left = new ArrayList<>();
    for (String group : used) {
      if (!delete(group, deadline)) {
        left.add("group " + group);
      }
    }
    return left;
  }

  /** A member whose goodbye was lost keeps the group alive until its session ends. */
  private boolean delete(String group, Deadline deadline) {
    do {
      try {
        AdminCalls.await(admin.deleteConsumerGroups(List.of(group)).all(), deadline.remaining());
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
