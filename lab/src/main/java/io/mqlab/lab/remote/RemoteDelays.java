package io.mqlab.lab.remote;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.host.Network;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The delay of each link on hosts, which its sender adds. The clients' machine is never changed, so
 * a node adds the delay of both ways to what it sends them.
 */
final class RemoteDelays {
  private static final String CLIENTS = "the clients";
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(5);

  private record Link(String from, String to) {}

  private record Added(Predicate<Link> on, Delay delay) {}

  private final Map<String, RemoteNetwork.Member> members;
  private final Set<Integer> ports;
  private final Set<Integer> sshPorts;
  private final List<Added> constant;
  private final List<Added> ofFaults = new CopyOnWriteArrayList<>();
  private final Object checking = new Object();
  private @Nullable CompletableFuture<Optional<String>> check;
  private Deadline nextCheck = Clock.SYSTEM.after(Duration.ZERO);
  private Optional<String> failure = Optional.empty();

  RemoteDelays(
      Map<String, RemoteNetwork.Member> members,
      Set<Integer> ports,
      Set<Integer> sshPorts,
      Zones zones) {
    this.members = members;
    this.ports = ports;
    this.sshPorts = sshPorts;
    this.constant =
        Stream.of(
                new Added(
                    it -> !it.to.equals(CLIENTS) && !zones.of(it.from).equals(zones.of(it.to)),
                    zones.between()),
                new Added(it -> it.to.equals(CLIENTS), zones.toClients()))
            .filter(it -> it.delay.any())
            .toList();
  }

  /** Sets up all of a host's links, so that one which cannot delay is refused before any fault. */
  void prepare(String node) {
    links(it -> it.from.equals(node)).forEach(this::apply);
  }

  synchronized Network.Rule add(String node, Delay delay) {
    Added added = new Added(it -> it.from.equals(node) || it.to.equals(node), delay);
    List<Link> links = links(added.on);
    ofFaults.add(added);
    Parallel.forEach(links, this::apply);
    Map<Link, Long> before = counts(links);
    return new Network.Rule() {
      @Override
      public boolean hadEffect() {
        Map<Link, Long> now = counts(links);
        return !now.containsValue(-1L)
            && links.stream()
                .anyMatch(it -> now.getOrDefault(it, 0L) > before.getOrDefault(it, 0L));
      }

      @Override
      public void remove() {
        synchronized (RemoteDelays.this) {
          ofFaults.remove(added);
          Parallel.forEach(links, RemoteDelays.this::apply);
        }
      }
    };
  }

  /**
   * Why the constant delays cannot be trusted, for a cluster that is in use. Only the first call
   * waits for the hosts, so that even the shortest run is checked.
   */
  Optional<String> failure() {
    synchronized (checking) {
      if (check == null) {
        check = CompletableFuture.completedFuture(unconfirmed());
        nextCheck = Clock.SYSTEM.after(BETWEEN_CHECKS);
      }
      if (failure.isEmpty() && check.isDone()) {
        failure = Parallel.join(check);
        if (nextCheck.passed() && !constant.isEmpty()) {
          check = Parallel.ask(this::unconfirmed);
          nextCheck = Clock.SYSTEM.after(BETWEEN_CHECKS);
        }
      }
      return failure;
    }
  }

  private Optional<String> unconfirmed() {
    for (Added added : constant) {
      Map<Link, Long> counts = counts(links(added.on));
      Optional<Link> broken =
          links(added.on).stream().filter(it -> counts.getOrDefault(it, 0L) < 0).findFirst();
      if (broken.isPresent()) {
        return broken.map(it -> "the delay from " + it.from + " to " + it.to + " was not in force");
      } else if (counts.values().stream().noneMatch(count -> count > 0)) {
        return Optional.of("no packet was seen to meet the delay of " + added.delay);
      }
    }
    return Optional.empty();
  }

  private void apply(Link link) {
    List<Delay> delays =
        Stream.concat(constant.stream(), ofFaults.stream())
            .filter(it -> it.on.test(link))
            .map(Added::delay)
            .toList();
    int ways = link.to.equals(CLIENTS) ? 2 : 1;
    long micros = ways * delays.stream().mapToLong(it -> it.mean().toNanos()).sum() / 1000;
    long jitter = ways * delays.stream().mapToLong(it -> it.jitter().toNanos()).sum() / 1000;
    RemoteNetwork.Member sender = member(link.from);
    sender.unlessLost(() -> sender.agent().delay(receiver(link), ports, sshPorts, micros, jitter));
  }

  /** Without the links of lost hosts. */
  private Map<Link, Long> counts(List<Link> links) {
    Map<Link, Long> counts = new ConcurrentHashMap<>();
    Parallel.forEach(
        links,
        link -> {
          RemoteNetwork.Member sender = member(link.from);
          sender.unlessLost(() -> counts.put(link, sender.agent().delayed(receiver(link))));
        });
    return counts;
  }

  private List<Link> links(Predicate<Link> wanted) {
    List<String> nodes = members.keySet().stream().sorted().toList();
    return nodes.stream()
        .flatMap(
            from ->
                Stream.concat(nodes.stream(), Stream.of(CLIENTS))
                    .filter(to -> !to.equals(from))
                    .map(to -> new Link(from, to)))
        .filter(wanted)
        .toList();
  }

  private Set<String> receiver(Link link) {
    return link.to.equals(CLIENTS)
        ? Set.of(member(link.from).clients())
        : member(link.to).addresses();
  }

  private RemoteNetwork.Member member(String node) {
    return Objects.requireNonNull(members.get(node), node);
  }
}
