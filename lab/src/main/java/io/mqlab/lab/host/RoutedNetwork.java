package io.mqlab.lab.host;

import io.mqlab.api.Io;
import io.mqlab.api.scenario.Delay;
import io.mqlab.lab.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The kernel's rules in mqlab's own namespace, through which all nodes' traffic goes. */
public final class RoutedNetwork implements Network {
  private final Map<String, NamespaceHost> hosts = new LinkedHashMap<>();
  private final SharedRules<Rule> rules = new SharedRules<>();

  private record KernelRule(List<List<String>> undo, BooleanSupplier evidence) implements Rule {
    @Override
    public boolean hadEffect() {
      return evidence.getAsBoolean();
    }

    @Override
    public void remove() {
      undo.forEach(Commands::require);
    }
  }

  /** Gives each of the names a host, in a namespace of its own. */
  public RoutedNetwork(List<String> names, Path scratch) {
    Namespaces.raiseLoopback();
    Commands.require(Commands.script(NamespaceHost.NO_PATH_FILTER, List.of()));
    Io.attempt(
        "route between the nodes",
        () -> Files.writeString(Path.of("/proc/sys/net/ipv4/ip_forward"), "1"));
    names.forEach(name -> hosts.put(name, new NamespaceHost(name, scratch, hosts.size() + 1)));
  }

  public List<LocalHost> hosts() {
    return List.copyOf(hosts.values());
  }

  /** It is sure to have an effect, since there is no other way between the nodes. */
  @Override
  public Rule cut(String from, String to) {
    return add(blackhole("add", from, to), blackhole("delete", from, to), () -> true);
  }

  @Override
  public boolean isAsPlanned(String from, String to) {
    NamespaceHost source = host(from);
    String query = host(to).address() + " from " + source.address() + " iif " + source.link();
    return rules.test(
        blackhole("add", from, to),
        cut -> Commands.run(Namespaces.ip("route get " + query)).succeeded() == cut.isEmpty());
  }

  /** Only on the way in: a sender is told of what its own namespace drops. */
  @Override
  public Rule dropShare(String node, double share) {
    String table = "table ip mqlab_" + node;
    String hook = " { chain loss { type filter hook prerouting priority 0 ; iifname ";
    String drop = " numgen random mod 1000 < " + Math.round(share * 1000) + " counter drop ; } ; }";
    return add(
        atBothEnds(node, "nft", link -> table + hook + link + drop),
        atBothEnds(node, "nft", link -> "delete " + table),
        prints(atBothEnds(node, "nft", link -> "list " + table), "counter packets [1-9]"));
  }

  @Override
  public Rule limitRate(String node, long bytesPerSecond) {
    long burst = Math.max(3200, bytesPerSecond / 100);
    String limit = " root tbf latency 500ms rate " + bytesPerSecond + "bps burst " + burst;
    return add(
        atBothEnds(node, "tc", link -> "qdisc add dev " + link + limit),
        atBothEnds(node, "tc", link -> "qdisc delete dev " + link + " root"),
        prints(atBothEnds(node, "tc", link -> "-s qdisc show dev " + link), "overlimits [1-9]"));
  }

  @Override
  public Rule delay(String node, Delay delay) {
    throw new IllegalStateException("a scenario with a delay runs behind the relay");
  }

  @Override
  public Rule dropAnswers(String node) {
    NamespaceHost host = host(node);
    String rule = " to " + host.gateway() + " blackhole";
    List<String> route = host.enter(Namespaces.ip("route get " + host.gateway()));
    return add(
        List.of(host.enter(Namespaces.ip("rule add" + rule))),
        List.of(host.enter(Namespaces.ip("rule delete" + rule))),
        prints(List.of(route), "^RTNETLINK answers"));
  }

  private Rule add(List<List<String>> commands, List<List<String>> undo, BooleanSupplier evidence) {
    return rules.add(
        commands,
        () -> {
          commands.forEach(Commands::require);
          return new KernelRule(undo, evidence);
        });
  }

  private static BooleanSupplier prints(List<List<String>> commands, String regex) {
    Predicate<String> shows = Pattern.compile(regex).asPredicate();
    return () -> commands.stream().anyMatch(it -> shows.test(Commands.run(it).text()));
  }

  private List<List<String>> blackhole(String verb, String from, String to) {
    String link = " from " + host(from).address() + " to " + host(to).address();
    return List.of(Namespaces.ip("rule " + verb + link + " blackhole"));
  }

  private List<List<String>> atBothEnds(
      String node, String program, UnaryOperator<String> wordsForLink) {
    NamespaceHost host = host(node);
    return List.of(
        Namespaces.command(program, wordsForLink.apply(host.link())),
        host.enter(Namespaces.command(program, wordsForLink.apply(NamespaceHost.INNER_LINK))));
  }

  private NamespaceHost host(String name) {
    return Objects.requireNonNull(hosts.get(name), name);
  }
}
