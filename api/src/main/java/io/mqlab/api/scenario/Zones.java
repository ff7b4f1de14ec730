package io.mqlab.api.scenario;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a started cluster's nodes stand, and how far apart.
 *
 * @param count 0 if they are in no zones
 * @param between the one-way delay from one zone to another
 * @param toClients the one-way delay between the clients and every node
 */
public record Zones(int count, Delay between, Delay toClients) {
  public static final Zones NONE = new Zones(0, Delay.NONE, Delay.NONE);

  public List<String> names() {
    return ClusterSpec.numbered("z", count);
  }

  /** Brokers are dealt out in turn, and so are controllers. A service is in the first zone. */
  public Optional<String> of(String host) {
    int number = host.matches("[nc]\\d+") ? Integer.parseInt(host.substring(1)) : 1;
    return count == 0 ? Optional.empty() : Optional.of(names().get((number - 1) % count));
  }

  /** Its delays in words; none if there are none. */
  public List<String> delays() {
    return Stream.concat(
            Stream.of(between).filter(Delay::any).map(it -> it + " each way between zones"),
            Stream.of(toClients)
                .filter(Delay::any)
                .map(it -> it + " each way between clients and nodes"))
        .toList();
  }

  public boolean delayed() {
    return between.any() || toClients.any();
  }
}
