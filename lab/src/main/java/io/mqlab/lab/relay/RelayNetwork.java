package io.mqlab.lab.relay;

import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.host.Network;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The links of nodes on loopback, as rules of a {@link Relay} through which they all go. */
public final class RelayNetwork implements Network, AutoCloseable {
  static final String CLIENTS = "the clients";

  /** A caller that closed before it could be told. Every cut holds it, in case it is a node. */
  static final String UNKNOWN = "someone";

  private final SocketWatch sockets;
  private final Relay relay;
  private final Optional<LinkRule> zoneDelay;
  private final AtomicBoolean cutSinceCheck = new AtomicBoolean();
  private volatile Supplier<Map<Long, String>> instances = Map::of;

  /** Starts the relay. The servers are the nodes' own processes as they now are, by id. */
  public RelayNetwork(Zones zones, long seed, Supplier<Map<Long, String>> servers) {
    this.sockets = new SocketWatch(() -> withInstances(servers.get()), this::outgoingPorts);
    this.relay = new Relay(sockets, seed);
    this.zoneDelay =
        Optional.of(zones.between())
            .filter(Delay::any)
            .map(
                delay ->
                    new LinkRule(
                        (from, to) ->
                            isHost(from) && isHost(to) && !zones.of(from).equals(zones.of(to)),
                        new LinkRule.Delayed(delay)));
    zoneDelay.ifPresent(relay::add);
    if (zones.toClients().any()) {
      relay.add(
          new LinkRule(
              (from, to) -> !isHost(from) || !isHost(to), new LinkRule.Delayed(zones.toClients())));
    }
  }

  /**
   * Carries connections to a node's port, and returns the port at which it takes them.
   *
   * @param port 0 for any
   */
  public int listen(int port, String node, int nodesPort) {
    int bound = relay.listen(port, node, nodesPort);
    sockets.route(bound, node, nodesPort);
    return bound;
  }

  /**
   * Tells the application's connections from those of mqlab's own clients. Call it before that
   * starts.
   *
   * @param instances the application's processes as they now are, by id
   */
  public AppLinks follow(
      Supplier<Map<Long, String>> instances, Requests protocol, AppLinks.Tap tap) {
    this.instances = instances;
    return relay.follow(protocol, tap);
  }

  /** Makes {@link #requestFaults} possible on the connections that clients open from now on. */
  public void read(Requests protocol) {
    relay.read(protocol);
  }

  public Optional<RequestFaults> requestFaults() {
    return relay.requestFaults();
  }

  /** Why its cuts and delays cannot be trusted. Ask once the nodes have formed their cluster. */
  public Optional<String> bypass() {
    return sockets
        .bypass()
        .or(
            () ->
                zoneDelay
                    .filter(rule -> !rule.heldUpData())
                    .map(
                        rule ->
                            "the relay saw no traffic from one zone to another, and so delayed"
                                + " none"));
  }

  /** Some pairs have nothing to say to each other, so the evidence is that no way was left open. */
  @Override
  public Rule cut(String from, String to) {
    LinkRule hold =
        new LinkRule((one, other) -> mayBe(one, from) && mayBe(other, to), new LinkRule.Hold());
    cutSinceCheck.set(true);
    return add(List.of(hold), sockets::carriesPeers);
  }

  @Override
  public boolean isAsPlanned(String from, String to) {
    if (cutSinceCheck.getAndSet(false)) {
      sockets.check();
    }
    return bypass().isEmpty();
  }

  @Override
  public Rule dropShare(String node, double share) {
    throw new IllegalStateException("the relay carries streams, and so cannot drop packets");
  }

  @Override
  public Rule limitRate(String node, long bytesPerSecond) {
    return bothWays(node, new LinkRule.Slowed(bytesPerSecond));
  }

  @Override
  public Rule delay(String node, Delay delay) {
    return bothWays(node, new LinkRule.Delayed(delay));
  }

  @Override
  public Rule dropAnswers(String node) {
    return impair(new LinkRule.Hold(), List.of((from, to) -> from.equals(node) && !isHost(to)));
  }

  @Override
  public void close() {
    sockets.close();
    relay.close();
  }

  static boolean isHost(String end) {
    return !isClient(end) && !end.equals(UNKNOWN);
  }

  static boolean isClient(String end) {
    return end.equals(CLIENTS) || AppLinks.isInstance(end);
  }

  private Map<Long, String> withInstances(Map<Long, String> servers) {
    Map<Long, String> all = new HashMap<>(servers);
    instances.get().forEach((pid, instance) -> all.put(pid, AppLinks.caller(instance)));
    return all;
  }

  private static boolean mayBe(String end, String host) {
    return end.equals(host) || end.equals(UNKNOWN);
  }

  private Set<Integer> outgoingPorts() {
    return relay.outgoingPorts();
  }

  private Rule bothWays(String node, LinkRule.Effect effect) {
    return impair(effect, List.of((from, to) -> from.equals(node), (from, to) -> to.equals(node)));
  }

  private Rule impair(LinkRule.Effect effect, List<BiPredicate<String, String>> ways) {
    List<LinkRule> rules = ways.stream().map(way -> new LinkRule(way, effect)).toList();
    return add(rules, () -> rules.stream().anyMatch(LinkRule::heldUpData));
  }

  private Rule add(List<LinkRule> rules, BooleanSupplier evidence) {
    rules.forEach(relay::add);
    return new Rule() {
      @Override
      public boolean hadEffect() {
        sockets.check();
        return bypass().isEmpty() && evidence.getAsBoolean();
      }

      @Override
      public void remove() {
        rules.forEach(relay::remove);
      }
    };
  }
}
