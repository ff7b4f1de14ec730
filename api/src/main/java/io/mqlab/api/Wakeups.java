package io.mqlab.api;

import java.util.Arrays;
import java.util.PriorityQueue;

/** Which of the clients that share a thread is due next. Clients count from 0. Not thread-safe. */
public final class Wakeups {
  /** In place of a client. */
  public static final int NONE = -1;

  private static final long NEVER = Long.MAX_VALUE;

  private record Entry(long nanos, int client) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return Long.compare(nanos, other.nanos);
    }
  }

  // An entry that an earlier one has replaced stays until it comes up, which is cheaper than a
  // search.
  private final PriorityQueue<Entry> queue = new PriorityQueue<>();
  private final long[] dueNanos;

  public Wakeups(int clients) {
    dueNanos = new long[clients];
    Arrays.fill(dueNanos, NEVER);
  }

  /** Wakes it then, unless it is due sooner. */
  public void at(int client, long nanos) {
    if (nanos < dueNanos[client]) {
      dueNanos[client] = nanos;
      queue.add(new Entry(nanos, client));
    }
  }

  public void allAt(long nanos) {
    queue.clear();
    Arrays.fill(dueNanos, NEVER);
    for (int client = 0; client < dueNanos.length; client++) {
      at(client, nanos);
    }
  }

  /** Takes the client that has been due the longest, or gives {@link #NONE}. */
  public int take(long nowNanos) {
    if (earliestNanos() > nowNanos) {
      return NONE;
    }
    int client = queue.remove().client();
    dueNanos[client] = NEVER;
    return client;
  }

  /** {@link Long#MAX_VALUE} if none is due ever. */
  public long earliestNanos() {
    for (Entry first = queue.peek(); first != null; first = queue.peek()) {
      if (dueNanos[first.client()] == first.nanos()) {
        return first.nanos();
      }
      queue.remove();
    }
    return NEVER;
  }
}
