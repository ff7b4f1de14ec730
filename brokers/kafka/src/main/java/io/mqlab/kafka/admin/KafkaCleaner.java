package io.mqlab.kafka.admin;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The groups and topics of runs, as far as the user may see them. */
public final class KafkaCleaner implements Cleaner {
  private static final Duration REACH_TIME = Duration.ofSeconds(7);
  private static final Duration CALL_TIME = Duration.ofSeconds(60);
  private static final String TOPIC = "topic";

  private final Admin admin;

  public KafkaCleaner(Map<String, Object> settings) {
    this.admin = ClientErrors.construct(() -> Admin.create(settings));
    try {
      AdminCalls.reach(admin, settings, REACH_TIME);
    } catch (CannotRunException e) {
      close();
      throw e;
    }
  }

  /** Groups come first, since a heartbeat goes with its topic. */
  @Override
  public List<Item> list() {
    List<Item> items = new ArrayList<>();
    try {
      List<GroupListing> groups = new ArrayList<>(await(admin.listGroups().all()));
      groups.sort(Comparator.comparing(GroupListing::groupId));
      for (GroupListing group : groups) {
        RunNames.runOf(group.groupId(), RunNames.GROUP + "|" + RunNames.HEARTBEAT)
            .ifPresent(run -> items.add(item(run, group)));
      }
      for (String topic : new TreeSet<>(await(admin.listTopics().names()))) {
        RunNames.runOf(topic, RunNames.TOPIC)
            .ifPresent(run -> items.add(new Item(run, TOPIC, topic)));
      }
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot list the groups and topics", e);
    }
    return items;
  }

  private Item item(String run, GroupListing group) {
    String id = group.groupId();
    List<String> heartbeats = new ArrayList<>();
    if (RunNames.runOf(id, RunNames.HEARTBEAT).isPresent()) {
      var offsets = await(admin.listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata());
      offsets.values().stream()
          .filter(Objects::nonNull)
          .forEach(it -> heartbeats.add(it.metadata()));
    }
    GroupState state = group.groupState().orElse(GroupState.EMPTY);
    boolean members = state != GroupState.EMPTY && state != GroupState.DEAD;
    return new Item(run, "group", id, members, heartbeats);
  }

  @Override
  public void remove(Item item) {
    try {
      if (item.kind().equals(TOPIC)) {
        await(admin.deleteTopics(List.of(item.name())).all());
      } else {
        removeGroup(item.name());
      }
    } catch (UnknownTopicOrPartitionException | GroupIdNotFoundException gone) {
      // All is as it should be.
    } catch (KafkaException e) {
      throw new CannotRunException(ClientErrors.describe(e) + ".", e);
    }
  }

  /** A killed member holds its group until its session ends, unless it is put out. */
  private void removeGroup(String id) {
    Deadline deadline = Clock.SYSTEM.after(CALL_TIME);
    while (true) {
      try {
        await(admin.deleteConsumerGroups(List.of(id)).all());
        return;
      } catch (GroupNotEmptyException e) {
        if (deadline.passed()) {
          throw e;
        }
        // Whether or not this works, the next attempt tells.
        admin.removeMembersFromConsumerGroup(id, new RemoveMembersFromConsumerGroupOptions());
        deadline.atMost(Duration.ofMillis(300)).sleep();
      }
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static <T> T await(Future<T> call) {
    return AdminCalls.await(call, CALL_TIME);
  }
}
