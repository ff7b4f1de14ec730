package io.mqlab.api.broker;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ability to tell when a client lost its connection, its channel or its place in its group. */
public final class Disconnections {
  public static final int MOST_KEPT = 10_000;

  /** One of them, as {@link #add} took it. */
  public record Event(Instant at, String what, String reason, @Nullable String remedy) {}

  private final List<Event> events = new ArrayList<>();

  /**
   * Notes one that happened just now, and that mqlab did not intend.
   *
   * @param what such as "A consumer lost its connection to n1". Those alike are told together
   * @param reason the broker's if it gave one, to follow a colon
   */
  public synchronized void add(String what, String reason, @Nullable String remedy) {
    if (events.size() < MOST_KEPT) {
      events.add(new Event(Instant.now(), what, reason, remedy));
    }
  }

  public synchronized List<Event> events() {
    return List.copyOf(events);
  }
}
