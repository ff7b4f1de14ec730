package io.mqlab.rocketmq.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.rocketmq.client.impl.consumer.PullResultExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/** Reads topics from their masters, and commits nothing. */
final class TopicReader implements AppSession.Reader {
  private static final Duration BETWEEN_PULLS = Duration.ofMillis(25);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final Probes probes;
  private final MasterQueues cluster;
  private final List<String> topics;
  private final Map<MessageQueue, Long> positions = new HashMap<>();
  private List<MasterQueues.Queue> queues = List.of();
  private Deadline nextLook = Clock.SYSTEM.after(Duration.ZERO);

  TopicReader(Probes probes, MasterQueues cluster, List<String> topics) {
    this.probes = probes;
    this.cluster = cluster;
    this.topics = topics;
  }

  @Override
  public void poll(Duration wait, AppSession.Handler handler) {
    if (nextLook.passed()) {
      queues = cluster.of(topics).orElse(List.of());
      nextLook = Clock.SYSTEM.after(BETWEEN_LOOKS);
    }
    pull(queues, handler);
  }

  @Override
  public boolean readToEnd(AppSession.Handler handler, BooleanSupplier giveUp) {
    Optional<List<MasterQueues.Queue>> ends = Optional.empty();
    while (!giveUp.getAsBoolean()) {
      ends = ends.or(() -> cluster.of(topics));
      List<MasterQueues.Queue> unread =
          ends.orElse(List.of()).stream()
              .filter(it -> positions.getOrDefault(it.id(), 0L) < it.end())
              .toList();
      if (ends.isPresent() && unread.isEmpty()) {
        return true;
      }
      pull(unread, handler);
    }
    return false;
  }

  @Override
  public void close() {}

  private void pull(List<MasterQueues.Queue> some, AppSession.Handler handler) {
    boolean found = false;
    try {
      for (MasterQueues.Queue queue : some) {
        PullResultExt pulled =
            probes.pull(queue.master(), queue.id(), 0, positions.getOrDefault(queue.id(), 0L));
        for (MessageExt message : probes.unpack(pulled)) {
          found = true;
          handler.found(
              queue.id().getTopic(),
              cluster.partition(queue.id()),
              message.getQueueOffset(),
              parts(message));
        }
        positions.put(queue.id(), pulled.getNextBeginOffset());
      }
    } catch (AdminClient.Failure inAFault) {
      nextLook = nextLook.atMost(BETWEEN_PULLS.multipliedBy(10));
    }
    if (!found) {
      Clock.SYSTEM.after(BETWEEN_PULLS).sleep();
    }
  }

  private static List<byte[]> parts(MessageExt message) {
    List<byte[]> parts = new ArrayList<>();
    Stream.ofNullable(message.getBody()).forEach(parts::add);
    message.getProperties().values().forEach(text -> parts.add(text.getBytes(UTF_8)));
    return parts;
  }
}
