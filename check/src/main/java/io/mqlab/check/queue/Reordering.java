package io.mqlab.check.queue;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds first deliveries that are certainly out of order. Order is promised only within a stream:
 * the acknowledged sends of one process to one topic and partition. Overlapping dequeues may have
 * happened in either order, and a value sent twice has no one place in a stream.
 */
final class Reordering {
  private final QueueTraffic traffic;
  private final History history;
  private final int[] stream;

  /** The earliest invocation among a message's deliveries, and the earliest of any other. */
  private final int[] earliestStart;

  private final int[] nextStart;

  /** For each message, one that was sent after it and delivered before it. */
  private final int[] overtakenBy;

  private Reordering(QueueTraffic traffic) {
    this.traffic = traffic;
    this.history = traffic.history;
    int count = traffic.messages.size();
    stream = History.none(count);
    overtakenBy = History.none(count);
    earliestStart = new int[count];
    nextStart = new int[count];
  }

  /** For each message, one that overtook it, or {@link History#NONE}. */
  static int[] overtakers(QueueTraffic traffic) {
    Reordering search = new Reordering(traffic);
    int streams = search.assignStreams();
    search.findStarts();
    search.acrossOperations(streams);
    search.withinDrains();
    return search.overtakenBy;
  }

  private int assignStreams() {
    Map<List<@Nullable Object>, Integer> streams = new HashMap<>();
    for (int message = 0; message < stream.length; message++) {
      if (traffic.attempts[message] - traffic.failures[message] == 1
          && history.outcome(traffic.firstSend[message]) == Op.Type.OK
          && traffic.deliveries[message] > 0) {
        int send = traffic.firstSend[message];
        List<@Nullable Object> key = new ArrayList<>(3);
        key.add(history.process(send));
        key.add(field(send, "topic"));
        key.add(field(send, "partition"));
        int next = streams.size();
        stream[message] = streams.computeIfAbsent(key, k -> next);
      }
    }
    return streams.size();
  }

  private @Nullable Object field(int send, String key) {
    Object reported = history.extra(history.partner(send), key);
    return reported != null ? reported : history.extra(send, key);
  }

  private void findStarts() {
    Arrays.fill(earliestStart, Integer.MAX_VALUE);
    Arrays.fill(nextStart, Integer.MAX_VALUE);
    for (int i = 0; i < traffic.deliveredAt.size(); i++) {
      int message = traffic.deliveredMessage.getInt(i);
      int start = history.partner(traffic.deliveredAt.getInt(i));
      if (start != earliestStart[message]) {
        nextStart[message] = Math.min(nextStart[message], Math.max(start, earliestStart[message]));
        earliestStart[message] = Math.min(earliestStart[message], start);
      }
    }
  }

  private void acrossOperations(int streams) {
    int[] soonestLater = History.none(streams);
    for (int i = traffic.sentMessage.size() - 1; i >= 0; i--) {
      int message = traffic.sentMessage.getInt(i);
      if (stream[message] == History.NONE
          || traffic.sentAt.getInt(i) != traffic.firstSend[message]) {
        continue;
      }
      int later = soonestLater[stream[message]];
      if (later != History.NONE && traffic.firstDelivery[later] < earliestStart[message]) {
        overtakenBy[message] = later;
      }
      if (later == History.NONE || traffic.firstDelivery[message] < traffic.firstDelivery[later]) {
        soonestLater[stream[message]] = message;
      }
    }
  }

  private void withinDrains() {
    int[] seenIn = History.none(stream.length);
    Int2IntOpenHashMap latestSent = new Int2IntOpenHashMap();
    int drain = History.NONE;
    for (int i = 0; i < traffic.deliveredAt.size(); i++) {
      int message = traffic.deliveredMessage.getInt(i);
      int end = traffic.deliveredAt.getInt(i);
      if (stream[message] == History.NONE
          || seenIn[message] == end
          || !history.f(end).equals(QueueOps.DRAIN)
          || !(history.value(end) instanceof List<?>)) {
        continue;
      }
      if (end != drain) {
        drain = end;
        latestSent = new Int2IntOpenHashMap();
      }
      seenIn[message] = end;
      int latest = latestSent.getOrDefault(stream[message], message);
      if (traffic.firstSend[latest] <= traffic.firstSend[message]) {
        latestSent.put(stream[message], message);
      } else if (earliestStart[message] == history.partner(end) && nextStart[message] > end) {
        overtakenBy[message] = latest;
      }
    }
  }
}
