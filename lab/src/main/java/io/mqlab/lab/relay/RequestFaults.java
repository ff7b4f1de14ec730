package io.mqlab.lab.relay;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Requests;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Sets traps for single requests of clients. The traps are run on the relay's thread alone. */
public final class RequestFaults {
  private static final Duration LATELY = Duration.ofSeconds(6);
  private static final long TICK_MS = 2;

  private final Requests protocol;
  private final EventLoop thread;
  private final List<RequestTrap> traps = new ArrayList<>();
  private final Map<String, Deadline> seenUntil = new ConcurrentHashMap<>();

  RequestFaults(Requests protocol, EventLoop thread) {
    this.protocol = protocol;
    this.thread = thread;
  }

  public Requests protocol() {
    return protocol;
  }

  /** Those of the usual requests that clients are making. */
  public List<String> inUse() {
    return protocol.usualNames().stream()
        .filter(name -> seenUntil.containsKey(name) && !seenUntil.get(name).passed())
        .toList();
  }

  /** Puts the trap in force, and returns what ends it. */
  public Runnable set(RequestTrap trap) {
    thread.submit(() -> traps.add(trap)).syncUninterruptibly();
    Future<?> ticks =
        thread.scheduleWithFixedDelay(trap::advance, 0, TICK_MS, TimeUnit.MILLISECONDS);
    return () ->
        thread
            .submit(
                () -> {
                  ticks.cancel(false);
                  traps.remove(trap);
                  trap.endAll();
                })
            .syncUninterruptibly();
  }

  /** Whether the request that is about to be passed on must wait. Its connection is then paused. */
  boolean stops(RelayedConnection connection, String caller, Requests.Request request) {
    seenUntil.put(request.name(), Clock.SYSTEM.after(LATELY));
    traps.forEach(it -> it.see(connection, caller + request.client(), request));
    return connection.requests().paused();
  }
}
