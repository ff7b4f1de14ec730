package io.mqlab.lab.relay;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Requests;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/**
 * Strikes requests of some names, one at a time for each client. A client is then spared for a
 * moment, so that its retry gets through.
 */
public final class RequestTrap {
  private static final Duration RESPITE = Duration.ofMillis(500);

  /** What is done to one request. It begins as the request is about to be passed on. */
  sealed interface Strike permits LateRequest, LostResponse {
    /** Sees a request of the same client, the struck one first, and may pause its connection. */
    void see(RelayedConnection connection, Requests.Request request);

    /** Does what is due, and says whether all is done. */
    boolean advance();

    /** Lets go, and says whether it has had its effect. */
    boolean end();
  }

  private final List<String> names;
  private final BiFunction<RelayedConnection, Requests.Request, Strike> strikes;
  private final Map<String, Strike> open = new HashMap<>();
  private final Map<String, Deadline> spared = new HashMap<>();
  private final AtomicInteger effects = new AtomicInteger();

  private RequestTrap(
      List<String> names, BiFunction<RelayedConnection, Requests.Request, Strike> strikes) {
    this.names = names;
    this.strikes = strikes;
  }

  public static RequestTrap late(Requests protocol, List<String> names, RandomGenerator random) {
    return new RequestTrap(
        names, (on, it) -> new LateRequest(on, it.kind(), protocol.isAnswered(it.name()), random));
  }

  public static RequestTrap lost(Requests protocol, List<String> names) {
    return new RequestTrap(names, (on, it) -> new LostResponse(on, protocol.isAnswered(it.name())));
  }

  /** How many strikes have had the effect that the fault is for. Any thread may ask. */
  public int effects() {
    return effects.get();
  }

  /** It may pause the connection, and the request must then wait. */
  void see(RelayedConnection connection, String client, Requests.Request request) {
    Deadline respite = spared.get(client);
    if (names.contains(request.name()) && (respite == null || respite.passed())) {
      open.computeIfAbsent(client, any -> strikes.apply(connection, request));
    }
    Strike strike = open.get(client);
    if (strike != null) {
      strike.see(connection, request);
    }
  }

  void advance() {
    for (Map.Entry<String, Strike> strike : Map.copyOf(open).entrySet()) {
      if (strike.getValue().advance()) {
        end(strike.getKey(), strike.getValue());
      }
    }
  }

  void endAll() {
    Map.copyOf(open).forEach(this::end);
  }

  private void end(String client, Strike strike) {
    open.remove(client);
    spared.put(client, Clock.SYSTEM.after(RESPITE));
    if (strike.end()) {
      effects.incrementAndGet();
    }
  }
}
