package io.mqlab.kafka.wire;

import io.mqlab.api.Clock;
import io.mqlab.api.Wakeups;
import io.mqlab.api.broker.ConsumerSet;
import io.mqlab.api.scenario.Load;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * The wire client's consumers on one thread. They join no group: the partitions are dealt out among
 * them.
 */
public final class FetchLoop implements ConsumerSet {
  private static final Duration PREPARE_TIME = Duration.ofSeconds(30);
  private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
  private static final Duration REST_AT_FULL_SPEED = Duration.ofMillis(5);
  private static final int MOST_TURNS_IN_A_ROW = 32;

  private final RunTopics topics;
  private final ConsumerGroup anyGroup;
  private final ClusterSockets sockets;
  private final List<WireConsumer> consumers = new ArrayList<>();
  private final Map<Integer, List<WireConsumer>> byMember = new HashMap<>();
  private final int[] dealt;
  private int dealtInAll;

  private FetchLoop(RunTopics topics, ConsumerGroup anyGroup, ClusterSockets sockets) {
    this.topics = topics;
    this.anyGroup = anyGroup;
    this.sockets = sockets;
    this.dealt = new int[topics.names().size()];
  }

  /** For a scenario that {@link WireRules#whyOfficialConsumer} has passed. */
  public static FetchLoop connect(
      RunTopics topics, List<ConsumerGroup> groups, List<Member> members) {
    ClientSettings clients = topics.clients();
    Map<String, Object> properties = clients.consumer(0);
    ConsumerConfig config = new ConsumerConfig(properties);
    FetchLoop loop =
        new FetchLoop(
            topics,
            groups.get(members.get(0).group()),
            new ClusterSockets(config, topics.names(), members.size()));
    Load load = clients.scenario().load();
    // With no rate, latency is queueing, and a fetch for each batch would only take the broker's
    // time.
    boolean rests =
        load.ratePerSecond().isEmpty()
            && properties.keySet().stream().noneMatch(it -> it.startsWith("fetch."));
    WireConsumer.Shared shared =
        new WireConsumer.Shared(
            loop.sockets,
            FetchFormat.of(config),
            new FetchedRecords(clients.runName()),
            topics,
            Duration.ofMillis(config.getInt("request.timeout.ms")).toNanos(),
            WireSettings.backoff(config, "retry.backoff").nanosAfter(0),
            rests ? REST_AT_FULL_SPEED.toNanos() : 0);
    try {
      for (Member member : members) {
        Object id =
            clients
                .named(
                    new HashMap<>(properties), "consumer-" + member.group() + "-" + member.index())
                .get("client.id");
        WireConsumer consumer =
            new WireConsumer(
                shared,
                loop.consumers.size(),
                String.valueOf(id),
                groups.get(member.group()),
                member.handler());
        loop.consumers.add(consumer);
        loop.byMember.computeIfAbsent(member.index(), any -> new ArrayList<>()).add(consumer);
      }
      loop.sockets.metadata.awaitTopics(
          topics.names(), ApiKeys.FETCH, FetchFormat.VERSION, Clock.SYSTEM.after(PREPARE_TIME));
      loop.followPartitions();
      loop.consumers.forEach(it -> it.connect(Clock.SYSTEM.after(CONNECT_TIME)));
      members.forEach(it -> groups.get(it.group()).inGeneration(it.index(), 1));
      return loop;
    } catch (RuntimeException e) {
      loop.close();
      throw e instanceof ApiException
          ? ClientErrors.failure("the cluster refused the wire client", e)
          : e;
    }
  }

  /** The longest delay that a quota has imposed since the last call. Any thread may ask. */
  public int takeThrottleMs() {
    return sockets.throttles.takeLongestMs();
  }

  @Override
  public void poll(Duration wait) {
    followPartitions();
    long now = sockets.nanos();
    for (int turns = 0, next;
        turns < MOST_TURNS_IN_A_ROW && (next = sockets.wakeups.take(now)) != Wakeups.NONE;
        turns++) {
      sockets.wakeups.at(next, consumers.get(next).turn(now));
    }
    sockets.await(Math.min(wait.toNanos(), sockets.wakeups.earliestNanos() - now), true);
  }

  /** Deals out partitions that are new. Every thread comes to the same owners. */
  private void followPartitions() {
    if (anyGroup.awaited().size() > dealtInAll) {
      sockets.metadata.requestUpdate();
    }
    if (!sockets.followLeaders(sockets.nanos())) {
      return;
    }
    int members = topics.clients().scenario().load().consumers();
    long each = topics.firstPartitions().size() / dealt.length;
    for (int topic = 0; topic < dealt.length; topic++) {
      for (; dealt[topic] < sockets.partitionsOf(topic); dealt[topic]++, dealtInAll++) {
        TopicPartition partition = new TopicPartition(topics.names().get(topic), dealt[topic]);
        topics.heardOf(List.of(partition));
        for (WireConsumer owner :
            byMember.getOrDefault((int) ((topic * each + dealt[topic]) % members), List.of())) {
          owner.assign(topic, partition);
        }
      }
    }
  }

  @Override
  public void close() {
    try (sockets) {
      consumers.forEach(WireConsumer::close);
    }
  }
}
